import { workerData } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import { type Compiled, fromProgram } from '../engine/compile/compile.ts';
import { InputError } from '../engine/errors.ts';
import type { Settings } from '../engine/index.ts';
import { isUnchanged, type Origin } from '../engine/load.ts';
import type { Forecast } from '../engine/run/batch.ts';
import { fingerprint } from '../engine/run/simulation.ts';
import { orMessage } from '../engine/threads.ts';
import { type Chunk, ChunkRunner, type Stretch } from './chunk.ts';
import type { Job, JobVariant } from './job.ts';

export interface WorkerSetup {
  readonly job: Job;
  readonly wantsCsv: boolean;
  readonly forecast: Forecast;
  /** For a diagram with JavaScript blocks, which cannot cross threads: how to build each variant again. */
  readonly reload?: { readonly origin: Origin; readonly settings: ReadonlyMap<number, Settings> };
}

// Tinypool puts its own data first.
const { job, wantsCsv, forecast, reload }: WorkerSetup = workerData[1];

const programFor = (key: number): JobVariant['program'] => (job.variants.get(key) as JobVariant).program;

async function reloading({ origin, settings }: NonNullable<typeof reload>): Promise<(key: number) => Compiled> {
  // The scenario imports these entry points, and must be traced by the same copy of the engine.
  const entryPoint = (name: string) => import(new URL(`./${name}.js`, import.meta.url).href);
  const { compile, loadScenario }: typeof import('../engine/index.ts') = await entryPoint('engine');
  const { configure }: typeof import('../models/index.ts') = await entryPoint('models');
  const [file] = origin.files;
  const scenario = await loadScenario(file);
  const isSameSource = isUnchanged(origin);
  return (key) => {
    const compiled = compile(configure(scenario, settings.get(key)));
    if (isSameSource && fingerprint(compiled.program) === fingerprint(programFor(key))) return compiled;
    throw new InputError(
      `${file} gave another diagram when a thread loaded it. It or its data changed, or it differs on each load. Sweep it again, or with --workers 1.`,
    );
  };
}

const compiledFor = reload ? await reloading(reload) : (key: number) => fromProgram(programFor(key));
const runner = new ChunkRunner(job, compiledFor, wantsCsv, forecast);

/** The chunk's arrays are handed over, not copied. */
export default function runChunk(stretch: Stretch): unknown {
  const chunk = orMessage(() => runner.run(stretch) as Chunk);
  if (typeof chunk === 'string') return chunk;
  const buffers = [chunk.results.buffer, ...(chunk.csv ? [chunk.csv.buffer] : [])];
  return Tinypool.move({ [Tinypool.transferableSymbol]: buffers, [Tinypool.valueSymbol]: chunk } as never);
}
