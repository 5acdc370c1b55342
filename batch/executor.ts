import { toolchain } from '../engine/backends/toolchain.ts';
import { type Compiled, isData, refuseHidden } from '../engine/compile/compile.ts';
import type { Scenario, Settings } from '../engine/index.ts';
import { isUnchanged, originOf } from '../engine/load.ts';
import { ifAvailable } from '../engine/run/backend.ts';
import { type Batch, type Forecast, RESULT_VALUES } from '../engine/run/batch.ts';
import { startThreads, threadCount, withoutThreads } from '../engine/threads.ts';
import { assemble, type Chunk, ChunkRunner, partsOf, type Stretch } from './chunk.ts';
import { type Job, type Prepared, pointOf, variantKey } from './job.ts';
import type { Remote } from './remote.ts';
import { chunksOf, type Executor } from './schedule.ts';
import type { WorkerSetup } from './sweep-worker.ts';

export interface PlaceOptions {
  /** Threads to use. By default one a core, once the work is seen to repay starting them. */
  workers?: number;
  /** A `redis://` address. The runs then go to the `tickwire worker` processes that serve it. */
  queue?: string;
  /** Receives news for a person: that work was resumed, that there is no compiler, or that the queue is out of reach. */
  onNotice?: (message: string) => void;
}

export const PLACE_SETTINGS = 'workers queue onNotice';

/** How long this thread works alone, to see what the job needs. */
const PILOT_MILLISECONDS = 40;
/** Work that one thread does in this time is not worth starting others for. */
const THREADS_MILLISECONDS = 800;
/** Lanes are at least about this much faster than the pilot, which is cold and on `js`. */
const LANES_GAIN = 4;
/** A diagram that is run for less than this spends most of its time being optimised. */
const WARM_UP_MILLISECONDS = 200;
/** Roughly what lanes do, where there is no pilot to tell. */
const OPERATIONS_A_MILLISECOND = 5e6;
/** Bounds a chunk's memory. */
const MOST_NUMBERS = 1 << 16;
/** With this many for each thread, one more or less at the end makes little difference. */
const MANY_CHUNKS = 8;

function onRemote(remote: Remote, job: Job, wantsCsv: boolean): Executor {
  return {
    get workers() {
      return remote.workers;
    },
    aimMilliseconds: 300,
    async run(stretch) {
      const parts = partsOf(job, stretch);
      return assemble(job, stretch, parts, await remote.run(parts), wantsCsv);
    },
    close: () => remote.close(),
  };
}

/** What threads need beside the job, or nothing if they cannot build its diagrams. */
function forThreads(
  scenario: Scenario,
  { compiled, shaping }: Prepared,
  set?: Settings,
): Pick<WorkerSetup, 'reload'> | undefined {
  if ([...compiled.values()].every(isData)) return {};
  const origin = originOf(scenario);
  const settings = new Map([...shaping].map(([key, values]) => [key, { ...set, ...values }]));
  const arePlain = [...settings.values()].flatMap(Object.values).every((value) => Object(value) !== value);
  return origin && arePlain && isUnchanged(origin) ? { reload: { origin, settings } } : undefined;
}

/** Runs the first runs here, on `js`, for a moment. Returns where it got to, and what a run takes. */
function* pilot(runner: ChunkRunner, first: number, end: number, most: number): Generator<Chunk, [number, number]> {
  const deadline = performance.now() + PILOT_MILLISECONDS;
  let [next, millisecondsARun] = [first, PILOT_MILLISECONDS];
  for (let count = 1; next < end; count = Math.min(2 * count, most)) {
    const chunk = runner.run({ first: next, count: Math.min(count, end - next) }, deadline);
    if (!chunk) break;
    next += chunk.count;
    millisecondsARun = chunk.milliseconds / chunk.count;
    yield chunk;
  }
  return [next, millisecondsARun];
}

const staticMilliseconds = ({ variants }: Job): number =>
  [...variants.values()].reduce((most, { program, ticks }) => Math.max(most, program.nodes.length * ticks), 0) /
  OPERATIONS_A_MILLISECOND;

