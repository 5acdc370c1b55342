import { type GridMap, indexOf } from '../../blocks/robot/grid-map.ts';
import type { WalkRule } from '../../blocks/robot/walks.ts';
import { InputError } from '../../engine/errors.ts';
import { type Chain, chainOf, type MoveCosts, periodOf } from './chain.ts';
import { lessAllowance, type Tariff, type Tariffs, withAllowance } from './costs.ts';
import { certain, type Distribution, type Solver } from './distribution.ts';
import { Factors } from './factors.ts';
import { type Decay, reduce } from './reduced.ts';
import { type Outcomes, stepThrough } from './stepping.ts';

/** Up to about this many steps a distribution is lumpy, and is followed step by step. */
const SHORT = 48;
/** In moves. A walk ends on every other step, and a smooth curve through those ends runs up to this far ahead. */
const ROUND_UP = 1.5;
const EACH_STEP: MoveCosts = [1, 1, 1];
const clamp = (chance: number): number => Math.min(1, Math.max(0, chance));

interface Problem {
  readonly chain: Chain;
  readonly target: number;
  readonly confidence: number;
  readonly solve: (b: Float64Array) => void;
  readonly space: Float64Array[];
  /** The share of `stepThrough`'s work that this target may take where there is another way. */
  readonly effort: number;
}

/** Below `short` steps a walk is stepped through. Above, a smooth curve can be `early` by so many, if it loops in step. */
function lumpsOf({ chain, target }: Problem): { short: number; early: number } {
  const period = periodOf(chain, target);
  return { short: (SHORT * period) / 2, early: period - 2 };
}

/** Steps through the chain when it is asked, and again only when it is asked for more. */
function stepper({ chain, target, effort }: Problem, costs: MoveCosts): (amount: number) => number | undefined {
  let known: { reach: number; outcomes?: Outcomes } = { reach: -Infinity };
  return (amount) => {
    if (amount > known.reach)
      known = { reach: amount, outcomes: stepThrough(chain, target, costs, { reach: amount, effort }) };
    return known.outcomes?.chanceWithin(amount);
  };
}

function tooRegular(): never {
  throw new InputError(
    'This walk is too long to follow step by step, and too regular to solve in another way. Ask for a simulation with --runs.',
  );
}

/** A target is reached only on even steps or only on odd ones, so the steps are counted in pairs. */
function inPairs({ chain, target, confidence, solve, space }: Problem) {
  const odd = 1 - chain.even[chain.arrivalsAt(target)[0]];
  const accuracy = { risk: 1 - confidence, tolerance: (pairs: number) => Math.max(1e-3, 1e-7 * pairs), probes: [] };
  return { odd, ...reduce(chain, solve, { weights: chain.chance, only: chain.even }, accuracy, space) };
}

const withinPairs = (decay: Decay, odd: number) => (steps: number) => 1 - decay.at(Math.floor((steps + odd) / 2));

/** For mixing many small maps: gives, for a target, its chance by steps, in a function that holds little memory. */
export function stepChances(chain: Chain): (target: number) => (steps: number) => number {
  const [factors, space] = [new Factors(chain), []];
  return (target) => {
    const problem = {
      chain,
      target,
      confidence: 0.9,
      solve: factors.stoppingAt(chain.arrivalsAt(target)),
      space,
      effort: 1,
    };
    const { decay, odd } = inPairs(problem);
    if (decay && chain.size > SHORT) return withinPairs(decay, odd);
    const stepped = stepper(problem, EACH_STEP);
    return (steps) => stepped(steps) ?? tooRegular();
  };
}

function stepsOf(problem: Problem): Distribution {
  const { chain, target, confidence, effort } = problem;
  const { mean, decay, odd } = inPairs(problem);
  const { short, early } = lumpsOf(problem);
  const long = decay ? 2 * Math.ceil(decay.fallsTo(1 - confidence)) - odd + early : 0;
  const isWorthFollowing = long <= short || (early > 0 && effort === 1);
  const followed = isWorthFollowing ? stepThrough(chain, target, EACH_STEP, { confidence }) : undefined;
  const stepped = stepper({ ...problem, effort: 1 }, EACH_STEP);
  return {
    mean: 2 * mean - odd,
    quantile: followed?.quantile(confidence) ?? (long || tooRegular()),
    chanceWithin: (steps) =>
      clamp(decay && steps > short ? withinPairs(decay, odd)(steps - early) : (stepped(steps) ?? tooRegular())),
  };
}

