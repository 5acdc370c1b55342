import type { Compiled } from '../compile/compile.ts';
import { FAULTED, type Program } from '../compile/program.ts';
import { InputError, wholeNumber } from '../errors.ts';
import { ticksWithin } from '../time.ts';
import type { Quantity } from '../units.ts';

/** A run that was given no length fails here: 75 days at 26 ms, and a hundred average missions on a 32×32 map. */
export const TICK_CAP = 250_000_000;

export interface LengthOptions {
  /** The most ticks to run. */
  ticks?: number;
  /** The same as a time: runs the ticks with t < duration. */
  duration?: Quantity;
}

export const LENGTH_SETTINGS = 'ticks duration';

export interface Length {
  readonly ticks: number;
  /** Whether nobody asked for this length, so that reaching it is a failure. */
  readonly isCap: boolean;
}

/** The length asked for, else the scenario's own, else the cap. */
export function lengthOf(compiled: Compiled, { ticks, duration }: LengthOptions): Length {
  if (ticks !== undefined && duration !== undefined)
    throw new InputError('Give a length in ticks or as a time, not both.');
  const timed =
    duration === undefined ? compiled.ticks : ticksWithin(duration, compiled.program.tickNs, 'The duration');
  const given = ticks === undefined ? timed : wholeNumber('The number of ticks', ticks, 1);
  return { ticks: given ?? TICK_CAP, isCap: given === undefined };
}

const HOW_TO_END = "Give it a length (--for '3 s', --ticks N, or duration in the scenario)";

/** The same, for a caller that cannot unsubscribe: a run that nothing could end is refused. */
export function finiteLength(compiled: Compiled, options: LengthOptions): Length {
  const length = lengthOf(compiled, options);
  if (length.isCap && compiled.program.stops.length === 0 && !compiled.feeds.some(({ take }) => take === 'each')) {
    throw new InputError(
      `This scenario never stops: its diagram has no stopWhen(). ${HOW_TO_END}, or add a stopWhen(condition).`,
    );
  }
  return length;
}

export interface Outcome {
  /** The reason given to `stopWhen` or `failWhen`, or `duration`, `tick cap`, `fault` or `source ended`. */
  readonly stopped: string;
  readonly failed: boolean;
}

/** Why a run ended. A status of 0 means that it reached its length. */
export function outcomeOf(program: Pick<Program, 'stops'>, status: number, { isCap }: Length): Outcome {
  if (status === FAULTED) return { stopped: 'fault', failed: true };
  if (status === 0) return { stopped: isCap ? 'tick cap' : 'duration', failed: isCap };
  const { reason, failed } = program.stops[status - 1];
  return { stopped: reason, failed };
}

export const neverStopped = (conditions: string): string =>
  `The run never stopped: after ${TICK_CAP.toLocaleString('en')} ticks, the cap, ${conditions} had not been met. ${HOW_TO_END}, or mend the condition.`;
