import { tidy } from '../engine/tidy.ts';

export interface Moments {
  readonly mean: number;
  readonly std: number;
  readonly min: number;
  readonly max: number;
}

/** Running moments of several columns, by Welford's update. */
export class RunningMoments {
  count = 0;
  /** Mean, sum of squared deviations, least and greatest, for each column. */
  private readonly sums: Float64Array;

  constructor(columns: number) {
    this.sums = Float64Array.from({ length: 4 * columns }, (_, index) => [0, 0, Infinity, -Infinity][index % 4]);
  }

  add(rows: Float64Array, from: number): void {
    const { sums } = this;
    const weight = 1 / ++this.count;
    for (let at = 0, column = from; at < sums.length; at += 4, column++) {
      const value = rows[column];
      const deviation = value - sums[at];
      sums[at] += deviation * weight;
      sums[at + 1] += deviation * (value - sums[at]);
      if (value < sums[at + 2]) sums[at + 2] = value;
      if (value > sums[at + 3]) sums[at + 3] = value;
    }
  }

  of(column: number): Moments {
    const [mean, squares, min, max] = this.sums.subarray(4 * column);
    return { mean, std: Math.sqrt(squares / Math.max(1, this.count - 1)), min, max };
  }
}

/** The least value that at least `percent` of the values stay within, by Hoare's selection. It reorders them. */
export function percentile(values: Float64Array, percent: number): number {
  const rank = Math.max(0, Math.ceil(tidy((percent * values.length) / 100)) - 1);
  for (let low = 0, high = values.length - 1; low < high; ) {
    // An irrational step keeps a sweep's regular patterns from always giving a poor pivot.
    const pivot = values[low + Math.floor((high - low) * (((low + high) * Math.SQRT2) % 1))];
    let [left, right] = [low, high];
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const moved = values[left];
      values[left++] = values[right];
      values[right--] = moved;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
  return values[rank];
}
