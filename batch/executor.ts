import { setImmediate } from 'node:timers/promises';
import { InputError } from '../engine/errors.ts';
import type { Chunk, ChunkRequest, ChunkRunner } from './chunk.ts';
import type { WorkerSetup } from './sweep-worker.ts';

/** Somewhere that chunks are run. */
export interface Executor {
  readonly workers: number;
  run(request: ChunkRequest): Promise<Chunk>;
  close(): Promise<void>;
}

/** This thread, with a turn for the event loop before each chunk. */
export function inThisThread(runner: ChunkRunner): Executor {
  let last: Promise<unknown> = Promise.resolve();
  return {
    workers: 1,
    run: (request) => (last = last.then(() => setImmediate()).then(() => runner.run(request))) as Promise<Chunk>,
    async close() {},
  };
}

export async function inWorkerThreads(setup: WorkerSetup): Promise<Executor> {
  const { Tinypool } = await import('tinypool');
  const { workers } = setup;
  const pool = new Tinypool({
    filename: new URL('./sweep-worker.js', import.meta.url).href,
    minThreads: workers,
    maxThreads: workers,
    workerData: setup,
  });
  return {
    workers,
    async run(request) {
      const answer: Chunk | string = await pool.run(request);
      if (typeof answer === 'string') throw new InputError(answer);
      return answer;
    },
    close: () => pool.destroy(),
  };
}

const AIM_MILLISECONDS = 100;
const LARGEST = 16_384;
/** Lanes idle at the end of a chunk while its longest runs finish. This many runs a lane keeps that loss small. */
const RUNS_A_LANE = 48;

/** Runs `runs` runs in chunks sized as it goes, and yields them in order. */
export async function* chunksOf(executor: Executor, runs: number, wantsCsv: boolean): AsyncGenerator<Chunk> {
  const pending: Promise<Chunk>[] = [];
  let [next, size] = [0, 32];
  while (next < runs || pending.length > 0) {
    while (next < runs && pending.length < 3 * executor.workers) {
      // Towards the end chunks shrink, so that no worker is left with a long one.
      const fairShare = Math.max(
        Math.ceil((runs - next) / executor.workers),
        Math.min(16, Math.ceil(runs / executor.workers)),
      );
      const count = Math.min(size, fairShare, runs - next);
      const chunk = executor.run({ first: next, count, wantsCsv });
      // A failure is thrown when its chunk's turn comes.
      chunk.catch(() => {});
      pending.push(chunk);
      next += count;
    }
    const chunk = await (pending.shift() as Promise<Chunk>);
    size = Math.min(
      LARGEST,
      Math.max(
        Math.ceil((chunk.count * AIM_MILLISECONDS) / chunk.milliseconds),
        chunk.lanes > 1 ? chunk.lanes * RUNS_A_LANE : 1,
      ),
    );
    yield chunk;
  }
}
