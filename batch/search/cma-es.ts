import { normal, type Random } from '../random.ts';
import {
  byMerit,
  type Candidate,
  type Genes,
  isClearlyBetter,
  isFeasible,
  type Search,
  type SearchSetup,
} from './candidate.ts';
import { leastOfQuadratic, termCount } from './quadratic.ts';
import { divideByLower, factor } from './triangular.ts';

/*
 * The (μ/μw, λ) CMA-ES with Hansen's default weights and rates. It samples through a Cholesky factor of the
 * covariance, which needs no eigenvectors, and restarts with twice the population (IPOP). With few variables, one
 * draw of each generation is the least point of a quadratic through the better recent ones (Hansen's injection).
 */

const FIRST_STEP = 0.25;
/** A descent has converged when its steps are this share of the range, or its costs agree to this share. */
const [STEP_TOLERANCE, COST_TOLERANCE] = [1e-9, 1e-11];
const [MOST_RESTARTS, MOST_FRUITLESS] = [9, 5];
const MARGIN = 0.05;
/** A fit's cost grows as the sixth power of the variables. */
const [MOST_FITTED_VARIABLES, TRIALS_A_TERM] = [6, 1.5];

/** Folds the whole line into [0, 1], with parabolas at the ends, so that an optimum on a bound is a smooth one. */
function intoBounds(free: number): number {
  const period = 2 * (1 + 2 * MARGIN);
  const phase = (((free + MARGIN) % period) + period) % period;
  const along = Math.min(phase, period - phase);
  const near = Math.min(along, period / 2 - along);
  if (near >= 2 * MARGIN) return along - MARGIN;
  const gap = near ** 2 / (4 * MARGIN);
  // An optimum on a bound is reported as the bound itself.
  const snapped = gap < STEP_TOLERANCE ? 0 : gap;
  return along < period / 4 ? snapped : 1 - snapped;
}

const squares = (numbers: Iterable<number>): number => [...numbers].reduce((sum, x) => sum + x * x, 0);

/** A point as a standard normal vector, as that with the covariance applied, and as a place on the unfolded line. */
interface Draw {
  readonly round: number[];
  readonly shaped: number[];
  readonly free: number[];
}

interface Trial {
  readonly free: readonly number[];
  readonly cost: number;
}

/** The normal distribution that a descent samples from. */
class Distribution {
  private step = FIRST_STEP;
  private generation = 0;
  private readonly covariance: Float64Array[];
  private readonly lower: Float64Array[];
  private readonly stepPath: Float64Array;
  private readonly shapePath: Float64Array;
  private readonly weights: number[];

  constructor(
    private readonly mean: number[],
    population: number,
  ) {
    const identity = (): Float64Array[] =>
      mean.map((_, row) => Float64Array.from(mean, (_, column) => Number(row === column)));
    [this.covariance, this.lower] = [identity(), identity()];
    [this.stepPath, this.shapePath] = [new Float64Array(mean.length), new Float64Array(mean.length)];
    const raw = Array.from({ length: population >> 1 }, (_, rank) => Math.log((population + 1) / 2 / (rank + 1)));
    const total = raw.reduce((sum, weight) => sum + weight);
    this.weights = raw.map((weight) => weight / total);
  }

  draw(random: Random): Draw {
    return this.drawAt(this.mean.map(() => normal(random)));
  }

  /** Where a quadratic through these trials is least, though no further out than a draw is likely to lie. */
  guess(trials: readonly Trial[]): Draw | undefined {
    const { mean, step, lower } = this;
    const rounds = trials.map(({ free }) => {
      const round = new Float64Array(free.length);
      for (let index = 0; index < free.length; index++) round[index] = (free[index] - mean[index]) / step;
      divideByLower(lower, round);
      return round;
    });
    const least = leastOfQuadratic(
      rounds,
      trials.map(({ cost }) => cost),
    );
    if (!least) return undefined;
    const n = mean.length;
    const share = Math.min(1, (Math.sqrt(n) + (2 * n) / (n + 2)) / Math.sqrt(squares(least)));
    return this.drawAt(Array.from(least, (offset) => share * offset));
  }

  private drawAt(round: number[]): Draw {
    const shaped = this.lower.map((row, last) => {
      let sum = 0;
      for (let column = 0; column <= last; column++) sum += row[column] * round[column];
      return sum;
    });
    return { round, shaped, free: shaped.map((offset, index) => this.mean[index] + this.step * offset) };
  }

