import { RESULT_STATUS, RESULT_TICKS, RESULT_VALUES } from '../engine/run/batch.ts';
import type { Chunk } from './chunk.ts';

/** A quantile is the least value that at least that share of the runs stay within. */
export interface Statistics {
  readonly mean: number;
  readonly std: number;
  readonly min: number;
  readonly p5: number;
  readonly median: number;
  readonly p95: number;
  readonly p99: number;
  readonly max: number;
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
  readonly units: Record<string, string>;
  /** What went wrong in the first run that faulted, found by replaying it. */
  readonly firstFault?: { readonly run: number; readonly seed: number; readonly message: string };
}

function statistics(values: Float64Array): Statistics {
  const count = values.sort().length;
  const quantile = (percent: number): number => values[Math.max(0, Math.ceil((percent * count) / 100) - 1)];
  const median = quantile(50);
  let [offsets, squares] = [0, 0];
  for (const value of values) offsets += value - median;
  const mean = median + offsets / count;
  for (const value of values) squares += (value - mean) ** 2;
  const std = Math.sqrt(squares / Math.max(1, count - 1));
  return {
    mean,
    std,
    min: values[0],
    p5: quantile(5),
    median,
    p95: quantile(95),
    p99: quantile(99),
    max: values[count - 1],
  };
}

/** Gathers chunks into a summary. */
export class Tally {
  firstFaultedRun?: number;
  private runs = 0;
  private good = 0;
  private ticks = 0;
  private readonly reasons = new Map<string, number>();
  private readonly columns: Float64Array[];

  constructor(
    private readonly signals: readonly string[],
    expectedRuns: number,
  ) {
    this.columns = signals.map(() => new Float64Array(expectedRuns));
  }

  add({ first, count, results, outcomes }: Chunk): void {
    const { columns } = this;
    const width = RESULT_VALUES + columns.length;
    const counts = outcomes.map(() => 0);
    for (let row = 0; row < count; row++) {
      const outcome = results[row * width + RESULT_STATUS];
      counts[outcome]++;
      this.ticks += results[row * width + RESULT_TICKS];
      if (outcomes[outcome].stopped === 'fault') this.firstFaultedRun ??= first + row;
      if (outcomes[outcome].failed) continue;
      for (let column = 0; column < columns.length; column++)
        columns[column][this.good] = results[row * width + RESULT_VALUES + column];
      this.good++;
    }
    this.runs += count;
    for (const [index, { stopped }] of outcomes.entries())
      this.reasons.set(stopped, (this.reasons.get(stopped) ?? 0) + counts[index]);
  }

  summary(): Omit<SweepSummary, 'units'> {
    const { runs, good, ticks } = this;
    const signals =
      good === 0 ? [] : this.signals.map((name, column) => [name, statistics(this.columns[column].subarray(0, good))]);
    const stopped = [...this.reasons].sort(([a, many], [b, more]) => more - many || a.localeCompare(b));
    return {
      runs,
      failed: runs - good,
      ticks,
      stopped: Object.fromEntries(stopped),
      signals: Object.fromEntries(signals),
    };
  }
}
