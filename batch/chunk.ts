import type { Compiled } from '../engine/compile/compile.ts';
import { FAULTED } from '../engine/compile/program.ts';
import { Batch, type Forecast, RESULT_STATUS, RESULT_TICKS, RESULT_VALUES } from '../engine/run/batch.ts';
import { levelAt } from './design.ts';
import { type Job, type JobVariant, pointOf, variantKey } from './job.ts';
import type { Answer, Work } from './remote.ts';
import { formatRows } from './rows.ts';
import { defaultCase } from './variants.ts';

/** Consecutive runs. */
export interface Stretch {
  readonly first: number;
  readonly count: number;
}

export interface Results extends Stretch {
  /** Rows as `Batch` gives them, but with an index into the job's `outcomes` for the status. */
  readonly results: Float64Array;
}

export interface Chunk extends Results {
  readonly csv?: Uint8Array;
  readonly milliseconds: number;
  /** How many runs a chunk like this needs for its lanes to be seldom idle. */
  readonly efficientCount: number;
}

/** The runs of a stretch that share a variant. */
interface Part extends Work {
  readonly key: number;
  readonly runs: readonly number[];
}

function casesOf(job: Job, { program }: JobVariant, runs: readonly number[]): Float64Array {
  const one = defaultCase(program);
  const cases = new Float64Array(runs.length * one.length);
  for (let index = 0, at = 0, point = -1, firstSeed = 0; index < runs.length; index++) {
    if (point !== pointOf(job, runs[index])) {
      point = pointOf(job, runs[index]);
      firstSeed = levelAt(job.firstSeeds, point);
      for (const factor of job.factors) if (factor.place) one[factor.place] = levelAt(factor, point);
    }
    one[0] = firstSeed + runs[index] - point * job.seeds;
    for (let column = 0; column < one.length; column++) cases[at++] = one[column];
  }
  return cases;
}

export function partsOf(job: Job, { first, count }: Stretch): Part[] {
  const groups = new Map<number, number[]>();
  let group: number[] = [];
  for (let run = first; run < first + count; run++) {
    if (run === first || (job.variants.size > 1 && run % job.seeds === 0)) {
      const key = variantKey(job.factors, pointOf(job, run));
      group = groups.get(key) ?? [];
      groups.set(key, group);
    }
    group.push(run);
  }
  return [...groups].map(([key, runs]) => {
    const variant = job.variants.get(key) as JobVariant;
    return { key, runs, program: variant.program, ticks: variant.ticks, cases: casesOf(job, variant, runs) };
  });
}

/** Lanes idle at the end of a call while its longest runs finish. This keeps that to a few percent. */
const RUNS_A_LANE_AND_UNEVENNESS = 12;

/** Puts the parts' rows back in the order of their runs. */
export function assemble(
  job: Job,
  { first, count }: Stretch,
  parts: readonly Part[],
  answer: Answer,
  wantsCsv: boolean,
): Chunk {
  const width = RESULT_VALUES + job.signals.length;
  const results = parts.length === 1 ? answer.rows[0] : new Float64Array(count * width);
  let [ticks, longest] = [0, 0];
  for (const [part, { key, runs }] of parts.entries()) {
    const [rows, { outcomes }] = [answer.rows[part], job.variants.get(key) as JobVariant];
    for (let index = 0; index < runs.length; index++) {
      const [from, to] = [index * width, (runs[index] - first) * width];
      if (rows !== results) for (let column = 0; column < width; column++) results[to + column] = rows[from + column];
      results[to + RESULT_STATUS] = outcomes[rows[from + RESULT_STATUS] - FAULTED];
      ticks += rows[from + RESULT_TICKS];
      longest = Math.max(longest, rows[from + RESULT_TICKS]);
    }
  }
  const { lanes, milliseconds } = answer;
  const runsALane = 1 + Math.ceil(RUNS_A_LANE_AND_UNEVENNESS * ((longest * count) / ticks - 1));
  const csv = wantsCsv ? formatRows(job, { first, count, results }) : undefined;
  return { first, count, results, csv, milliseconds, efficientCount: lanes > 1 ? lanes * parts.length * runsALane : 1 };
}

/** Runs any stretch of a job. Each thread has one. */
export class ChunkRunner {
  private readonly batches = new Map<number, Batch>();

  constructor(
    private readonly job: Job,
    private readonly compiledFor: (key: number) => Compiled,
    private readonly wantsCsv: boolean,
    /** For each variant. */
    private readonly forecast: Forecast,
  ) {}

  /** Gives nothing if the deadline passed first. */
  run(stretch: Stretch, deadline?: number): Chunk | undefined {
    const parts = partsOf(this.job, stretch);
    const batches = parts.map(({ key }) => this.batchFor(key));
    const start = performance.now();
    const rows = parts.map(({ cases, ticks }, part) => batches[part].run(cases, ticks, deadline));
    if (parts.some(({ runs }, part) => rows[part].length < runs.length * batches[part].resultWidth)) return undefined;
    const lanes = batches.reduce((most, { lanes }) => Math.max(most, lanes), 1);
    const chunk = assemble(this.job, stretch, parts, { rows, lanes, milliseconds: 0 }, this.wantsCsv);
    return { ...chunk, milliseconds: performance.now() - start };
  }

  /** Builds the variant's native library, if the forecast says that it will pay. */
  batchFor(key: number): Batch {
    const { batches } = this;
    if (!batches.has(key)) batches.set(key, new Batch(this.compiledFor(key), this.job.backend, this.forecast));
    return batches.get(key) as Batch;
  }
}