  /** Moves towards the best draws. Returns false once it has shrunk to a point. */
  learn(ranked: readonly Draw[]): boolean {
    const { mean, covariance, stepPath, shapePath, weights } = this;
    const [n, mass] = [mean.length, 1 / squares(weights)];
    const stepRate = (mass + 2) / (n + mass + 5);
    const damping = 1 + 2 * Math.max(0, Math.sqrt((mass - 1) / (n + 1)) - 1) + stepRate;
    const shapeRate = (4 + mass / n) / (n + 4 + (2 * mass) / n);
    const rankOne = 2 / ((n + 1.3) ** 2 + mass);
    const rankMany = Math.min(1 - rankOne, (2 * (mass - 1.75 + 1 / mass)) / ((n + 2) ** 2 + mass));
    const average = (part: 'round' | 'shaped', index: number): number =>
      weights.reduce((sum, weight, rank) => sum + weight * ranked[rank][part][index], 0);
    const gainFor = (rate: number): number => Math.sqrt(rate * (2 - rate) * mass);

    for (let index = 0; index < n; index++)
      stepPath[index] = (1 - stepRate) * stepPath[index] + gainFor(stepRate) * average('round', index);
    const pathRatio = Math.sqrt(squares(stepPath) / n) / (1 - 1 / (4 * n) + 1 / (21 * n * n));
    const isSteady = pathRatio / Math.sqrt(1 - (1 - stepRate) ** (2 * ++this.generation)) < 1.4 + 2 / (n + 1);
    for (let index = 0; index < n; index++) {
      const move = average('shaped', index);
      mean[index] += this.step * move;
      shapePath[index] = (1 - shapeRate) * shapePath[index] + (isSteady ? gainFor(shapeRate) * move : 0);
    }
    const kept = 1 - rankOne - rankMany + (isSteady ? 0 : rankOne * shapeRate * (2 - shapeRate));
    let widest = 0;
    for (let row = 0; row < n; row++) {
      const entries = covariance[row];
      for (let column = 0; column <= row; column++)
        entries[column] = kept * entries[column] + rankOne * shapePath[row] * shapePath[column];
      for (let rank = 0; rank < weights.length; rank++) {
        const { shaped } = ranked[rank];
        for (let column = 0; column <= row; column++)
          entries[column] += rankMany * weights[rank] * shaped[row] * shaped[column];
      }
      widest = Math.max(widest, Math.sqrt(entries[row]));
    }
    // Steps longer than the range would only wrap round.
    this.step = Math.min(1 / widest, this.step * Math.exp((stepRate / damping) * (pathRatio - 1)));
    return this.step * widest > STEP_TOLERANCE && factor(covariance, this.lower);
  }
}

/** One descent. Returns its best, and how widely the costs of its first feasible generation were spread. */
function* descend(
  start: Genes,
  population: number,
  random: Random,
): Generator<{ genes: Genes[] }, { best: Candidate; spread: number }, Candidate[]> {
  const distribution = new Distribution([...start], population);
  const patience = 20 + (100 * start.length ** 1.5) / population;
  const fitted = start.length <= MOST_FITTED_VARIABLES ? Math.ceil(TRIALS_A_TERM * termCount(start.length)) : 0;
  let trials: Trial[] = [];
  let best: Candidate | undefined;
  for (let [spread, stalled, flat] = [0, 0, 0]; ; ) {
    const draws = Array.from({ length: population }, () => distribution.draw(random));
    if (fitted > 0 && trials.length === fitted) draws[0] = distribution.guess(trials) ?? draws[0];
    const scored = yield { genes: draws.map(({ free }) => free.map(intoBounds)) };
    const order = [...scored.keys()].sort((a, b) => byMerit(scored[a], scored[b]));
    const better = order.slice(0, population >> 1).filter((index) => isFeasible(scored[index]));
    trials = [...better.map((index) => ({ free: draws[index].free, cost: scored[index].costs[0] })), ...trials].slice(
      0,
      fitted,
    );
    const [top, middle] = [scored[order[0]], scored[order[population >> 1]]];
    if (isFeasible(middle)) spread ||= middle.costs[0] - top.costs[0];
    stalled = !best || isClearlyBetter(top, best, COST_TOLERANCE) ? 0 : stalled + 1;
    flat = isClearlyBetter(top, middle, COST_TOLERANCE) ? 0 : flat + 1;
    if (!best || byMerit(top, best) < 0) best = top;
    if (!distribution.learn(order.map((index) => draws[index])) || stalled > patience || flat > 4)
      return { best, spread };
  }
}

/** Restarts until the best cost has been found three times in one place, or five times anywhere, or nothing better comes. */
export function* cmaEs({ start, population, random }: SearchSetup): Search {
  const first = population ?? Math.max(8, 4 + Math.floor(3 * Math.log(start.length)));
  let champion: Candidate | undefined;
  for (
    let [restart, confirmed, fruitless] = [0, 0, 0];
    restart <= MOST_RESTARTS && confirmed < 2 && fruitless < MOST_FRUITLESS;
    restart++
  ) {
    const { best, spread } = yield* descend(restart === 0 ? start : start.map(random), first << restart, random);
    if (!isFeasible(best)) continue;
    const gain = champion ? champion.costs[0] - best.costs[0] : Infinity;
    const isWithin = (share: number) =>
      champion?.genes.every((gene, index) => Math.abs(gene - best.genes[index]) < share);
    // At the tip of a cone, such as an RMS error of 0, two descents agree in place but never in cost.
    const isSame =
      isWithin(100 * STEP_TOLERANCE) ||
      Math.abs(gain) <= 1e-4 * Math.min(Math.abs(best.costs[0]), spread) + 1e-12 * spread;
    if (gain > 0 && !isSame) [confirmed, fruitless] = [0, 0];
    else fruitless++;
    if (isSame) confirmed += isWithin(0.01) ? 1 : 0.5;
    if (gain > 0) champion = best;
  }
}
