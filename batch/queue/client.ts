import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { FAULTED, type Program } from '../../engine/compile/program.ts';
import { InputError, messageOf } from '../../engine/errors.ts';
import { sha256 } from '../../engine/hash.ts';
import type { Backend } from '../../engine/run/backend.ts';
import { RESULT_STATUS } from '../../engine/run/batch.ts';
import type { Answer, Remote, Work } from '../remote.ts';
import {
  ENGINE,
  KEEP_SECONDS,
  packNumbers,
  packProgram,
  parsed,
  programKey,
  QUEUE,
  type Reply,
  repliesKey,
  replySchema,
  type Task,
  unpackNumbers,
} from './messages.ts';
import { briefly, connect, type Server } from './server.ts';

const ROUND_MILLISECONDS = 500;
/** How long to wait for a first worker; then how long the server or all workers may be gone before a notice, and an error. */
const [FIRST_WORKER_SECONDS, NOTICE_SECONDS, PATIENCE_SECONDS] = [4, 2, 60];
const MOST_SENDINGS = 10;

interface Pending {
  readonly work: readonly Work[];
  readonly task: Task;
  sendings: number;
  /** For how many rounds in a row the server has not known of it. */
  missed: number;
  resolve(answer: Answer): void;
  reject(error: Error): void;
}

function fitsItsWork(rows: Float64Array, { program, cases }: Work): boolean {
  const width = 1 + program.results.length;
  if (rows.length !== (cases.length / (1 + program.params.length)) * width) return false;
  for (let at = RESULT_STATUS; at < rows.length; at += width)
    if (!Number.isInteger(rows[at]) || rows[at] < FAULTED || rows[at] > program.stops.length) return false;
  return true;
}

/**
 * Only this process knows what is done, so the server need keep nothing safe. A task that the server has lost is
 * sent again, and of two replies to one task the second is dropped.
 */
class QueueClient implements Remote {
  private threads = 0;
  private readonly id = randomUUID();
  private readonly queue: Queue;
  private readonly listener: Redis;
  private readonly pending = new Map<number, Pending>();
  private readonly programs = new Map<Program, { hash: string; text: string; sentAt: number }>();
  private readonly watchdog = setInterval(() => this.watch(), ROUND_MILLISECONDS);
  private tasks = 0;
  /** Rounds since a worker was last seen, and since the server last answered. */
  private silence = { workers: 0, server: 0 };
  private notice?: string;
  private isChecking = false;
  private failure?: Error;

  constructor(
    private readonly server: Server,
    private readonly settings: Pick<Task, 'backend' | 'expectedRuns'>,
    private readonly onNotice?: (message: string) => void,
  ) {
    this.queue = new Queue(QUEUE, { connection: server.redis, streams: { events: { maxLen: 100 } } }).on(
      'error',
      () => {},
    );
    this.listener = server.redis.duplicate().on('error', () => {});
    this.listen().catch((error) => this.fail(error));
  }

  get workers(): number {
    return Math.max(1, this.threads);
  }

  async awaitWorker(): Promise<void> {
    for (let waited = 0; this.threads === 0; waited += 50) {
      if (this.failure) throw this.failure;
      if (waited > FIRST_WORKER_SECONDS * 1000)
        throw new InputError(
          `No worker serves the queue at ${this.server.name}. Start one with: tickwire worker --queue ${this.server.name}`,
        );
      if (waited === 0) this.watch();
      await sleep(50);
    }
  }

  run(work: readonly Work[]): Promise<Answer> {
    if (this.failure) return Promise.reject(this.failure);
    const packed = work.map(({ program, cases, ticks }) => ({
      program: this.entryFor(program).hash,
      cases: packNumbers(cases),
      ticks,
    }));
    const task = { engine: ENGINE, client: this.id, id: this.tasks++, ...this.settings, work: packed };
    return new Promise((resolve, reject) => {
      const entry = { work, task, sendings: 0, missed: 0, resolve, reject };
      this.pending.set(task.id, entry);
      this.send(entry).catch((error) => this.fail(error));
    });
  }

  async close(): Promise<void> {
    clearInterval(this.watchdog);
    const unfinished = [...this.pending.keys()];
    this.fail(new Error('it was closed'));
    this.listener.disconnect();
    const { redis } = this.server;
    await briefly(
      Promise.all([redis.del(repliesKey(this.id)), ...unfinished.map((id) => this.queue.remove(this.jobId(id)))]),
    );
    await briefly(this.queue.close());
    redis.disconnect();
  }

