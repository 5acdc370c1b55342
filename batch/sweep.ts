import { availableParallelism } from 'node:os';
import type { Compiled } from '../engine/compile/compile.ts';
import { wholeNumber } from '../engine/errors.ts';
import { changesOf, run, type Scenario, type Settings } from '../engine/index.ts';
import { sourceFilesOf } from '../engine/load.ts';
import { RESULT_STATUS, RESULT_TICKS, RESULT_VALUES } from '../engine/run/batch.ts';
import { csvHeader, PartialFile } from '../engine/run/csv.ts';
import type { Outcome } from '../engine/run/outcome.ts';
import { unitsOf } from '../engine/run/result.ts';
import { type Values, valuesOf } from '../engine/run/simulation.ts';
import { configure } from '../models/settings.ts';
import { type Chunk, ChunkRunner } from './chunk.ts';
import { type Design, fullGrid } from './design.ts';
import { chunksOf, type Executor, inThisThread, inWorkerThreads } from './executor.ts';
import { type Job, type JobOptions, prepareJob, settingsAt } from './job.ts';
import { type SweepSummary, Tally } from './summary.ts';

export interface SweepRow extends Outcome {
  readonly run: number;
  readonly seed: number;
  readonly varied: Settings;
  readonly ticks: number;
  readonly final: Values;
}

export interface SweepOptions extends JobOptions {
  /** The values of each varied name. Every combination is run. */
  vary?: Readonly<Record<string, ArrayLike<unknown>>>;
  /** Threads to use. Default: one a core. */
  workers?: number;
  /** A CSV file with one row a run. */
  out?: string;
  /** Receives every run, in order. */
  onRow?: (row: SweepRow) => void;
  onProgress?: (done: number, runs: number) => void;
}

function executorFor(
  scenario: Scenario,
  design: Design,
  job: Job,
  compiled: Map<string, Compiled>,
  options: SweepOptions,
): Executor | Promise<Executor> {
  const workers = Math.min(
    job.runs,
    wholeNumber('The number of workers', options.workers ?? availableParallelism(), 1, 1024),
  );
  const isData = [...compiled.values()].every(({ hosts, feeds }) => hosts.length + feeds.length === 0);
  const [file] = sourceFilesOf(scenario);
  if (workers > 1 && isData) return inWorkerThreads({ job, workers });
  const values = [...Object.values(options.set ?? {}), ...design.factors.flatMap(({ levels }) => Array.from(levels))];
  const canReload = file && changesOf(scenario).length === 0 && values.every((value) => Object(value) !== value);
  if (workers > 1 && canReload)
    return inWorkerThreads({ job, workers, reload: { file, set: options.set, factors: design.factors } });
  return inThisThread(new ChunkRunner(job, (key) => compiled.get(key) as Compiled, 1));
}

function* rowsOf({ first, count, results, outcomes }: Chunk, job: Job, design: Design): Generator<SweepRow> {
  const [{ program }] = job.variants.values();
  for (let index = 0; index < count; index++) {
    const [run, at] = [first + index, index * (RESULT_VALUES + job.signals.length)];
    yield {
      run,
      seed: job.firstSeed + (run % job.seeds),
      varied: settingsAt(design.factors, Math.floor(run / job.seeds)),
      ticks: results[at + RESULT_TICKS],
      ...outcomes[results[at + RESULT_STATUS]],
      final: valuesOf(program.outputs, results, program.stateSize + 1 - at - RESULT_VALUES),
    };
  }
}

async function replayFault(
  scenario: Scenario,
  design: Design,
  job: Job,
  options: SweepOptions,
  index: number,
): Promise<SweepSummary['firstFault']> {
  const { ticks, duration, set } = options;
  const seed = job.firstSeed + (index % job.seeds);
  const variant = configure(scenario, { ...set, ...settingsAt(design.factors, Math.floor(index / job.seeds)) });
  const { message = 'It did not fault again, so one of its JavaScript blocks is not repeatable.' } = await run(
    variant,
    { ticks, duration, seed },
  );
  return { run: index, seed, message };
}

/**
 * Runs a scenario at every point of a design, with each seed. The rows do not depend on the workers or the back end,
 * and each is what `run` gives for its seed and values.
 *
 * @example
 * await sweep(search, { vary: { speed: linspace(0.1, 0.2, 64) }, seeds: 1000, out: 'speeds.csv' });
 */
export async function sweep(scenario: Scenario, options: SweepOptions = {}): Promise<SweepSummary> {
  const design = fullGrid(options.vary ?? {});
  const { job, compiled } = prepareJob(scenario, design, options);
  const header = csvHeader(['run', 'seed', ...job.factors.map(({ name }) => name), 'ticks', 'stopped', ...job.signals]);
  const tally = new Tally(job.signals, job.runs);
  const file = options.out === undefined ? undefined : new PartialFile(options.out);
  const executor = await executorFor(scenario, design, job, compiled, options);
  try {
    file?.append(header);
    for await (const chunk of chunksOf(executor, job.runs, file !== undefined)) {
      file?.append(chunk.csv);
      tally.add(chunk);
      if (options.onRow) for (const row of rowsOf(chunk, job, design)) options.onRow(row);
      options.onProgress?.(chunk.first + chunk.count, job.runs);
    }
  } catch (error) {
    file?.abandon();
    throw error;
  } finally {
    await executor.close();
  }
  file?.finish();
  const [{ program }] = job.variants.values();
  const firstFault =
    tally.firstFaultedRun === undefined
      ? undefined
      : await replayFault(scenario, design, job, options, tally.firstFaultedRun);
  return { ...tally.summary(), units: unitsOf(program.outputs), ...(firstFault && { firstFault }) };
}
