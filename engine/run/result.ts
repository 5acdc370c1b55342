import type { Port } from '../compile/program.ts';
import { placeOf } from '../places.ts';
import { tickClock } from '../time.ts';
import type { Fault } from './diagnose.ts';
import { type Length, neverStopped, type Outcome, outcomeOf } from './outcome.ts';
import type { Simulation, Values } from './simulation.ts';
import { type Verdict, verdictsOf } from './verdicts.ts';

export interface RunResult extends Outcome {
  /** How many ticks ran. The last is number `ticks - 1`. */
  readonly ticks: number;
  /** The time of the last tick, in seconds. */
  readonly time: number;
  /** Each logged signal on the last tick. */
  readonly final: Values;
  /** For the signals that have one. */
  readonly units: Record<string, string>;
  readonly backend: 'js' | 'native';
  /** Why it failed, for a person to read. */
  readonly message?: string;
  readonly fault?: Fault;
  /** For a scenario that declares checks. */
  readonly checks?: readonly Verdict[];
}

/** A stream's error when its run fails. */
export class RunFailed extends Error {
  override name = 'RunFailed';
  constructor(readonly result: RunResult) {
    super(result.message);
  }
}

/** The unit of each port whose elements share one. */
export const unitsOf = (ports: readonly Port[]): Record<string, string> =>
  Object.fromEntries(
    ports.flatMap(({ name, units: [first, ...rest] }) =>
      first && rest.every((unit) => unit === first) ? [[name, first]] : [],
    ),
  );

function explain({ compiled, status, ticks }: Simulation, { stopped }: Outcome): string {
  const stops = compiled.blocks.filter(({ role }) => role === 'stop' || role === 'fail');
  if (status > 0) return `The run failed on tick ${ticks - 1}: ${stopped}${placeOf(stops[status - 1]?.site)}.`;
  return neverStopped(stops.map(({ name, site }) => `"${name}"${placeOf(site)}`).join(' and ') || 'its stop');
}

/** Sums up a simulation that has stopped or reached `length`, or that was ended from outside with `outcome`. */
export function resultOf(
  simulation: Simulation,
  length: Length,
  outcome = outcomeOf(simulation.program, simulation.status, length),
): RunResult {
  const { program, ticks, values: final, backend, fault } = simulation;
  const checks = verdictsOf(simulation, outcome);
  const broken = checks.find(({ status }) => status === 'failed');
  return {
    ticks,
    ...outcome,
    time: tickClock(program.tickNs)(Math.max(0, ticks - 1)),
    final,
    units: unitsOf(program.outputs),
    backend,
    ...(outcome.failed && { message: fault?.message ?? broken?.message ?? explain(simulation, outcome) }),
    ...(fault && { fault }),
    ...(checks.length > 0 && { checks }),
  };
}
