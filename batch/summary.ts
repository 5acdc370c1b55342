import { RESULT_STATUS, RESULT_TICKS, RESULT_VALUES } from '../engine/run/batch.ts';
import type { Results } from './chunk.ts';
import { type Group, type Grouping, groupingsOf } from './groups.ts';
import { type Job, pointOf } from './job.ts';
import { randomFrom } from './random.ts';
import { type Moments, percentile, RunningMoments } from './statistics.ts';

/** A quantile is the least value that at least that share of the runs stay within. */
export interface Statistics extends Moments {
  readonly p5: number;
  readonly median: number;
  readonly p95: number;
  readonly p99: number;
}

export interface SweepSummary {
  readonly runs: number;
  readonly failed: number;
  /** In all runs together. */
  readonly ticks: number;
  /** How many runs ended for each reason. */
  readonly stopped: Record<string, number>;
  /** Final values, over the runs that did not fail. Empty if all did. */
  readonly signals: Record<string, Statistics>;
  /** Present when the quantiles come from a random sample, of this many runs. All other figures are of every run. */
  readonly quantileSample?: number;
  /** For each varied name, a group for each of its values. */
  readonly groups: Record<string, Group[]>;
  /** A group for each combination of two or more varied names, where there are at most 256. */
  readonly combinations?: Group[];
  readonly units: Record<string, string>;
  /** What went wrong in the first run that faulted, found by replaying it. */
  readonly firstFault?: { readonly run: number; readonly seed: number; readonly message: string };
  /** Present when the sweep was ended early. Every figure then covers the first `runs` alone. */
  readonly interrupted?: true;
}

/** The final values kept for quantiles, over all signals. */
const MOST_KEPT = 2_000_000;
const LEAST_ROWS_KEPT = 10_000;

/** Gathers rows into a summary, in bounded memory. The result does not depend on how the rows were cut into chunks. */
export class Tally {
  firstFaultedRun?: number;
  runs = 0;
  private ticks = 0;
  private readonly counts: number[];
  private readonly overall: RunningMoments;
  private readonly groupings: ReturnType<typeof groupingsOf>;
  private readonly capacity: number;
  private readonly kept: Float64Array[];
  private readonly random = randomFrom(0);

  constructor(private readonly job: Job) {
    const { signals, outcomes, runs } = job;
    this.counts = outcomes.map(() => 0);
    this.overall = new RunningMoments(signals.length);
    this.groupings = groupingsOf(job);
    this.capacity = Math.min(runs, Math.max(LEAST_ROWS_KEPT, Math.floor(MOST_KEPT / signals.length)));
    this.kept = signals.map(() => new Float64Array(this.capacity));
  }

  add({ first, count, results }: Results): void {
    const { job, kept, overall, capacity } = this;
    const { byName, together } = this.groupings;
    const groupings = together ? [...byName, together] : byName;
    const groups: ReturnType<Grouping['at']>[] = [];
    const width = RESULT_VALUES + kept.length;
    for (let run = first, at = 0, point = -1; run < first + count; run++, at += width) {
      if (point !== pointOf(job, run)) {
        point = pointOf(job, run);
        for (let index = 0; index < groupings.length; index++) groups[index] = groupings[index].at(point);
      }
      const { stopped, failed } = job.outcomes[results[at + RESULT_STATUS]];
      this.counts[results[at + RESULT_STATUS]]++;
      this.ticks += results[at + RESULT_TICKS];
      for (const group of groups) {
        group.runs++;
        if (!failed) group.moments.add(results, at + RESULT_VALUES);
      }
      if (failed) {
        if (stopped === 'fault') this.firstFaultedRun ??= run;
        continue;
      }
      // Reservoir sampling: every run so far has the same chance of being kept.
      const place = overall.count < capacity ? overall.count : Math.floor(this.random() * (overall.count + 1));
      if (place < capacity)
        for (let column = 0; column < kept.length; column++) kept[column][place] = results[at + RESULT_VALUES + column];
      overall.add(results, at + RESULT_VALUES);
    }
    this.runs += count;
  }

  summary(): Omit<SweepSummary, 'units'> {
    const { job, runs, ticks, overall, capacity } = this;
    const statistics = (column: number): Statistics => {
      const { mean, std, min, max } = overall.of(column);
      const values = this.kept[column].subarray(0, overall.count);
      const [median, p5, p95, p99] = [50, 5, 95, 99].map((percent) =>
        min === max ? min : percentile(values, percent),
      );
      return { mean, std, min, p5, median, p95, p99, max };
    };
    const reasons = new Map<string, number>();
    for (const [index, { stopped }] of job.outcomes.entries())
      if (this.counts[index] > 0) reasons.set(stopped, (reasons.get(stopped) ?? 0) + this.counts[index]);
    const { byName, together } = this.groupings;
    return {
      runs,
      failed: runs - overall.count,
      ticks,
      stopped: Object.fromEntries([...reasons].sort(([a, many], [b, more]) => more - many || (a < b ? -1 : 1))),
      signals: Object.fromEntries(
        overall.count > 0 ? job.signals.map((name, column) => [name, statistics(column)]) : [],
      ),
      ...(overall.count > capacity && { quantileSample: capacity }),
      groups: Object.fromEntries(job.factors.map(({ name }, index) => [name, byName[index].list()])),
      ...(together && { combinations: together.list() }),
    };
  }
}
