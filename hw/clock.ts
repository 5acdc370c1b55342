import { Observable, of, type SchedulerLike, type Subscription, timer } from 'rxjs';

/** Time in milliseconds, from any zero. */
export interface Clock {
  now(): number;
  /** Emits once, at `time` or as soon after as it can, and never before the event loop has had a turn. */
  at(time: number): Observable<unknown>;
}

/** The system's monotonic clock, which every process shares. */
export const monotonic = (): number => Number(process.hrtime.bigint()) / 1e6;

/** Timers are only good to a millisecond or so. The rest is slept, which is exact and costs no processor time. */
const SLEPT_MILLISECONDS = 2;

export function realClock(): Clock {
  const neverNotified = new Int32Array(new SharedArrayBuffer(4));
  return {
    now: monotonic,
    at: (time) =>
      new Observable((subscriber) => {
        const finish = (): void => {
          Atomics.wait(neverNotified, 0, 0, time - monotonic());
          subscriber.next(undefined);
          subscriber.complete();
        };
        const coarse = Math.floor(time - monotonic() - SLEPT_MILLISECONDS);
        if (coarse < 1) {
          const turn = setImmediate(finish);
          return () => clearImmediate(turn);
        }
        const timeout = setTimeout(finish, coarse);
        return () => clearTimeout(timeout);
      }),
  };
}

/** A clock on an RxJS scheduler, such as a `VirtualTimeScheduler`. */
export const clockOn = (scheduler: SchedulerLike): Clock => ({
  now: () => scheduler.now(),
  at: (time) => timer(Math.max(0, time - scheduler.now()), scheduler),
});

/** A second stall can strike during the wait after the first. A machine that is always late must still get its beats. */
const MOST_POSTPONEMENTS = 3;

export interface Beat {
  /** Its deadline, on the clock. */
  readonly due: number;
  /** The milliseconds from its deadline to its emission. */
  readonly lateness: number;
  /** Whether its moment has passed, and a newer beat follows at once. */
  readonly missed: boolean;
}

/**
 * One beat for each deadline `start + k · period`, so errors never add up. Woken over half a period late, it waits for
 * `backlog` to say that the input which queued meanwhile has arrived, and then for the next deadline. It marks the beats
 * between as missed.
 */
export function pace(
  period: number,
  clock: Clock,
  start = clock.now(),
  backlog: Observable<unknown> = of(0),
): Observable<Beat> {
  return new Observable((subscriber) => {
    let next = 0;
    let waiting: Subscription | undefined;
    let draining: Subscription | undefined;
    const dueOf = (beat: number): number => start + beat * period;
    const newestFrom = (beat: number): number => Math.max(beat, Math.floor((clock.now() - start) / period));
    const waitFor = (beat: number, postponements: number): void => {
      waiting = clock.at(dueOf(beat)).subscribe(() => {
        if (postponements < MOST_POSTPONEMENTS && clock.now() - dueOf(beat) > period / 2) {
          draining = backlog.subscribe(() => waitFor(newestFrom(beat) + 1, postponements + 1));
          return;
        }
        const newest = newestFrom(beat);
        for (; next <= newest && !subscriber.closed; next++)
          subscriber.next({ due: dueOf(next), lateness: clock.now() - dueOf(next), missed: next < newest });
        if (!subscriber.closed) waitFor(newest + 1, 0);
      });
    };
    waitFor(0, 0);
    return () => {
      waiting?.unsubscribe();
      draining?.unsubscribe();
    };
  });
}
