import type { Compiled } from '../engine/compile/compile.ts';
import type { Program } from '../engine/compile/program.ts';
import { Batch, RESULT_STATUS, RESULT_TICKS, RESULT_VALUES } from '../engine/run/batch.ts';
import { csvText } from '../engine/run/csv.ts';
import { type Length, type Outcome, outcomeOf } from '../engine/run/outcome.ts';
import { levelIndex } from './design.ts';
import { type Job, variantKey } from './job.ts';

export interface ChunkRequest {
  readonly first: number;
  readonly count: number;
  readonly wantsCsv: boolean;
}

/** The results of consecutive runs. */
export interface Chunk {
  readonly first: number;
  readonly count: number;
  /** Rows as `Batch` gives them, but with an index into `outcomes` for the status. */
  readonly results: Float64Array;
  readonly outcomes: readonly Outcome[];
  readonly csv: string;
  readonly milliseconds: number;
  readonly lanes: number;
}

/** Runs any stretch of a job. Each thread has one. */
export class ChunkRunner {
  private readonly batches = new Map<string, Batch>();

  constructor(
    private readonly job: Job,
    private readonly compiledFor: (key: string, point: number) => Compiled,
    private readonly workers: number,
  ) {}

  run({ first, count, wantsCsv }: ChunkRequest): Chunk {
    const start = performance.now();
    const { job } = this;
    const width = RESULT_VALUES + job.signals.length;
    const results = new Float64Array(count * width);
    const outcomes: Outcome[] = [];
    let lanes = 1;
    for (const [key, runs] of this.byVariant(first, count)) {
      const { program, length } = job.variants.get(key) as { program: Program; length: Length };
      const batch = this.batchFor(key, runs[0]);
      const rows = batch.run(this.casesOf(program, runs), length.ticks);
      const known = new Map<number, number>();
      runs.forEach((run, index) => {
        const [to, status] = [(run - first) * width, rows[index * width + RESULT_STATUS]];
        if (!known.has(status)) known.set(status, outcomes.push(outcomeOf(program, status, length)) - 1);
        for (let column = 0; column < width; column++) results[to + column] = rows[index * width + column];
        results[to + RESULT_STATUS] = known.get(status) as number;
      });
      lanes = Math.max(lanes, batch.lanes);
    }
    const csv = wantsCsv ? this.format(first, count, results, outcomes) : '';
    return { first, count, results, outcomes, csv, lanes, milliseconds: performance.now() - start };
  }

  private byVariant(first: number, count: number): Map<string, number[]> {
    const { seeds, factors, variants } = this.job;
    const groups = new Map<string, number[]>();
    let group: number[] = [];
    for (let run = first; run < first + count; run++) {
      if (run === first || (variants.size > 1 && run % seeds === 0)) {
        const key = variantKey(factors, Math.floor(run / seeds));
        group = groups.get(key) ?? [];
        groups.set(key, group);
      }
      group.push(run);
    }
    return groups;
  }

  private batchFor(key: string, run: number): Batch {
    const { job, batches } = this;
    const share = job.runs / job.variants.size / this.workers;
    if (!batches.has(key))
      batches.set(key, new Batch(this.compiledFor(key, Math.floor(run / job.seeds)), job.backend, share));
    return batches.get(key) as Batch;
  }

  private casesOf({ params }: Program, runs: readonly number[]): Float64Array {
    const { seeds, firstSeed, factors } = this.job;
    const width = 1 + params.length;
    const cases = new Float64Array(runs.length * width);
    runs.forEach((run, index) => {
      const at = index * width;
      cases[at] = firstSeed + (run % seeds);
      for (let param = 0; param < params.length; param++) cases[at + 1 + param] = params[param].value;
      for (const factor of factors) {
        if (factor.param !== undefined)
          cases[at + 1 + factor.param] = factor.levels[levelIndex(factor, Math.floor(run / seeds))];
      }
    });
    return cases;
  }

  private format(first: number, count: number, results: Float64Array, outcomes: readonly Outcome[]): string {
    const { seeds, firstSeed, factors, signals } = this.job;
    const width = RESULT_VALUES + signals.length;
    const reasons = outcomes.map(({ stopped }) => csvText(stopped));
    let [text, varied] = ['', ''];
    for (let run = first, at = 0; run < first + count; run++, at += width) {
      if (run === first || run % seeds === 0) {
        varied = '';
        for (const factor of factors) {
          const level = factor.levels[levelIndex(factor, Math.floor(run / seeds))];
          varied += `,${Number.isNaN(Number(level)) ? csvText(String(level)) : level}`;
        }
      }
      text += `${run},${firstSeed + (run % seeds)}${varied},${results[at + RESULT_TICKS]},${reasons[results[at + RESULT_STATUS]]}`;
      for (let column = RESULT_VALUES; column < width; column++) text += `,${results[at + column]}`;
      text += '\n';
    }
    return text;
  }
}
