import { lastValueFrom } from 'rxjs';
import { compile } from '../compile/compile.ts';
import { FIRST_PARAM_SLOT, SEED_SLOT } from '../compile/program.ts';
import { checkSettings } from '../errors.ts';
import type { Scenario } from '../scenario.ts';
import { type Settings, withSettings } from '../settings.ts';
import type { Backend } from './backend.ts';
import { CsvLog } from './csv-log.ts';
import { drive, type Rows, type Steering } from './drive.ts';
import { finiteLength, LENGTH_SETTINGS, type LengthOptions, lengthOf } from './outcome.ts';
import type { RunResult } from './result.ts';
import { Simulation, type Snapshot } from './simulation.ts';
import type { Retune } from './tuner.ts';

export interface StartOptions {
  /** From 0, the default, to 2³² − 1. */
  seed?: number;
  /** New values for parameters and options. */
  set?: Settings;
  backend?: Backend;
  /** Go on from here, with the snapshot's seed and parameters unless `seed` or `set` gives others. Lengths still count from tick 0. */
  from?: Snapshot;
  /** The logged changes of parameters of an earlier run, to make again on the same ticks. */
  retunes?: readonly Retune[];
  /** More signals to compute: marks, or block paths such as `Drive/Integrator`. */
  watch?: readonly string[];
}

export const START_SETTINGS = 'seed set backend from retunes watch';

/** A snapshot of a restored simulation, with the seed and the parameters that the caller gave. */
function branched(simulation: Simulation, { seed, set = {}, retunes = [] }: StartOptions): Snapshot {
  const [branch, { program, ticks }] = [simulation.snapshot(), simulation];
  // The same options must give the same run, so a replayed retune that has replaced a value of `set` stands.
  const retuned = retunes.flatMap(({ tick, patches }) => (tick < ticks ? patches.map(({ path }) => path[1]) : []));
  if (seed !== undefined) branch.state[SEED_SLOT] = seed;
  for (const [index, { name, value }] of program.params.entries())
    if (Object.hasOwn(set, name) && !retuned.includes(name)) branch.state[FIRST_PARAM_SLOT + index] = value;
  return branch;
}

/** `start`, for a caller that has more options and has checked them. */
export function simulationOf(scenario: Scenario, options: StartOptions): Simulation {
  const { set, from, watch } = options;
  const simulation = new Simulation(compile(withSettings(scenario, set), { watch }), options);
  if (!from) return simulation;
  simulation.restore(from);
  simulation.restore(branched(simulation, options));
  return simulation;
}

/** Compiles a scenario for stepping by hand, snapshots and restoring. */
export function start(scenario: Scenario, options: StartOptions = {}): Simulation {
  return simulationOf(scenario, checkSettings('start', options, START_SETTINGS));
}

export interface RunOptions extends StartOptions, LengthOptions, Steering {
  /** A CSV file for every tick of the logged signals. */
  out?: string;
  /** Receives the simulation before its first tick. */
  onStart?: (simulation: Simulation) => void;
  /** Receives every tick, a slice at a time. */
  onRows?: (rows: Rows) => void;
}

const RUN_SETTINGS = `${LENGTH_SETTINGS} ${START_SETTINGS} out pace signal onStart onRows` as const;

/** Runs a scenario to its end. A failed run resolves too, with `failed` set. */
export async function run(scenario: Scenario, options: RunOptions = {}): Promise<RunResult> {
  const simulation = simulationOf(scenario, checkSettings('run', options, RUN_SETTINGS));
  return runToEnd(simulation, options).finally(() => simulation.close());
}

async function runToEnd(simulation: Simulation, options: RunOptions): Promise<RunResult> {
  const length = (options.signal ? lengthOf : finiteLength)(simulation.compiled, options);
  const driven = async (onRows?: (rows: Rows) => void): Promise<RunResult> => {
    const result = await lastValueFrom(drive(simulation, length, onRows, Infinity, options));
    if (!options.onStart) Simulation.recycle(simulation);
    return result;
  };
  options.onStart?.(simulation);
  if (options.out === undefined) return driven(options.onRows);
  const log = new CsvLog(options.out, simulation.program);
  const write = (rows: Rows): void => {
    log.add(rows);
    options.onRows?.(rows);
  };
  const result = await driven(write).catch((error) => {
    log.abandon();
    throw error;
  });
  log.finish();
  return result;
}
