import { compile, refuseHidden } from '../engine/compile/compile.ts';
import { FIRST_PARAM_SLOT, type Port, type Program } from '../engine/compile/program.ts';
import { wholeNumber } from '../engine/errors.ts';
import { type Scenario, type Settings, withSettings } from '../engine/index.ts';
import { LAST_SEED, Simulation } from '../engine/run/simulation.ts';
import { memberNames, plainWord } from './names.ts';

export interface ModelOptions {
  /** What files, functions and types are called. Default `model`. */
  name?: string;
  /** The sensors or actuators that become inputs: every sensor by default. With none, the loop stays closed. */
  inputs?: readonly string[];
  /** New values for parameters and options. */
  set?: Settings;
  /** The seed that the model starts with. Default 0. */
  seed?: number;
}

/** A parameter, an input or an output. */
export interface Variable extends Port {
  /** Its name in C. */
  readonly member: string;
  /** What it holds before it is set. Outputs have none. */
  readonly start: readonly number[];
}

export const GROUPS = ['params', 'inputs', 'outputs'] as const;
export type Group = (typeof GROUPS)[number];

/** A scenario as the outside sees it. */
export interface Model extends Readonly<Record<Group, readonly Variable[]>> {
  /** A C identifier. */
  readonly name: string;
  readonly program: Program;
  readonly seed: number;
  /** The scenario's own length, if it has one. */
  readonly ticks?: number;
}

function variables(ports: readonly Port[], startOf: (port: Port) => number[]): Variable[] {
  const members = memberNames(ports.map(({ name }) => name));
  return ports.map((port, index) => ({ ...port, member: members[index], start: startOf(port) }));
}

/** The logged signals, and the actuators that are not logged under their own name already. */
function outputPorts({ outputs, probes, results, stateSize }: Program): Port[] {
  const source = ({ name, slot, units }: Port): string =>
    JSON.stringify([name, units.map((_, index) => results[slot - stateSize + index].value)]);
  const logged = new Set(outputs.map(source));
  return [...outputs, ...probes.filter((probe) => !logged.has(source(probe)))];
}

/** What the diagram itself gives these marks on tick 0, so that an input nobody sets is a sensible one. */
function firstValues(scenario: Scenario, marks: readonly string[], seed: number): (port: Port) => number[] {
  if (marks.length === 0) return () => [];
  const simulation = new Simulation(compile(scenario, { watch: marks, onlyWatched: true }), { seed, backend: 'js' });
  simulation.advance();
  const { watched } = simulation;
  return ({ name }) => [watched[name]].flat().map((value) => (Number.isFinite(value) ? value : 0));
}

/** Cuts a scenario at its marks and names what crosses the cut. */
export function modelOf(base: Scenario, { name = 'model', inputs, set, seed = 0 }: ModelOptions = {}): Model {
  const scenario = withSettings(base, set);
  const whole = compile(scenario);
  refuseHidden(whole, 'Export');
  const marked = (role: string): string[] => whole.marks.flatMap((mark) => (mark.role === role ? mark.name : []));
  const feed = inputs ?? marked('sensor');
  // Where an actuator is fed, the plant is what is exported, and its sensors are what it gives.
  const isPlant = marked('actuator').some((mark) => feed.includes(mark));
  const watch = [...marked('actuator'), ...(isPlant ? marked('sensor') : [])].filter((mark) => !feed.includes(mark));
  const { program, ticks } = feed.length + watch.length > 0 ? compile(scenario, { feed, watch }) : whole;
  const params = program.params.map(({ name, unit }, index) => ({
    name,
    slot: FIRST_PARAM_SLOT + index,
    units: [unit],
  }));
  return {
    name: plainWord(name),
    program,
    ticks,
    seed: wholeNumber('The seed', seed, 0, LAST_SEED),
    params: variables(params, ({ slot }) => [program.params[slot - FIRST_PARAM_SLOT].value]),
    inputs: variables(program.inputs, firstValues(scenario, feed, seed)),
    outputs: variables(outputPorts(program), () => []),
  };
}
