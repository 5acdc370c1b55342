import { checkSettings } from '../../engine/errors.ts';

export interface WorkerOptions {
  /** Threads to use. Default: one a core. */
  workers?: number;
  /** Receives news for a person: the server lost or found, or a task refused. */
  onNotice?: (message: string) => void;
}

export interface QueueWorker {
  /** The queue's address with no password. */
  readonly queue: string;
  readonly threads: number;
  /** Finishes the tasks in hand and leaves. Resolves to how many tasks it did in all. */
  close(): Promise<number>;
}

/** Lends this machine's cores to the queue at a `redis://` address. BullMQ is loaded only now. */
export const serveQueue = async (address: string, options: WorkerOptions = {}): Promise<QueueWorker> =>
  (await import('./consumer.ts')).consume(address, checkSettings('worker', options, 'workers onNotice'));