/** The pricing below blurs a count of n by at most ½√n. Here that must lower it by less than it is rounded up. */
function isSmoothAt(decay: Decay, count: number, negligible: number): boolean {
  const blur = Math.sqrt(count) / 2;
  const [before, here, after] = [count - blur, count, count + blur].map((at) => decay.at(at));
  const [error, slope] = [(before + after) / 2 - here, (before - after) / (2 * blur)];
  return Math.abs(error) < negligible || (error > -slope / 2 && error < 3 * slope);
}

/**
 * A long walk is priced in units of the dearest move: each move adds one unit with the chance that keeps its mean
 * cost. That leaves a Markov chain whose count is a little more spread than the real cost, by about one unit at the
 * quantile. A short or regular walk, where that would show, is stepped through.
 */
function costOf(problem: Problem, costs: MoveCosts, weights: Float64Array, probe: number | undefined): Distribution {
  const { chain, target, confidence, solve, space, effort } = problem;
  const { short, early } = lumpsOf(problem);
  const [unit, roundUp] = [Math.max(...costs), ROUND_UP + early];
  const probes = probe === undefined || probe <= short * unit ? [] : [probe / unit - roundUp];
  const accuracy = { risk: 1 - confidence, tolerance: (units: number) => Math.max(0.05, 1e-5 * units), probes };
  const { mean, decay, holdsAtProbes } = reduce(chain, solve, { weights }, accuracy, space);
  const units = decay ? decay.fallsTo(1 - confidence) + roundUp : 0;
  const stepped = stepper(problem, costs);
  let steps: Distribution | undefined;
  const bound = (): Distribution => {
    steps ??= stepsOf(problem);
    return steps;
  };
  const isSmooth = decay && units > short && isSmoothAt(decay, units - roundUp, (1 - confidence) / 1000);
  // Just above `short`, rounding up would still cover a point more than was asked for.
  const isLong = isSmooth && units > 2 * short;
  const followed = isLong ? undefined : stepThrough(chain, target, costs, { confidence, effort })?.quantile(confidence);
  const quantile = followed ?? (isSmooth ? units * unit : undefined);
  return {
    mean: mean * unit,
    quantile: quantile ?? bound().quantile * unit,
    isUpperBound: quantile === undefined,
    chanceWithin(amount) {
      const count = amount / unit - roundUp;
      const isTrusted = amount > (followed ? 2 : 1) * short * unit && (holdsAtProbes || amount >= units * unit);
      if (decay && isTrusted && isSmoothAt(decay, count, 1e-4)) return clamp(1 - decay.at(count));
      if (quantile === undefined) return bound().chanceWithin(amount / unit);
      return clamp(stepped(amount) ?? (decay ? 1 - decay.at(count) : bound().chanceWithin(amount / unit)));
    },
  };
}

/** Solves a walk's Markov chain. `charge` is a number of mAh whose chance will be wanted, for so many `targets`. */
export function exactSolver(
  map: GridMap,
  cells: readonly number[],
  rule: WalkRule,
  {
    tariffs,
    confidence,
    charge,
    targets = 1,
  }: { tariffs: Tariffs; confidence: number; charge?: number; targets?: number },
): Solver {
  const chain = chainOf(map, cells, rule);
  const [factors, space] = [new Factors(chain), []];
  const weigh = ({ moves }: Tariff): Float64Array =>
    chain.chance.map((chance, move) => (chance * moves[chain.quarters[move]]) / Math.max(...moves));
  const weights: Partial<Record<keyof Tariffs, Float64Array>> = {};
  // Only the latest target's responses are kept: those of a whole heat map would fill the memory.
  let latest: { target: number; solve: Problem['solve'] } | undefined;

  return (target) => (measure) => {
    if (target === indexOf(map, map.start)) return certain(0);
    const solve = (b: Float64Array): void => {
      if (latest?.target !== target) latest = { target, solve: factors.stoppingAt(chain.arrivalsAt(target)) };
      latest.solve(b);
    };
    const problem = { chain, target, confidence, solve, space, effort: Math.min(1, 8 / targets) };
    if (measure === 'steps') return stepsOf(problem);
    const tariff = tariffs[measure];
    if (Math.max(...tariff.moves) === 0) return certain(0);
    weights[measure] ??= weigh(tariff);
    const probe = measure === 'mAh' && charge !== undefined ? lessAllowance(tariff, charge) : undefined;
    const cost = costOf(problem, tariff.moves, weights[measure], probe);
    return {
      ...cost,
      quantile: withAllowance(tariff, cost.quantile),
      chanceWithin: (amount) => cost.chanceWithin(lessAllowance(tariff, amount)),
    };
  };
}
