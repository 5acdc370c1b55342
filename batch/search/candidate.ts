import type { Random } from '../random.ts';

/** A point as a search sees it: a number from 0 to 1 for each variable. */
export type Genes = readonly number[];

export interface Score {
  /** The share of its runs that failed. */
  readonly failed: number;
  /** How far it is from meeting the requirements. */
  readonly violation: number;
  /** One for each aim, signed so that less is better. NaN if a run failed. */
  readonly costs: readonly number[];
}

export interface Candidate extends Score {
  readonly genes: Genes;
}

/** A search yields a generation to be scored, and the best that it has so far, and receives them scored. */
export type Search = Generator<{ genes: Genes[]; survivors?: readonly Candidate[] }, void, Candidate[]>;

export interface SearchSetup {
  /** Where the scenario's own values lie. */
  readonly start: Genes;
  /** For each gene, whether its values have no order. */
  readonly isCategory: readonly boolean[];
  /** For each gene, how many values it stands for. Infinity for a range. */
  readonly counts: readonly number[];
  readonly budget: number;
  readonly population?: number;
  readonly random: Random;
}

export const isFeasible = ({ failed, violation }: Score): boolean => failed === 0 && violation === 0;

export const byFeasibility = (a: Score, b: Score): number => a.failed - b.failed || a.violation - b.violation || 0;

/** Deb's rule: feasible before infeasible, and only then by the first aim. */
export const byMerit = (a: Score, b: Score): number => byFeasibility(a, b) || a.costs[0] - b.costs[0] || 0;

/** Whether `a` is better than `b` by more than this share of its cost or violation. */
export function isClearlyBetter(a: Score, b: Score, share: number): boolean {
  if (a.failed !== b.failed) return a.failed < b.failed;
  const [ours, theirs] = a.violation === b.violation ? [a.costs[0], b.costs[0]] : [a.violation, b.violation];
  return theirs - ours > share * Math.abs(ours);
}
