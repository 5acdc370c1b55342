import { checkSettings, choose, InputError, refuseUndefined, unknownName } from '../errors.ts';
import { nanoseconds, wholeSamples } from '../time.ts';
import { defineBlock } from './define-block.ts';
import { asCondition } from './expr.ts';
import * as op from './op.ts';
import { type Input, isBus, isSignal, type Signal, WIRE } from './signal.ts';
import { ifEnabled } from './state.ts';
import { currentTrace } from './trace.ts';
import type { Value } from './value.ts';

/** One value for every output, or a record like the one that the body returns. */
type Initial = Input | { readonly [name: string]: Initial };

export interface Execution {
  /** It runs only on ticks when this is not 0. */
  enabled?: Input;
  /** It runs once on each edge of this signal, and never on tick 0. */
  trigger?: Input;
  /** Default `rising`: from below 0 to 0 or more, or from 0 to above. */
  edge?: 'rising' | 'falling' | 'either';
  /** Its sample time: a whole multiple of the one outside, or a time such as `'104 ms'`. */
  period?: number | string;
  /** When in each period it runs, in the same terms. Default 0. */
  offset?: number | string;
  /** Its outputs until it first runs. Default 0. */
  initial?: Initial;
  /** `reset` gives `initial` while it is not enabled or triggered. Default `held`. */
  outputs?: 'held' | 'reset';
  /** `reset` starts its blocks afresh each time that it is enabled. Default `held`. */
  states?: 'held' | 'reset';
}

const conditionOf = (signal: Signal) => asCondition(signal[WIRE].value.exprs[0]);

/** A period or an offset as a count of the samples outside. */
function multiple(length: number | string, what: string, least: number, most?: number): number {
  if (typeof length === 'object') throw new InputError(`${what} shapes the diagram. Make it an option, not a signal.`);
  if (typeof length === 'number') return wholeSamples(what, length, least, most);
  const { tickNs, scope } = currentTrace();
  const outside = tickNs * scope.period;
  const count = Number.parseFloat(length) === 0 ? 0 : nanoseconds(length, what) / outside;
  if (Number.isInteger(count)) return multiple(count, what, least, most);
  throw new InputError(`${what} is ${length}, which is not a whole multiple of the ${outside / 1e6} ms outside it.`);
}

/** Sample times count from tick 0, whether or not the subsystems around were enabled. */
const sampling = (outside: number, period: number, offset: number): Signal =>
  defineBlock('Rate', {
    output(_input, _state, { tick }) {
      const sample = op.floor(op.div(tick, outside));
      return op.eq(op.sub(sample, op.mul(op.floor(op.div(sample, period)), period)), offset);
    },
  })();

const enabling = (enabled: Input) =>
  defineBlock('Enable', {
    // On its first tick the blocks inside are fresh already.
    state: { wasOn: 1 },
    output(input, { wasOn }) {
      const on = op.and(op.expectWidth(input, 1));
      return { on, starts: op.and(on, op.not(wasOn)) };
    },
    update: (_input, _state, { output }) => ({ wasOn: output.on }),
  })(enabled);

/** As in Simulink, a signal that passes through 0 in two steps makes one edge. */
function triggering(trigger: Input, edge: string): Signal {
  const directions = choose('edge', edge, { rising: [1], falling: [-1], either: [1, -1] });
  return defineBlock('Trigger', {
    state: { last: 0, earlier: 0, hasRun: 0 },
    output(input, { last, earlier, hasRun }) {
      const moved = op.sign(op.sub(op.sign(op.expectWidth(input, 1)), last));
      const goesOn = op.and(op.eq(last, 0), op.eq(op.neg(earlier), moved));
      return op.and(hasRun, op.not(goesOn), op.or(...directions.map((direction) => op.eq(moved, direction))));
    },
    update: (input, { last }) => ({ last: op.sign(input), earlier: last, hasRun: 1 }),
  })(trigger);
}

const hold = (wire: Signal, runs: Signal, initial: Input, resets: boolean): Signal =>
  defineBlock('Hold', {
    state: { held: initial },
    output: (input: Value, { held }) => op.when(runs, input, resets ? initial : held),
    update: (_input, _state, { output }) => (resets ? {} : { held: output }),
  })(wire);

