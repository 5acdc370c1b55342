import { InputError, messageOf, strict } from '../errors.ts';
import { placeOf, type Site } from '../places.ts';
import type { Scenario } from '../scenario.ts';
import { nanoseconds } from '../time.ts';
import { readQuantity } from '../units.ts';
import { type Expr, expr } from './expr.ts';
import { roleBlock } from './marks.ts';
import { isBus, portsOf, type Signal } from './signal.ts';
import { type Shape, Trace, tracing } from './trace.ts';
import { Value } from './value.ts';

export interface Traced {
  readonly trace: Trace;
  readonly params: { name: string; value: number; unit?: string; read: Expr }[];
  readonly logged: { name: string; value: Value }[];
}

function traceOnce(scenario: Scenario, trace: Trace): Traced {
  const params: Traced['params'] = [];
  const signals: Record<string, Signal> = {};
  for (const [name, quantity] of Object.entries(scenario.params)) {
    const { value, unit } = readQuantity(quantity, `Parameter "${name}"`);
    signals[name] = roleBlock('parameter', name, 0, () => {
      const read = expr('param', [], [params.length]);
      params.push({ name, value, unit, read });
      return new Value([read], [unit]);
    });
  }
  const { robot, map, options, floor } = scenario;
  const returned = scenario.diagram({
    robot,
    map,
    options: strict('option', options),
    floor: floor as string,
    params: strict('parameter', signals),
  });
  if (!isBus(returned))
    throw new InputError('diagram() must return a record of the signals to log, such as: return { speed };');
  for (const close of trace.closers) close();
  const logged: Traced['logged'] = [];
  for (const [name, wire] of portsOf(returned)) {
    roleBlock('log', name, wire, (value) => {
      logged.push({ name, value });
      return value;
    });
  }
  return { trace, params, logged };
}

/** Gives an error from the user's own code, or from a library call in it, the line that caused it. */
function located(error: unknown): InputError {
  const [place, message] = [placeOf(error as Site), messageOf(error)];
  if (!(error instanceof InputError)) {
    return new InputError(`The scenario's diagram() threw${place}: ${message}\nMend that line; nothing was run.`, {
      cause: error,
    });
  }
  return /\(.+:\d+\)/.test(message) || !place ? error : new InputError(`${message}${place}`, { cause: error });
}

const MOST_PASSES = 50;

/** Calls `diagram` until the width and unit assumed for each loop are those that it returns. */
export function traceScenario(scenario: Scenario, fed: ReadonlySet<string>, linearizing = false): Traced {
  const tickNs = nanoseconds(scenario.tick, 'The tick');
  const loopShapes = new Map<string, Shape>();
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const trace = new Trace(tickNs, fed, loopShapes, linearizing);
    let traced: Traced | undefined;
    try {
      traced = tracing(trace, () => traceOnce(scenario, trace));
    } catch (error) {
      // Inside a loop that has not closed yet, a mismatch may be no more than a wrong guess.
      if (!trace.reshaped) throw (trace.loopsOpened === 0 && trace.mismatch) || located(error);
    }
    if (!traced || trace.reshaped) continue;
    if (trace.mismatch) throw trace.mismatch;
    return traced;
  }
  throw new InputError(
    'A feedback loop grows wider each time round. Feed back a signal of a fixed width, with demux().',
  );
}
