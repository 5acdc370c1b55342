import { Observable } from 'rxjs';
import { rowWidth } from '../backends/stepper.ts';
import { Feeds } from './feeds.ts';
import type { Length, Outcome } from './outcome.ts';
import { type RunResult, resultOf } from './result.ts';
import type { Simulation } from './simulation.ts';

/** Consecutive ticks of a run. The buffer is reused, so copy what you keep. */
export interface Rows {
  readonly firstTick: number;
  readonly count: number;
  /** Numbers a row: the logged columns, then the watched ones. */
  readonly width: number;
  readonly numbers: Float64Array;
}

/** The event loop gets a turn about this often. */
const TURN_MILLISECONDS = 8;
const MOST_BUFFERED = 1 << 15;
const SOURCE_ENDED: Outcome = { stopped: 'source ended', failed: false };
const INTERRUPTED: Outcome = { stopped: 'interrupted', failed: false };

export interface Steering {
  /** How many ticks may have run by now. The run waits whenever it has reached that many. */
  pace?: () => number;
  /** Ends the run between two ticks, as `interrupted`. */
  signal?: AbortSignal;
}

/**
 * Runs a simulation in slices, between turns of the event loop, and emits its result. It stops when unsubscribed.
 * With `mostRows` of 1, no tick runs before the one before it has been seen.
 */
export function drive(
  simulation: Simulation,
  length: Length,
  onRows?: (rows: Rows) => void,
  mostRows = Infinity,
  { pace, signal }: Steering = {},
): Observable<RunResult> {
  return new Observable((subscriber) => {
    const width = rowWidth(simulation.program);
    const feeds = simulation.compiled.feeds.length > 0 ? new Feeds(simulation) : undefined;
    const longest = feeds ? 1 : onRows ? Math.min(mostRows, Math.ceil(MOST_BUFFERED / (width + 1))) : 2 ** 30;
    const numbers = onRows && new Float64Array(longest * width);
    let slice = Math.min(16, longest);
    let turn: NodeJS.Immediate | undefined;
    let rest: NodeJS.Timeout | undefined;
    let isWorking = false;

    const finish = (outcome?: Outcome): void => {
      subscriber.next(resultOf(simulation, length, outcome));
      subscriber.complete();
    };
    const step = (): boolean => {
      const firstTick = simulation.ticks;
      const isOver = simulation.status !== 0 || firstTick >= length.ticks;
      const due = pace ? Math.floor(pace()) - firstTick : slice;
      if (!isOver && !signal?.aborted && due < 1) {
        clearTimeout(rest);
        rest = setTimeout(work, TURN_MILLISECONDS);
        return false;
      }
      const inputs = isOver || signal?.aborted ? 'ended' : (feeds?.load() ?? 'ready');
      if (inputs === 'ended') finish(isOver ? undefined : signal?.aborted ? INTERRUPTED : SOURCE_ENDED);
      if (inputs !== 'ready') return false;
      const count = simulation.advance(Math.min(slice, due, length.ticks - firstTick), numbers);
      if (numbers) onRows({ firstTick, count, width, numbers });
      return !subscriber.closed;
    };
    const work = (): void => {
      // A subscriber may feed a source from within its callback.
      if (isWorking || subscriber.closed) return;
      isWorking = true;
      try {
        const start = performance.now();
        for (let before = start, steps = 1; step(); steps++) {
          if (longest === 1 && steps % 16 !== 0) continue;
          const now = performance.now();
          if (now - before < 1) slice = Math.min(slice * 2, longest);
          before = now;
          if (now - start < TURN_MILLISECONDS) continue;
          nextTurn();
          break;
        }
      } catch (error) {
        subscriber.error(error);
      }
      isWorking = false;
    };
    const nextTurn = (): void => {
      clearImmediate(turn);
      turn = setImmediate(work);
    };

    subscriber.add(() => {
      clearImmediate(turn);
      clearTimeout(rest);
      signal?.removeEventListener('abort', nextTurn);
      feeds?.close();
      simulation.close();
    });
    signal?.addEventListener('abort', nextTurn);
    nextTurn();
    // Only a source that paces the run may run ticks as it emits; a "latest" one just leaves its value.
    const isPaced = simulation.compiled.feeds.some(({ take }) => take === 'each');
    feeds?.open(isPaced ? work : nextTurn, (error) => subscriber.error(error));
  });
}
