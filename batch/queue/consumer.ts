import { Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Program } from '../../engine/compile/program.ts';
import { InputError, messageOf } from '../../engine/errors.ts';
import { sha256 } from '../../engine/hash.ts';
import { threadCount } from '../../engine/threads.ts';
import { type CaseThreads, startCaseThreads } from '../case-threads.ts';
import { remember, type Work } from '../remote.ts';
import {
  ENGINE,
  envelopeSchema,
  KEEP_SECONDS,
  packNumbers,
  programKey,
  QUEUE,
  type Reply,
  repliesKey,
  taskSchema,
  unpackNumbers,
  unpackProgram,
} from './messages.ts';
import type { QueueWorker, WorkerOptions } from './serve.ts';
import { briefly, connect } from './server.ts';

/** Runs are on other threads, so a live worker always renews its locks in time, and these can be short. */
const LOCKS = { lockDuration: 4000, stalledInterval: 1000, maxStalledCount: 1, runRetryDelay: 500 };
const MOST_RESULTS = 20_000_000;
/** A worker serves long jobs, so it builds at once for any with more than a few runs. */
const MILLISECONDS_A_RUN = 1;

class TaskRunner {
  private readonly programs = new Map<string, Program>();

  constructor(
    private readonly redis: Redis,
    private readonly threads: CaseThreads,
  ) {}

  /** Gives nothing if the server has lost a program. Its client will send both again. */
  async answer(id: number, data: unknown): Promise<Reply | undefined> {
    const task = taskSchema.safeParse(data).data;
    if (!task) throw new InputError('The worker refused a task that is not in the form of one.');
    const work: Work[] = [];
    let results = 0;
    for (const { program: hash, cases: packed, ticks } of task.work) {
      const [program, cases] = [await this.programOf(hash), unpackNumbers(packed)];
      if (!program) return undefined;
      results += (cases.length / (1 + program.params.length)) * (1 + program.results.length);
      work.push({ program, cases, ticks });
    }
    if (results > MOST_RESULTS)
      throw new InputError(`The worker refused a task with more than ${MOST_RESULTS} numbers of results.`);
    const answer = await this.threads.run(work, task.backend, {
      runs: task.expectedRuns,
      millisecondsARun: MILLISECONDS_A_RUN,
    });
    return { ...answer, id, rows: answer.rows.map(packNumbers) };
  }

  private async programOf(hash: string): Promise<Program | undefined> {
    const text = this.programs.has(hash) ? null : await this.redis.get(programKey(hash));
    if (text === null || this.programs.has(hash)) return this.programs.get(hash);
    if (sha256([text]).toString('hex') !== hash)
      throw new InputError('The worker refused a program that does not match its hash.');
    return remember(this.programs, hash, unpackProgram(text));
  }
}

export async function consume(address: string, { workers, onNotice }: WorkerOptions): Promise<QueueWorker> {
  const count = threadCount(workers);
  const { name, redis } = await connect(address);
  const threads = await startCaseThreads(count);
  const runner = new TaskRunner(redis, threads);
  let [done, isConnected] = [0, true];

  async function take(data: unknown): Promise<void> {
    const envelope = envelopeSchema.safeParse(data).data;
    if (!envelope) return onNotice?.('Dropped a task that no sweep or search sent.');
    const { id, client, engine } = envelope;
    let reply: Reply | undefined;
    try {
      if (engine !== ENGINE)
        throw new InputError(
          `A worker runs Tickwire ${ENGINE}, and was sent a task by another version. Install the same one everywhere.`,
        );
      reply = await runner.answer(id, data);
      if (reply) done++;
    } catch (error) {
      reply = { id, error: messageOf(error) };
      onNotice?.(reply.error);
    }
    if (reply)
      await redis
        .multi()
        .rpush(repliesKey(client), JSON.stringify(reply))
        .expire(repliesKey(client), KEEP_SECONDS)
        .exec();
  }

  const report = (isUp: boolean) => (): void => {
    if (isUp !== isConnected)
      onNotice?.(isUp ? `Connected to ${name} again.` : `Lost ${name}. Trying again until it is back.`);
    isConnected = isUp;
  };
  redis.on('reconnecting', report(false)).on('ready', report(true));
  // Clients count threads from this name. One task more than threads hides the trip to the server.
  const worker = new Worker(QUEUE, ({ data }) => take(data), {
    ...LOCKS,
    connection: redis,
    name: `threads-${count}`,
    concurrency: count + 1,
  });
  // A lost lock or connection needs nothing from here: the task's client sends it again.
  await worker.on('error', () => {}).waitUntilReady();
  return {
    queue: name,
    threads: count,
    async close() {
      await (isConnected ? worker.close() : briefly(worker.close(true)));
      redis.disconnect();
      await threads.close();
      return done;
    },
  };
}
