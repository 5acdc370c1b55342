import type { Patch } from 'immer';
import { defer, from, map, Observable } from 'rxjs';
import type { Scenario } from '../scenario.ts';
import { tickClock } from '../time.ts';
import { drive, type Rows } from './drive.ts';
import { type LengthOptions, lengthOf } from './outcome.ts';
import { RunFailed } from './result.ts';
import { type StartOptions, start } from './run.ts';
import { type Values, valuesOf } from './simulation.ts';
import type { Retune, Tuning } from './tuner.ts';

/** One tick of a run. */
export interface Frame {
  readonly tick: number;
  /** In seconds. */
  readonly time: number;
  /** The logged signals, and any watched ones. */
  readonly values: Values;
  /** The changes of parameters made just before this tick, if any. With `tick`, they are a `Retune`. */
  readonly patches?: readonly Patch[];
}

export interface StreamOptions extends StartOptions, LengthOptions {
  /** Changes of parameters. Each applies from the next tick on, so no tick then runs ahead of the subscriber. */
  retune?: Observable<Tuning>;
  /** Receives each change as it takes effect. Collect them, and pass them as `retunes` to replay the run. */
  onRetune?: (retune: Retune) => void;
}

/**
 * A run as a stream of frames. Each subscription is a run of its own, which stops when it is unsubscribed and
 * leaves the event loop its turns. A failed run emits its last frame and then errors with `RunFailed`.
 *
 * @example
 * simulate(cruise).pipe(takeWhile(({ time }) => time < 3)).subscribe(({ values }) => console.log(values.speed));
 */
export function simulate(scenario: Scenario, options: StreamOptions = {}): Observable<Frame> {
  return defer(() => {
    const simulation = start(scenario, { backend: 'js', ...options });
    const { program, compiled } = simulation;
    const ports = [...program.outputs, ...program.probes];
    const secondsAt = tickClock(program.tickNs);
    return new Observable<Frame>((subscriber) => {
      let retunesSeen = 0;
      const emit = ({ firstTick, count, width, numbers }: Rows): void => {
        for (let row = 0; row < count && !subscriber.closed; row++) {
          const values = valuesOf(ports, numbers, program.stateSize + 1 - row * width);
          const tick = firstTick + row;
          const frame = { tick, time: secondsAt(tick), values };
          const retune = simulation.retunes[retunesSeen];
          if (retune?.tick === tick) {
            retunesSeen++;
            options.onRetune?.(retune);
          }
          subscriber.next(retune?.tick === tick ? { ...frame, patches: retune.patches } : frame);
        }
      };
      // JavaScript blocks may have effects, so they never run ahead of the subscriber.
      const mostRows = compiled.hosts.length > 0 || options.retune ? 1 : undefined;
      const ticks = drive(simulation, lengthOf(compiled, options), emit, mostRows);
      const retuned = from(options.retune ?? []).pipe(map((tuning) => simulation.retune(tuning)));
      subscriber.add(retuned.subscribe({ error: (error) => subscriber.error(error) }));
      subscriber.add(
        ticks.subscribe({
          next: (result) => (result.failed ? subscriber.error(new RunFailed(result)) : subscriber.complete()),
          error: (error) => subscriber.error(error),
        }),
      );
    });
  });
}

/** Any one wire as a stream: a logged signal, a sensor or actuator, or a block by its path. */
export function observe<T extends number | number[] = number>(
  scenario: Scenario,
  signal: string,
  options: StreamOptions = {},
): Observable<T> {
  return simulate(scenario, { ...options, watch: [signal] }).pipe(map(({ values }) => values[signal] as T));
}