/** Passes each signal in `wires` through `change`, and keeps the records and lists around them. */
function holding(wires: unknown, initial: Initial, change: (wire: Signal, initial: Input) => Signal): unknown {
  if (isSignal(wires)) return change(wires, initial as Input);
  if (Array.isArray(wires))
    return wires.map((wire, index) => holding(wire, Array.isArray(initial) ? initial[index] : initial, change));
  if (!isBus(wires)) return wires;
  const stray = isBus(initial) && Object.keys(initial).find((name) => !(name in wires));
  if (stray) throw unknownName('output', stray, Object.keys(wires));
  return Object.fromEntries(
    Object.entries(wires).map(([name, wire]) => [
      name,
      holding(wire, isBus(initial) ? (initial[name] ?? 0) : initial, change),
    ]),
  );
}

/** Refuses what would leave a subsystem running otherwise than it was meant to. */
function checkExecution(name: string, execution: Execution): void {
  checkSettings('subsystem', execution, 'enabled trigger edge period offset initial outputs states');
  refuseUndefined(`The subsystem ${name}`, execution, ['enabled', 'trigger']);
  const { enabled, trigger, edge, outputs, states } = execution;
  const idle = (setting: string, needs: string) =>
    new InputError(`The subsystem ${name} has ${setting}, which does nothing without ${needs}.`);
  if (edge && trigger === undefined) throw idle('an edge', '"trigger"');
  if (states === 'reset' && enabled === undefined) throw idle("states: 'reset'", '"enabled"');
  if (outputs === 'reset' && (enabled ?? trigger) === undefined)
    throw idle("outputs: 'reset'", '"enabled" or "trigger"');
}

/**
 * Groups the blocks that `body` wires under one name, in paths and in drawings. With `enabled`, `trigger` or `period`
 * they run on some ticks only: on the others they keep their state, cost nothing and cannot fault or stop the run,
 * and the signals that `body` returns hold their last values.
 *
 * @example
 * const command = subsystem('Outer loop', () => error.pipe(pid({ p: 2, i: 1 })), { period: 10 });
 */
export function subsystem<T>(name: string, body: () => T, execution: Execution = {}): T {
  if (typeof name !== 'string' || typeof body !== 'function')
    throw new InputError("subsystem() takes a name and a function that wires its blocks: subsystem('Motor', () => …).");
  checkExecution(name, execution);
  const { enabled, trigger, edge = 'rising', initial = 0 } = execution;
  const [resetsOutputs, resetsStates] = [execution.outputs, execution.states].map((way = 'held') =>
    choose('way to treat outputs or states', way, { held: false, reset: true }),
  );
  const period = multiple(execution.period ?? 1, `The period of ${name}`, 1);
  const offset = multiple(execution.offset ?? 0, `The offset of ${name}`, 0, period - 1);
  const trace = currentTrace();
  const outer = trace.scope;
  const within = [...outer.within, trace.uniqueName(name)];
  // Each condition opens a scope inside the one before. The outputs are held on the way out of each.
  const gated = (condition: Signal, inside: () => T, resets: boolean): T => {
    const around = trace.scope;
    trace.scope = { ...around, enabled: [...around.enabled, conditionOf(condition)] };
    const wires = inside();
    trace.scope = around;
    return holding(wires, initial, (wire, start) => hold(wire, condition, start, resets)) as T;
  };
  const onEdges = (): T => (trigger === undefined ? body() : gated(triggering(trigger, edge), body, resetsOutputs));
  const whileEnabled = (): T => {
    if (enabled === undefined) return onEdges();
    const { on, starts } = enabling(enabled);
    if (resetsStates) {
      // Between the samples of a slower subsystem, nobody is looking at its enable.
      trace.scope = { ...trace.scope, resets: [...outer.resets, ifEnabled(conditionOf(starts))] };
    }
    return gated(on, onEdges, resetsOutputs);
  };

  trace.scope = { ...outer, within, period: outer.period * period, namesUsed: new Map() };
  trace.periods.add(trace.scope.period);
  try {
    return period > 1 ? gated(sampling(outer.period, period, offset), whileEnabled, false) : whileEnabled();
  } finally {
    trace.scope = outer;
  }
}
