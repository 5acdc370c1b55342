import { checkSettings } from '../engine/errors.ts';
import { run, type Scenario, type Settings } from '../engine/index.ts';
import { RESULT_STATUS, RESULT_TICKS, RESULT_VALUES } from '../engine/run/batch.ts';
import type { Outcome } from '../engine/run/outcome.ts';
import { unitsOf } from '../engine/run/result.ts';
import { type Values, valuesOf } from '../engine/run/simulation.ts';
import { configure } from '../models/settings.ts';
import type { Results } from './chunk.ts';
import { type DesignOptions, designOf, levelAt } from './design.ts';
import { execute, PLACE_SETTINGS, type PlaceOptions } from './executor.ts';
import { hashOf, scenarioHash } from './hashes.ts';
import { type Job, type JobOptions, type Prepared, pointOf, prepareJob, seedOf, variantKey } from './job.ts';
import { isParam, paramUnit, withUnit } from './range.ts';
import { type Identity, OUT_SETTINGS, type OutOptions, withRowFile } from './resumable.ts';
import { recoverRows } from './rows.ts';
import { type SweepSummary, Tally } from './summary.ts';
import { COMMON_SETTINGS } from './variants.ts';

export interface SweepRow extends Outcome {
  readonly run: number;
  readonly seed: number;
  readonly varied: Settings;
  readonly ticks: number;
  readonly final: Values;
}

/** Consecutive runs, as an array for each column. */
export interface SweepColumns {
  readonly first: number;
  readonly count: number;
  /** A parameter's numbers, or the labels of anything else. */
  readonly varied: Record<string, Float64Array | string[]>;
  readonly failed: Uint8Array;
  readonly ticks: Float64Array;
  readonly signals: Record<string, Float64Array>;
}

export interface SweepOptions extends JobOptions, DesignOptions, PlaceOptions, OutOptions {
  /** Receives every run, in order, those read back from an interrupted sweep too. */
  onRow?: (row: SweepRow) => void;
  /** The same for many runs at a time, which costs far less. */
  onColumns?: (columns: SweepColumns) => void;
  /** Counts the runs that were left to do at the start. */
  onProgress?: (done: number, runs: number) => void;
}

const SWEEP_SETTINGS =
  `vary samples design cases decimal seeds seed ${COMMON_SETTINGS} ${PLACE_SETTINGS} ${OUT_SETTINGS} onRow onColumns onProgress` as const;

function variedAt({ job, shaping }: Prepared, point: number): Settings {
  const shapers = shaping.get(variantKey(job.factors, point)) as Settings;
  return Object.fromEntries(
    job.factors.map((factor) => [factor.name, factor.labels ? shapers[factor.name] : levelAt(factor, point)]),
  );
}

function* rowsOf({ first, count, results }: Results, prepared: Prepared): Generator<SweepRow> {
  const { job } = prepared;
  const [{ program }] = job.variants.values();
  for (let index = 0; index < count; index++) {
    const [run, at] = [first + index, index * (RESULT_VALUES + job.signals.length)];
    yield {
      run,
      seed: seedOf(job, run),
      varied: variedAt(prepared, pointOf(job, run)),
      ticks: results[at + RESULT_TICKS],
      ...job.outcomes[results[at + RESULT_STATUS]],
      final: valuesOf(program.outputs, results, program.stateSize + 1 - at - RESULT_VALUES),
    };
  }
}

