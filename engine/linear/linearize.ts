import { compileTraced, refuseHidden } from '../compile/compile.ts';
import { boundedIndex } from '../compile/evaluate.ts';
import { interpret } from '../compile/interpret.ts';
import { columnsOf, FIRST_PARAM_SLOT, type Program } from '../compile/program.ts';
import { checkSettings, InputError, unknownName, wholeNumber } from '../errors.ts';
import { traceScenario } from '../graph/trace-scenario.ts';
import type { Scenario } from '../scenario.ts';
import { type Settings, withSettings } from '../settings.ts';
import { gcd, tickClock, ticksWithin } from '../time.ts';
import type { Quantity } from '../units.ts';
import { differentiate, FLAT, type Gradient } from './differentiate.ts';
import { analysed, type LinearModel } from './model.ts';
import { operatingPoint, stateNames } from './operating-point.ts';

export interface LinearizeOptions {
  /** Parameters, sensors or actuators. A mark's input is added to its signal. Default: every parameter. */
  inputs?: readonly string[];
  /** Logged signals, marks or block paths. Default: every logged signal. */
  outputs?: readonly string[];
  /** Cuts the loops at the marks that are inputs. The operating point is still that of the closed loops. */
  open?: boolean;
  /** The operating point is where a run is after this many ticks. Default 0. */
  ticks?: number;
  /** The same as a time. */
  at?: Quantity;
  /** Values to put in at the operating point, by the names in a model's `states`. */
  states?: Readonly<Record<string, number>>;
  set?: Settings;
  seed?: number;
}

const MOST_STATES = 1000;
const LONGEST_CYCLE = 10_000;

/** Follows `ticks` ticks. Returns the outputs on the first, and the state after the last, with their gradients. */
function follow(program: Program, start: Float64Array, variables: ReadonlySet<number>, ticks: number, isOpen: boolean) {
  const memory = start.slice();
  const next = new Map<number, Gradient>([...variables].map((slot) => [slot, new Map([[slot, 1]])]));
  let outputs: { value: number; gradient: Gradient }[] | undefined;
  for (let tick = 0; tick < ticks; tick++) {
    const values = interpret(program, memory);
    const gradients = differentiate(program, values, (slot) => next.get(slot) ?? FLAT, isOpen);
    outputs ??= program.results.slice(1).map(({ value }) => ({ value: values[value], gradient: gradients[value] }));
    for (const { slot, value, when, index, length = 1 } of program.updates) {
      if (when !== undefined && !values[when]) continue;
      memory[slot + (index === undefined ? 0 : boundedIndex(values[index], length))] = values[value];
      // A whole memory counts as one variable, which is enough to find out whether it matters.
      next.set(
        slot,
        index === undefined ? gradients[value] : new Map([...(next.get(slot) ?? []), ...gradients[value]]),
      );
    }
  }
  return { outputs: outputs ?? [], next };
}

/** The states that the outputs depend on, now or on any later tick. */
function observed(outputs: readonly Gradient[], next: ReadonlyMap<number, Gradient>): Set<number> {
  const slots = new Set(outputs.flatMap((gradient) => [...gradient.keys()]));
  for (const slot of slots) for (const source of next.get(slot)?.keys() ?? []) slots.add(source);
  return slots;
}

/**
 * The linear model of a scenario at an operating point, found by differentiating its program, so with no step size
 * to choose. States that no output depends on are left out, and `stopWhen` and `failWhen` are ignored.
 *
 * @example
 * const { A, B, C, D, poles } = linearize(cruise, { inputs: ['target'], outputs: ['speed'], at: '5 s' });
 */
export function linearize(base: Scenario, options: LinearizeOptions = {}): LinearModel {
  checkSettings('linearize', options, 'inputs outputs open ticks at states set seed');
  const scenario = withSettings(base, options.set);
  const params = Object.keys(scenario.params);
  const inputs = [options.inputs ?? params].flat();
  const feed = inputs.filter((name) => !params.includes(name));
  if (options.open && feed.length === 0)
    throw new InputError(
      'linearize() has no loop to open. Mark the wire with actuator() or sensor(), and name it in inputs.',
    );
  if (options.at !== undefined && options.ticks !== undefined)
    throw new InputError('linearize() takes at or ticks, not both.');
  const traced = traceScenario(scenario, new Set(feed), true);
  const { marks, periods, tickNs } = traced.trace;
  const stray = feed.find((name) => !marks.some((mark) => mark.name === name));
  if (stray !== undefined)
    throw unknownName('parameter, sensor or actuator', stray, [...params, ...marks.map(({ name }) => name)]);
  const watch = [options.outputs ?? traced.logged.map(({ name }) => name)].flat();
  const compiled = compileTraced(scenario, traced, { watch, onlyWatched: true });
  refuseHidden(compiled, 'linearize()');

  const cycle = [...periods].reduce((all, period) => (all / gcd(all, period)) * period);
  if (cycle > LONGEST_CYCLE)
    throw new InputError(
      `The diagram's rates repeat every ${cycle} ticks, and linearize() takes at most ${LONGEST_CYCLE}.`,
    );
  const timed =
    Number.parseFloat(String(options.at ?? 0)) === 0 ? 0 : ticksWithin(options.at as Quantity, tickNs, 'The time');
  const ticks = wholeNumber('The number of ticks', options.ticks ?? timed, 0);
  const { program, memory } = operatingPoint(compiled, Math.ceil(ticks / cycle) * cycle, options);

  const ports = inputs.map(
    (name) =>
      program.inputs.find((port) => port.name === name) ?? {
        name,
        slot: FIRST_PARAM_SLOT + params.indexOf(name),
        units: [undefined],
      },
  );
  const inputSlots = ports.flatMap(({ slot, units }) => units.map((_, element) => slot + element));
  const names = stateNames(program);
  const { outputs, next } = follow(
    program,
    memory,
    new Set([...names.keys(), ...inputSlots]),
    cycle,
    options.open ?? false,
  );
  const byOutput = outputs.map(({ gradient }) => gradient);
  const mattering = observed(byOutput, next);
  const slots = [...names.keys()].filter((slot) => mattering.has(slot));
  if (slots.length > MOST_STATES)
    throw new InputError(`The linear model would have ${slots.length} states, and the limit is ${MOST_STATES}.`);
  const indexed = program.nodes.find(({ op, imm }) => op === 'read' && mattering.has(imm[0]));
  if (indexed)
    throw new InputError(
      `linearize() cannot take the memory() of ${program.blocks[indexed.block]}. Give it plain state when context.linearizing is set.`,
    );

  const matrix = (rows: readonly Gradient[], columns: readonly number[]): number[][] =>
    rows.map((gradient) =>
      columns.map((slot) => {
        const slope = gradient.get(slot) ?? 0;
        if (Number.isFinite(slope)) return slope;
        const name = names.get(slot) ?? columnsOf(ports)[inputSlots.indexOf(slot)];
        throw new InputError(
          `The slope by ${name} is ${slope} at this operating point. Choose another, with at, set or states.`,
        );
      }),
    );
  const byState = slots.map((slot) => next.get(slot) as Gradient);
  return analysed({
    A: matrix(byState, slots),
    B: matrix(byState, inputSlots),
    C: matrix(byOutput, slots),
    D: matrix(byOutput, inputSlots),
    dt: tickClock(tickNs)(cycle),
    states: slots.map((slot) => names.get(slot) as string),
    inputs: columnsOf(ports),
    outputs: columnsOf(program.probes),
    x: slots.map((slot) => memory[slot]),
    y: outputs.map(({ value }) => value),
  });
}
