import { InputError, unknownName } from '../errors.ts';
import type { BlockInfo } from '../graph/diagram.ts';
import type { Host } from '../graph/expr.ts';
import { switchOf } from '../graph/marks.ts';
import type { Feed, Shape } from '../graph/trace.ts';
import { type Traced, traceScenario } from '../graph/trace-scenario.ts';
import type { Value } from '../graph/value.ts';
import type { Scenario } from '../scenario.ts';
import { ticksWithin } from '../time.ts';
import { lower } from './lower.ts';
import { columnsOf, type Program } from './program.ts';
import { renewed } from './renewed.ts';

export interface CompileOptions {
  /** Sensors or actuators whose values are written from outside, in place of what the diagram computes. */
  feed?: readonly string[];
  /** Of those, the ones that are fed only on ticks when their input `switchOf(name)` is set. */
  switched?: readonly string[];
  /** More signals to compute: marks (as the diagram computes them, fed or not), logged names or block paths. */
  watch?: readonly string[];
  /** Compute only what is watched: log nothing and never stop. This cuts a plant from its controller. */
  onlyWatched?: boolean;
}

/** A program with what cannot be plain data: closures, streams, and the diagram that it came from. */
export interface Compiled {
  readonly program: Program;
  readonly hosts: readonly Host[];
  readonly feeds: readonly Feed[];
  /** Every block, in the order of wiring. */
  readonly blocks: readonly BlockInfo[];
  /** The blocks that `program.blocks` names. */
  readonly authors: readonly BlockInfo[];
  /** The slots that are 0 until a block in a subsystem has run and taken its initial signal. */
  readonly startFlags: readonly number[];
  readonly marks: readonly { name: string; role: 'sensor' | 'actuator'; units: Shape }[];
  /** The scenario's own length in ticks, if it has one. */
  readonly ticks?: number;
}

/** Refuses two columns of one name, which no reader of the table could tell apart. */
export function refuseRepeats(columns: readonly string[]): void {
  const seen = new Set<string>();
  const repeated = columns.find((name) => seen.size === seen.add(name).size);
  if (repeated !== undefined) {
    throw new InputError(
      `Two columns would be called "${repeated}". Log the signal under another name in diagram()'s return.`,
    );
  }
}

function findSignal({ trace, logged }: Traced, name: string): Value {
  const found =
    trace.marks.find((mark) => mark.name === name)?.modelled ??
    logged.find((each) => each.name === name)?.value ??
    trace.wires.get(name);
  if (found) return found;
  throw unknownName('signal', name, [...new Set([...logged.map((each) => each.name), ...trace.wires.keys()])]);
}

/** Traces a scenario and lowers it to a program. */
export function compile(scenario: Scenario, options: CompileOptions = {}): Compiled {
  const fed = new Set([...(options.feed ?? []), ...(options.switched ?? []).map(switchOf)]);
  const compiled = compileTraced(scenario, traceScenario(scenario, fed), options);
  // Observable sources stay those of this trace, and a JavaScript block may share a variable with one.
  if (compiled.feeds.length > 0) return compiled;
  const traceAgain = (): Host[] => traceScenario(scenario, fed).trace.hostCalls.map(({ ref }) => ref as Host);
  return { ...compiled, hosts: renewed(compiled.hosts, traceAgain) };
}

export function compileTraced(
  scenario: Scenario,
  traced: Traced,
  { feed = [], watch = [], onlyWatched = false }: CompileOptions,
): Compiled {
  const { trace } = traced;
  const markNames = trace.marks.map(({ name }) => name);
  for (const name of feed) if (!markNames.includes(name)) throw unknownName('sensor or actuator', name, markNames);
  const watched = watch.map((name) => ({ name, value: findSignal(traced, name) }));
  if (onlyWatched) traced.logged.length = trace.stops.length = 0;
  const lowered = lower(traced, watched);
  refuseRepeats(columnsOf(lowered.program.outputs));
  return {
    ...lowered,
    feeds: trace.feeds,
    blocks: trace.blocks,
    marks: trace.marks.map(({ name, role, modelled }) => ({ name, role, units: modelled.units })),
    ticks: scenario.duration === undefined ? undefined : ticksWithin(scenario.duration, trace.tickNs, 'The duration'),
  };
}

/** Wraps a program that arrived as data, so that it can run. */
export const fromProgram = (program: Program): Compiled => ({
  program,
  hosts: [],
  feeds: [],
  blocks: [],
  authors: [],
  startFlags: [],
  marks: [],
});

/** Whether a diagram is all program, and so can go to another thread or machine as it is. */
export const isData = ({ hosts, feeds }: Compiled): boolean => hosts.length + feeds.length === 0;

/** Refuses a diagram whose JavaScript blocks or Observable sources hide state from `feature`. */
export function refuseHidden({ program, feeds }: Compiled, feature: string): void {
  const names = [...program.hosts, ...feeds.map(({ name }) => name)];
  if (names.length === 0) return;
  throw new InputError(
    `${feature} cannot take ${names.map((name) => `"${name}"`).join(', ')}: functions, RxJS operators and Observables ` +
      'hide their state and run on the js back end only. Write the block with defineBlock, or use a series().',
  );
}
