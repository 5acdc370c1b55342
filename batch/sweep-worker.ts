import { workerData } from 'node:worker_threads';
import { type Compiled, compile, fromProgram } from '../engine/compile/compile.ts';
import type { Program } from '../engine/compile/program.ts';
import { InputError, loadScenario, type Settings } from '../engine/index.ts';
import { configure } from '../models/settings.ts';
import { type Chunk, type ChunkRequest, ChunkRunner } from './chunk.ts';
import type { Factor } from './design.ts';
import { type Job, settingsAt } from './job.ts';

export interface WorkerSetup {
  readonly job: Job;
  readonly workers: number;
  /** For a diagram with JavaScript blocks, which cannot cross threads: how to build it again. */
  readonly reload?: { readonly file: string; readonly set?: Settings; readonly factors: readonly Factor[] };
}

// Tinypool puts its own data first.
const { job, workers, reload }: WorkerSetup = workerData[1];
const scenario = reload && (await loadScenario(reload.file));

const compiledFor = (key: string, point: number): Compiled =>
  scenario
    ? compile(configure(scenario, { ...reload.set, ...settingsAt(reload.factors, point) }))
    : fromProgram(job.variants.get(key)?.program as Program);

const runner = new ChunkRunner(job, compiledFor, workers);

/** An error loses its class between threads, so a user's mistake comes back as its message. */
export default function runChunk(request: ChunkRequest): Chunk | string {
  try {
    return runner.run(request);
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}
