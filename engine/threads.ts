import { availableParallelism } from 'node:os';
import { InputError, wholeNumber } from '../engine/errors.ts';

export const threadCount = (workers: number | undefined): number =>
  wholeNumber('The number of workers', workers ?? availableParallelism(), 1, 1024);

/** A thread's garbage is short-lived, and V8's default would only add to the memory of each. */
const YOUNG_MEGABYTES = 6;

export interface Threads<Request, Reply> {
  run(request: Request): Promise<Reply>;
  close(): Promise<void>;
}

/** Starts threads on a worker module, which answers with text only to refuse. */
export async function startThreads<Request, Reply>(
  module: URL,
  count: number,
  workerData?: unknown,
): Promise<Threads<Request, Reply>> {
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: module.href,
    minThreads: count,
    maxThreads: count,
    workerData,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
  });
  return {
    async run(request) {
      const reply: Reply | string = await pool.run(request);
      if (typeof reply === 'string') throw new InputError(reply);
      return reply;
    },
    close: () => pool.destroy(),
  };
}
