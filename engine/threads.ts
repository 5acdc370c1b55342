import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { InputError, wholeNumber } from './errors.ts';

export const threadCount = (workers: number | undefined): number =>
  wholeNumber('The number of workers', workers ?? availableParallelism(), 1, 1024);

/** A thread's garbage is short-lived, and V8's default would only add to the memory of each. */
const YOUNG_MEGABYTES = 6;

export interface Threads<Request, Reply> {
  run(request: Request): Promise<Reply>;
  /** Drops the requests that wait, and ends once those under way are answered. */
  close(): Promise<void>;
}

/**
 * Starts threads on a worker module, which answers with text only to refuse. With `queueAhead`, each holds its next
 * request while it works, and never waits for this thread. That suits many small requests: a few would be shared unevenly.
 */
export async function startThreads<Request, Reply>(
  module: URL,
  count: number,
  workerData?: unknown,
  { queueAhead = false } = {},
): Promise<Threads<Request, Reply>> {
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: module.href,
    minThreads: count,
    maxThreads: count,
    workerData,
    // With atomics, a thread that holds two requests would answer neither until it had done both.
    ...(queueAhead && { concurrentTasksPerWorker: 2, useAtomics: false }),
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
  });
  const unanswered = new Set<Promise<Reply | string>>();
  let isClosed = false;
  return {
    async run(request) {
      if (isClosed) throw new Error('The threads were closed.');
      const asked: Promise<Reply | string> = pool.run(request);
      unanswered.add(asked);
      const reply = await asked.finally(() => unanswered.delete(asked));
      if (typeof reply === 'string') throw new InputError(reply);
      return reply;
    },
    async close() {
      isClosed = true;
      pool.cancelPendingTasks();
      // Ending a thread while it is inside koffi aborts the whole process.
      await Promise.allSettled(unanswered);
      await pool.destroy();
    },
  };
}

/** An error loses its class between threads, so a user's mistake travels as its message. */
export function orMessage<T extends object>(work: () => T): T | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** Stands in for threads: does the work here, one request at a time, with a turn of the event loop before each. */
export function withoutThreads<Request, Reply>(work: (request: Request) => Reply): Threads<Request, Reply> {
  let last: Promise<unknown> = Promise.resolve();
  return {
    run: (request) => (last = last.then(() => setImmediate()).then(() => work(request))) as Promise<Reply>,
    async close() {},
  };
}