function threadsWorthStarting({ variants }: Job, milliseconds: number, willUseLanes: boolean, cores: number): number {
  if (milliseconds / (willUseLanes ? LANES_GAIN : 1) < THREADS_MILLISECONDS) return 1;
  // A thread that is always on new code keeps a second core busy with V8's optimiser, and crawls without one.
  return milliseconds / variants.size < WARM_UP_MILLISECONDS ? Math.ceil(cores / 2) : cores;
}

async function* drain(executor: Executor, rest: Stretch, first: number, most: number): AsyncGenerator<Chunk> {
  try {
    yield* chunksOf(executor, rest, { first, most });
  } finally {
    await executor.close();
  }
}

/** Runs a job from run `first` on, wherever is best, and yields its chunks in order. */
export async function* execute(
  scenario: Scenario,
  prepared: Prepared,
  first: number,
  options: PlaceOptions & { set?: Settings; wantsCsv: boolean },
): AsyncGenerator<Chunk> {
  const { job, compiled } = prepared;
  const { wantsCsv } = options;
  const most = Math.ceil(MOST_NUMBERS / (RESULT_VALUES + job.signals.length + job.factors.length));
  const restFrom = (run: number): Stretch => ({ first: run, count: job.runs - run });
  const threads = Math.min(threadCount(options.workers), job.runs - first);
  if (threads === 0) return;
  if (options.queue !== undefined) {
    for (const each of compiled.values()) refuseHidden(each, 'The queue');
    const { joinQueue } = await import('./queue/client.ts');
    const remote = await joinQueue(options.queue, job.backend, job.runs / job.variants.size, options.onNotice);
    return yield* drain(onRemote(remote, job, wantsCsv), restFrom(first), 24, most);
  }

  const runnerWith = (forecast: Forecast, backend = job.backend): ChunkRunner =>
    new ChunkRunner({ ...job, backend }, (key) => compiled.get(key) as Compiled, wantsCsv, forecast);
  const setup = threads > 1 ? forThreads(scenario, prepared, options.set) : undefined;
  const isNative = job.backend === 'native';
  // Threads that were asked for are always given most of the work.
  const pilotEnd = setup && options.workers ? first + Math.floor((job.runs - first) / 4) : job.runs;
  const [next, measured] =
    isNative || pilotEnd === first ? [first] : yield* pilot(runnerWith({ runs: 0 }, 'js'), first, pilotEnd, most);
  const rest = restFrom(next);
  if (rest.count === 0) return;

  const millisecondsARun = measured ?? staticMilliseconds(job);
  const willUseLanes = measured !== undefined && job.backend === 'auto' && [...compiled.values()].every(isData);
  const wanted = options.workers
    ? threads
    : threadsWorthStarting(job, rest.count * millisecondsARun, willUseLanes, threads);
  const workers = setup ? Math.min(wanted, rest.count) : 1;
  const forecast = { runs: rest.count / job.variants.size / workers, millisecondsARun: measured };
  const runner = runnerWith(forecast);
  // Asked here first, the compiler is asked once for all threads.
  if (workers > 1 && (isNative || willUseLanes)) ifAvailable(toolchain);
  const pool =
    workers > 1 &&
    (await startThreads<Stretch, Chunk>(
      new URL('./sweep-worker.js', import.meta.url),
      workers,
      {
        job,
        wantsCsv,
        forecast,
        ...setup,
      },
      { queueAhead: rest.count > MANY_CHUNKS * workers * most },
    ));
  const executor = {
    ...(pool || withoutThreads((stretch: Stretch) => runner.run(stretch) as Chunk)),
    workers,
    aimMilliseconds: 100,
  };
  let batch: Batch;
  try {
    // One build, made while the threads start, serves them all through the cache.
    batch = runner.batchFor(variantKey(job.factors, pointOf(job, next)));
    if (batch.notice) options.onNotice?.(batch.notice);
  } catch (error) {
    await executor.close();
    throw error;
  }
  yield* drain(executor, rest, Math.max(4 * batch.lanes, Math.ceil(executor.aimMilliseconds / millisecondsARun)), most);
}
