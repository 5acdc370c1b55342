/** What is known of the steps, seconds or charge that a search takes to reach one cell. */
export interface Distribution {
  readonly mean: number;
  /** At the confidence that was asked for. */
  readonly quantile: number;
  /** Where the true quantile lies with 95% confidence, if this one was simulated. */
  readonly interval?: readonly [low: number, high: number];
  /** Set when the quantile is only known not to be too small. */
  readonly isUpperBound?: boolean;
  /** The share of searches that take at most this much. */
  chanceWithin(amount: number): number;
}

export type Measure = 'steps' | 'seconds' | 'mAh';

/** Gives the distributions for a target cell, by its number. */
export type Solver = (cell: number) => (measure: Measure) => Distribution;

export const certain = (value: number): Distribution => ({
  mean: value,
  quantile: value,
  chanceWithin: (amount) => Number(amount >= value),
});
