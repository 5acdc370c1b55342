import { type GridMap, indexOf } from '../../blocks/robot/grid-map.ts';
import type { WalkRule } from '../../blocks/robot/walks.ts';
import { InputError } from '../../engine/errors.ts';
import { type Chain, chainOf, type MoveCosts } from './chain.ts';
import { lessAllowance, type Tariff, type Tariffs, withAllowance } from './costs.ts';
import { certain, type Distribution, type Solver } from './distribution.ts';
import { Factors } from './factors.ts';
import { reduce } from './reduced.ts';
import { type Outcomes, stepThrough } from './stepping.ts';

/** Up to about this many steps a distribution is lumpy, and is followed step by step. */
const SHORT = 48;
const EACH_STEP: MoveCosts = [1, 1, 1];
const clamp = (chance: number): number => Math.min(1, Math.max(0, chance));

interface Problem {
  readonly chain: Chain;
  readonly target: number;
  readonly confidence: number;
  readonly solve: (b: Float64Array) => void;
  readonly space: Float64Array[];
}

/** Steps through the chain when it is asked, and again only when it is asked for more. */
function stepper({ chain, target }: Problem, costs: MoveCosts): (amount: number) => number | undefined {
  let known: { reach: number; outcomes?: Outcomes } = { reach: -Infinity };
  return (amount) => {
    if (amount > known.reach) known = { reach: amount, outcomes: stepThrough(chain, target, costs, { reach: amount }) };
    return known.outcomes?.chanceWithin(amount);
  };
}

function tooIrregular(): never {
  throw new InputError(
    'This walk is too long to follow step by step, and too regular to solve in another way. Ask for a simulation with --runs.',
  );
}

/** A target is reached only on even steps or only on odd ones, so the steps are counted in pairs. */
function stepsOf(problem: Problem): Distribution {
  const { chain, target, confidence, solve, space } = problem;
  const odd = 1 - chain.even[chain.arrivalsAt(target)[0]];
  const pairsIn = (steps: number): number => Math.floor((steps + odd) / 2);
  const { mean, decay } = reduce(
    chain,
    solve,
    { weights: chain.chance, only: chain.even },
    {
      risk: 1 - confidence,
      tolerance: (pairs) => Math.max(1e-3, 1e-7 * pairs),
      probes: [],
    },
    space,
  );
  const long = decay ? 2 * Math.ceil(decay.fallsTo(1 - confidence)) - odd : 0;
  const stepped = stepper(problem, EACH_STEP);
  return {
    mean: 2 * mean - odd,
    quantile:
      long > SHORT
        ? long
        : (stepThrough(chain, target, EACH_STEP, { confidence }) ?? tooIrregular()).quantile(confidence),
    chanceWithin: (steps) =>
      clamp(decay && steps > SHORT ? 1 - decay.at(pairsIn(steps)) : (stepped(steps) ?? tooIrregular())),
  };
}

/**
 * A long walk is priced in units of the dearest move: each move adds one unit with the chance that keeps its mean
 * cost. That leaves a Markov chain whose count is a little more spread than the real cost, by about one unit at the
 * quantile. A short or regular walk, where that would show, is stepped through.
 */
function costOf(problem: Problem, costs: MoveCosts, weights: Float64Array, probe: number | undefined): Distribution {
  const { chain, target, confidence, solve, space } = problem;
  const unit = Math.max(...costs);
  const probes = probe === undefined || probe <= SHORT * unit ? [] : [probe / unit - 1];
  const accuracy = { risk: 1 - confidence, tolerance: (units: number) => Math.max(0.05, 1e-5 * units), probes };
  const { mean, decay } = reduce(chain, solve, { weights }, accuracy, space);
  const units = decay ? decay.fallsTo(1 - confidence) + 1 : 0;
  // The spread that the pricing adds is about 0.5 √mean, which must be small beside the walk's own.
  const isSmooth = decay && decay.fallsTo(0.1) - decay.fallsTo(0.9) > 6 * Math.sqrt(mean);
  const stepped = stepper(problem, costs);
  let steps: Distribution | undefined;
  const bound = (): Distribution => {
    steps ??= stepsOf(problem);
    return steps;
  };
  const isLong = isSmooth && units > SHORT;
  const quantile = isLong ? units * unit : stepThrough(chain, target, costs, { confidence })?.quantile(confidence);
  return {
    mean: mean * unit,
    quantile: quantile ?? bound().quantile * unit,
    isUpperBound: quantile === undefined,
    chanceWithin(amount) {
      if (isSmooth && amount > SHORT * unit) return clamp(1 - decay.at(amount / unit - 1));
      return clamp((quantile === undefined ? undefined : stepped(amount)) ?? bound().chanceWithin(amount / unit));
    },
  };
}

/** Solves a walk's Markov chain. `charge` is a number of mAh whose chance will be wanted. */
export function exactSolver(
  map: GridMap,
  cells: readonly number[],
  rule: WalkRule,
  { tariffs, confidence, charge }: { tariffs: Tariffs; confidence: number; charge?: number },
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
    const problem = { chain, target, confidence, solve, space };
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
