import type { Patch } from 'immer';
import { defer, from, map, Observable } from 'rxjs';
import type { Port, Program } from '../compile/program.ts';
import { checkSettings } from '../errors.ts';
import type { Scenario } from '../scenario.ts';
import { tickClock } from '../time.ts';
import { drive, type Rows } from './drive.ts';
import { LENGTH_SETTINGS, type LengthOptions, lengthOf } from './outcome.ts';
import { RunFailed } from './result.ts';
import { START_SETTINGS, type StartOptions, simulationOf } from './run.ts';
import type { Values } from './simulation.ts';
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

/** Reads a signal, or a record of them, from the row that starts at `at`. */
type Reader<T> = (numbers: Float64Array, at: number) => T;

function readingOf({ stateSize }: Program, { slot, units }: Port): string {
  const elements = units.map((_, element) => `numbers[at + ${slot + element - stateSize - 1}]`);
  return elements.length === 1 ? elements[0] : `[${elements}]`;
}

const reader = <T>(expression: string) => new Function('numbers', 'at', `return ${expression};`) as Reader<T>;

/** V8 makes a record from a literal many times faster than it adds the names one by one. */
function recordReader(program: Program): Reader<Values> {
  const ports = [...program.outputs, ...program.probes];
  return reader(`{ ${ports.map((port) => `${JSON.stringify(port.name)}: ${readingOf(program, port)}`)} }`);
}

/** Makes what a stream emits for a tick, from that tick's row and the changes of parameters just before it. */
type ItemMaker<T> = (numbers: Float64Array, at: number, tick: number, patches?: readonly Patch[]) => T;

function stream<T>(
  scenario: Scenario,
  options: StreamOptions,
  makerFor: (program: Program) => ItemMaker<T>,
): Observable<T> {
  checkSettings('stream', options, `${LENGTH_SETTINGS} ${START_SETTINGS} retune onRetune`);
  return defer(() => {
    const simulation = simulationOf(scenario, { backend: 'js', ...options });
    const { program, compiled } = simulation;
    const itemOf = makerFor(program);
    return new Observable<T>((subscriber) => {
      subscriber.add(() => simulation.close());
      let retunesSeen = 0;
      const emit = ({ firstTick, count, width, numbers }: Rows): void => {
        for (let row = 0; row < count && !subscriber.closed; row++) {
          const tick = firstTick + row;
          const retune = simulation.retunes[retunesSeen];
          const isRetuned = retune?.tick === tick;
          if (isRetuned) {
            retunesSeen++;
            options.onRetune?.(retune);
          }
          subscriber.next(itemOf(numbers, row * width, tick, isRetuned ? retune.patches : undefined));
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

/**
 * A run as a stream of frames. Each subscription is a run of its own, which stops when it is unsubscribed and
 * leaves the event loop its turns. A failed run emits its last frame and then errors with `RunFailed`.
 *
 * @example
 * simulate(cruise).pipe(takeWhile(({ time }) => time < 3)).subscribe(({ values }) => console.log(values.speed));
 */
export function simulate(scenario: Scenario, options: StreamOptions = {}): Observable<Frame> {
  return stream(scenario, options, (program) => {
    const [read, secondsAt] = [recordReader(program), tickClock(program.tickNs)];
    return (numbers, at, tick, patches) => {
      const frame = { tick, time: secondsAt(tick), values: read(numbers, at) };
      return patches ? { ...frame, patches } : frame;
    };
  });
}

/** Any one wire as a stream: a logged signal, a sensor or actuator, or a block by its path. */
export function observe<T extends number | number[] = number>(
  scenario: Scenario,
  signal: string,
  options: StreamOptions = {},
): Observable<T> {
  return stream(scenario, { ...options, watch: [signal] }, (program) =>
    reader<T>(readingOf(program, program.probes[0])),
  );
}