function columnsFrom({ first, count, results }: Results, job: Job): SweepColumns {
  const width = RESULT_VALUES + job.signals.length;
  const filled = (numberAt: (index: number) => number): Float64Array =>
    new Float64Array(count).map((_, index) => numberAt(index));
  const column = (place: number): Float64Array => filled((index) => results[index * width + place]);
  const varied = job.factors.map((factor) => {
    const [{ name, labels }, levels] = [factor, filled((index) => levelAt(factor, pointOf(job, first + index)))];
    return [name, labels ? Array.from(levels, (level) => labels[level]) : levels];
  });
  return {
    first,
    count,
    varied: Object.fromEntries(varied),
    failed: new Uint8Array(filled((index) => Number(job.outcomes[results[index * width + RESULT_STATUS]].failed))),
    ticks: column(RESULT_TICKS),
    signals: Object.fromEntries(job.signals.map((name, index) => [name, column(RESULT_VALUES + index)])),
  };
}

async function replayFault(
  scenario: Scenario,
  prepared: Prepared,
  { ticks, duration, set }: SweepOptions,
  index: number,
): Promise<SweepSummary['firstFault']> {
  const seed = seedOf(prepared.job, index);
  const varied = Object.entries(variedAt(prepared, pointOf(prepared.job, index))).map(([name, value]) => [
    name,
    isParam(scenario, name) ? withUnit(value as number, paramUnit(scenario, name)) : value,
  ]);
  const variant = configure(scenario, { ...set, ...Object.fromEntries(varied) });
  const { message = 'It did not fault again, so one of its JavaScript blocks is not repeatable.' } = await run(
    variant,
    { ticks, duration, seed },
  );
  return { run: index, seed, message };
}

const identityOf = (scenario: Scenario, { job, compiled }: Prepared, set?: Settings): Identity => ({
  'the scenario or its settings': scenarioHash(scenario, [...compiled.values()], set),
  'the varied values': hashOf(
    job.factors.flatMap(({ name, stride, labels, levels }) => [name, stride, labels, levels]),
  ),
  'the seeds': hashOf([job.seeds, job.firstSeeds.stride, job.firstSeeds.levels]),
  'the length of a run': hashOf([...job.variants.values()].map(({ ticks }) => ticks)),
});

/**
 * Runs a scenario at every point of a design, with each seed. The rows do not depend on the workers or the back end,
 * and each is what `run` gives for its seed and values.
 *
 * @example
 * await sweep(search, { vary: { speed: linspace(0.1, 0.2, 64) }, seeds: 1000, out: 'speeds.csv' });
 */
export async function sweep(scenario: Scenario, options: SweepOptions = {}): Promise<SweepSummary> {
  checkSettings('sweep', options, SWEEP_SETTINGS);
  const prepared = prepareJob(scenario, designOf(scenario, options), options);
  const { job } = prepared;
  const columns = ['run', 'seed', ...job.factors.map(({ name }) => name), 'ticks', 'stopped', ...job.signals];
  const tally = new Tally(job);
  const take = (results: Results): void => {
    tally.add(results);
    options.onColumns?.(columnsFrom(results, job));
    if (options.onRow) for (const row of rowsOf(results, prepared)) options.onRow(row);
  };
  await withRowFile(
    options,
    columns,
    () => identityOf(scenario, prepared, options.set),
    async (file) => {
      if (file) for (const results of recoverRows(job, file)) take(results);
      const resumed = tally.runs;
      if (resumed > 0) options.onNotice?.(`Resuming ${options.out}: ${resumed} of ${job.runs} runs were already done.`);
      for await (const chunk of execute(scenario, prepared, resumed, { ...options, wantsCsv: file !== undefined })) {
        if (chunk.csv) file?.append(chunk.csv);
        take(chunk);
        options.onProgress?.(tally.runs - resumed, job.runs - resumed);
        if (options.signal?.aborted) break;
      }
    },
  );
  const interrupted = options.signal?.aborted;
  const [{ program }] = job.variants.values();
  const { firstFaultedRun } = tally;
  const firstFault =
    firstFaultedRun === undefined ? undefined : await replayFault(scenario, prepared, options, firstFaultedRun);
  return {
    ...tally.summary(),
    units: unitsOf(program.outputs),
    ...(firstFault && { firstFault }),
    ...(interrupted && { interrupted }),
  };
}