  private jobId(id: number): string {
    return `${this.id}-${id}`;
  }

  private entryFor(program: Program): { hash: string; text: string; sentAt: number } {
    const known = this.programs.get(program);
    if (known) return known;
    const text = packProgram(program);
    const entry = { hash: sha256([text]).toString('hex'), text, sentAt: -Infinity };
    this.programs.set(program, entry);
    return entry;
  }

  private async send(entry: Pending): Promise<void> {
    if (++entry.sendings > MOST_SENDINGS)
      throw new Error(`a task was lost ${MOST_SENDINGS} times. Are the workers crashing, or out of memory?`);
    entry.missed = 0;
    const stale = entry.work
      .map(({ program }) => this.entryFor(program))
      .filter(({ sentAt }) => entry.sendings > 1 || performance.now() - sentAt > (KEEP_SECONDS * 1000) / 2);
    for (const program of stale) program.sentAt = performance.now();
    // One connection keeps these in order, so the programs are there before the task.
    await Promise.all([
      ...stale.map(({ hash, text }) => this.server.redis.set(programKey(hash), text, 'EX', KEEP_SECONDS)),
      this.queue.add('cases', entry.task, {
        jobId: this.jobId(entry.task.id),
        removeOnComplete: true,
        removeOnFail: true,
      }),
    ]);
  }

  private async listen(): Promise<void> {
    while (!this.failure) {
      const [, text] = (await this.listener.blpop(repliesKey(this.id), 5)) ?? [];
      const reply = text === undefined ? undefined : parsed(replySchema, text);
      if (reply) this.receive(reply);
    }
  }

  private receive(reply: Reply): void {
    const entry = this.pending.get(reply.id);
    if (!entry) return;
    if ('error' in reply) throw new Error(reply.error.replace(/\p{Cc}/gu, ' '));
    const rows = reply.rows.map(unpackNumbers);
    if (rows.length !== entry.work.length || !entry.work.every((work, index) => fitsItsWork(rows[index], work)))
      throw new Error("a worker's rows do not fit its task.");
    this.pending.delete(reply.id);
    entry.resolve({ ...reply, rows });
  }

  /** Counts the workers, and sends again what the server has lost. */
  private async check(): Promise<void> {
    const workers = await this.queue.getWorkers();
    this.threads = workers.reduce((sum, { rawname }) => sum + Number(/threads-(\d{1,4})$/.exec(rawname)?.[1] ?? 0), 0);
    this.silence = { server: 0, workers: this.threads > 0 ? 0 : this.silence.workers };
    await Promise.all(
      [...this.pending].map(async ([id, entry]) => {
        entry.missed = (await this.queue.getJobState(this.jobId(id))) === 'unknown' ? entry.missed + 1 : 0;
        // After one miss, its reply may still be on the way.
        if (entry.missed > 1 && this.pending.has(id)) await this.send(entry);
      }),
    );
  }

  private watch(): void {
    const seconds = (rounds: number): number => (rounds * ROUND_MILLISECONDS) / 1000;
    const [serverGone, workersGone] = [seconds(this.silence.server++), seconds(this.silence.workers++)];
    const problem =
      serverGone > NOTICE_SECONDS
        ? 'its server does not answer'
        : workersGone > NOTICE_SECONDS
          ? 'it has no worker'
          : undefined;
    if (problem !== this.notice && this.tasks > 0) {
      const news = problem ? `has stopped: ${problem}. Waiting up to ${PATIENCE_SECONDS} s` : 'is working again';
      this.onNotice?.(`The queue at ${this.server.name} ${news}.`);
      this.notice = problem;
    }
    if (workersGone > PATIENCE_SECONDS)
      this.fail(new Error(`${problem}. With --out, the same command goes on from here.`));
    if (this.isChecking) return;
    this.isChecking = true;
    this.check()
      .catch((error) => this.fail(error))
      .finally(() => (this.isChecking = false));
  }

  private fail(error: unknown): void {
    this.failure ??= new InputError(`The queue at ${this.server.name} failed: ${messageOf(error)}`);
    for (const { reject } of this.pending.values()) reject(this.failure);
    this.pending.clear();
  }
}

/** Connects to a queue that has a worker, or says within seconds what is missing. */
export async function joinQueue(
  address: string,
  backend: Backend,
  expectedRuns: number,
  onNotice?: (message: string) => void,
): Promise<Remote> {
  const client = new QueueClient(await connect(address), { backend, expectedRuns }, onNotice);
  await client.awaitWorker().catch(async (error) => {
    await client.close();
    throw error;
  });
  return client;
}
