import { checkSettings, choose, InputError, wholeNumber } from '../engine/errors.ts';
import type { Quantity, Scenario } from '../engine/index.ts';
import { LAST_SEED } from '../engine/run/simulation.ts';
import { inHeldUnit } from '../engine/settings.ts';
import { PLACE_SETTINGS, type PlaceOptions } from './executor.ts';
import { hashOf } from './hashes.ts';
import { randomFrom } from './random.ts';
import { isParam, paramUnit } from './range.ts';
import { type Identity, OUT_SETTINGS, type OutOptions, withRowFile } from './resumable.ts';
import { byMerit, type Candidate, type Genes, isFeasible, type Score, type Search } from './search/candidate.ts';
import { cmaEs } from './search/cma-es.ts';
import { genetic, nsga2 } from './search/genetic.ts';
import { Journal, journalColumns } from './search/journal.ts';
import { commonFront, compromise } from './search/pareto.ts';
import { type Aim, Problem, type ProblemOptions } from './search/problem.ts';
import { Scorer } from './search/scorer.ts';
import { COMMON_SETTINGS } from './variants.ts';

const METHODS = { 'cma-es': cmaEs, ga: genetic, nsga2 };
export type Method = keyof typeof METHODS;

export interface OptimizeOptions extends ProblemOptions, PlaceOptions, OutOptions {
  /** By default `nsga2` for several aims, `ga` where any name has a list or a count, and otherwise `cma-es`. */
  method?: Method;
  /** Seeds the search, and is the first seed of the runs. Default 0. */
  seed?: number;
  /** Every candidate runs with the same seeds, this many. By default 32 if the diagram draws random numbers, else 1. */
  seeds?: number;
  /** The search ends with the generation that reaches this many candidates, if it has not converged before. */
  evaluations?: number;
  population?: number;
  /** With one aim: a value that is good enough to stop at. A bare number is in the aim's unit. */
  target?: Quantity;
  /** Counts candidates against the budget. */
  onProgress?: (done: number, budget: number) => void;
}

const OPTIMIZE_SETTINGS =
  `minimize maximize over require method evaluations population target seeds seed ${COMMON_SETTINGS} ${PLACE_SETTINGS} ${OUT_SETTINGS} onProgress` as const;

/** The best value of each aim so far, after one generation. Null until a candidate has been feasible. */
export interface Generation {
  readonly generation: number;
  readonly evaluations: number;
  readonly values: readonly (number | null)[];
}

/** A candidate run again, on seeds that the search never saw. */
export interface Check {
  readonly firstSeed: number;
  readonly seeds: number;
  /** One for each aim. Empty if a run failed. */
  readonly values: readonly number[];
  readonly failed: number;
  /** How many runs failed for each reason. */
  readonly stopped: Record<string, number>;
  /** Whether no run failed and every requirement held. */
  readonly feasible: boolean;
}

/** The ways in which a search ends, and their words. */
export const ENDINGS = {
  converged: 'converged',
  target: 'reached its target',
  budget: 'spent its budget',
  interrupted: 'was interrupted',
};

export interface OptimizeResult {
  /** The winner, or null if no candidate was feasible. With several aims, the front's most even compromise. */
  readonly best: Record<string, number | string> | null;
  /** The winner's first aim, on the search's own seeds. */
  readonly value: number | null;
  /** The same for each aim. */
  readonly values: readonly number[];
  /** Those of the check too. */
  readonly runs: number;
  readonly evaluations: number;
  readonly seeds: number;
  readonly method: Method;
  readonly ended: keyof typeof ENDINGS;
  readonly aims: readonly Aim[];
  /** Of the varied parameters that have one. */
  readonly units: Record<string, string>;
  /** Of the winner, or else of the candidate that came nearest to being feasible. */
  readonly check: Check;
  /** With several aims: the candidates that no other beats in all, in order of the first aim. */
  readonly front: readonly { varied: Record<string, number | string>; values: readonly number[] }[];
  readonly history: readonly Generation[];
}

interface Plan {
  readonly method: Method;
  readonly seed: number;
  readonly seeds: number;
  readonly budget: number;
  readonly population?: number;
  readonly target?: number;
}

const NOISY_SEEDS = 32;
/** The reported front is drawn from this many of the last generations. */
const FRONT_GENERATIONS = 20;
const CHECK_SEEDS_FOR_EACH = 4;

function planOf({ aims, variables, isNoisy }: Problem, options: OptimizeOptions): Plan {
  const {
    method = aims.length > 1 ? 'nsga2' : variables.some(({ levels }) => levels) ? 'ga' : 'cma-es',
    target,
    population,
  } = options;
  choose('method', method, METHODS);
  if (aims.length > 1 !== (method === 'nsga2'))
    throw new InputError(
      aims.length > 1 ? `${method} takes one aim. Use nsga2 for several.` : 'nsga2 needs two aims or more.',
    );
  const category = variables.find(({ isCategory }) => isCategory);
  if (method === 'cma-es' && category)
    throw new InputError(`cma-es needs numbers, and "${category.name}" is a choice from a list. Use ga.`);
  if (target !== undefined && aims.length > 1)
    throw new InputError('A target needs a single aim. Use a requirement for the others.');
  if (population !== undefined) wholeNumber('The population', population, 4, 10_000);
  const seeds = wholeNumber('The number of seeds', options.seeds ?? (isNoisy ? NOISY_SEEDS : 1), 1, 1_000_000);
  const seed = wholeNumber('The seed', options.seed ?? 0, 0, LAST_SEED - (1 + CHECK_SEEDS_FOR_EACH) * seeds + 1);
  const usual = Math.min(5000 * variables.length ** 2, method === 'nsga2' ? 48_000 : 500_000);
  return {
    method,
    seed,
    seeds,
    budget: wholeNumber('The number of evaluations', options.evaluations ?? usual, 1),
    population,
    target: target === undefined ? undefined : inHeldUnit(target, aims[0].unit, 'The target'),
  };
}

const pointOf = ({ variables }: Problem, genes: Genes): number[] =>
  variables.map(({ settingAt }, index) => settingAt(genes[index]));
const valuesOf = ({ aims }: Problem, { costs }: Score): number[] => aims.map(({ sign }, aim) => sign * costs[aim] + 0);

async function pursue(problem: Problem, plan: Plan, journal: Journal, options: OptimizeOptions) {
  const { out, signal, onNotice, onProgress } = options;
  const { aims, variables } = problem;
  const search: Search = METHODS[plan.method]({
    start: variables.map(({ start }) => start),
    isCategory: variables.map(({ isCategory }) => isCategory),
    counts: variables.map(({ levels }) => levels?.length ?? Infinity),
    budget: plan.budget,
    population: plan.population,
    random: randomFrom(plan.seed),
  });
  const history: Generation[] = [];
  const recent: (readonly Candidate[])[] = [];
  const least = aims.map(() => Infinity);
  let [step, tried] = [search.next(), 0];
  let leader: Candidate | undefined;
  let ended: OptimizeResult['ended'] | undefined;
  while (!step.done && !ended) {
    const [{ genes }, wasRecovering] = [step.value, journal.recovered === journal.evaluations];
    const scores = await journal.score(
      genes.map((each) => pointOf(problem, each)),
      history.length,
    );
    if (wasRecovering && journal.recovered > 0 && journal.recovered < journal.evaluations)
      onNotice?.(`Resuming ${out}: ${journal.recovered} candidates were already scored.`);
    const candidates = scores.map(({ failed, violation, costs }, index) => ({
      failed,
      violation,
      costs,
      genes: genes[index],
    }));
    for (const each of candidates) {
      if (!leader || byMerit(each, leader) < 0) leader = each;
      if (isFeasible(each)) for (const aim of least.keys()) least[aim] = Math.min(least[aim], each.costs[aim]);
    }
    const values = least.map((cost, aim) => (cost < Infinity ? aims[aim].sign * cost + 0 : null));
    history.push({ generation: history.length, evaluations: journal.evaluations, values });
    tried += genes.length;
    onProgress?.(Math.min(tried, plan.budget), plan.budget);
    if (plan.target !== undefined && least[0] <= aims[0].sign * plan.target) ended = 'target';
    else if (tried >= plan.budget) ended = 'budget';
    else if (signal?.aborted) ended = 'interrupted';
    step = search.next(candidates);
    if (aims.length > 1) recent[history.length % FRONT_GENERATIONS] = step.value?.survivors ?? [];
  }
  const front = commonFront(recent.filter(Boolean));
  return {
    winner: front.length > 0 ? compromise(front) : (leader as Candidate),
    front,
    history,
    ended: ended ?? ('converged' as const),
  };
}

async function checkOf(problem: Problem, scorer: Scorer, { genes }: Candidate, plan: Plan): Promise<Check> {
  const [firstSeed, seeds] = [plan.seed + plan.seeds, problem.isNoisy ? CHECK_SEEDS_FOR_EACH * plan.seeds : plan.seeds];
  const [verdict] = await scorer.score([pointOf(problem, genes)], firstSeed, seeds);
  const stopped = new Map<string, number>();
  for (const reason of verdict.reasons) stopped.set(reason, (stopped.get(reason) ?? 0) + 1);
  const failed = verdict.reasons.length;
  return {
    firstSeed,
    seeds,
    values: failed > 0 ? [] : valuesOf(problem, verdict),
    failed,
    stopped: Object.fromEntries(stopped),
    feasible: isFeasible(verdict),
  };
}

const identityOf = (problem: Problem, plan: Plan, { require, ticks, duration }: OptimizeOptions): Identity => ({
  'the scenario or its settings': problem.hash,
  'the varied values': hashOf(problem.variables.map(({ name, identity }) => [name, identity])),
  'the aims or requirements': hashOf([problem.aims, [require ?? []].flat()]),
  'the method, its seeds or its budget': hashOf([plan]),
  'the length of a run': hashOf([ticks, duration, problem.variantAt(problem.variables.map(() => 0)).length]),
});

/**
 * Searches for the values that serve the aims best. The result depends on the options and the seed alone.
 *
 * @example
 * await optimize(search, { minimize: 'used', over: { speed: { from: 0.1, to: 0.2 } }, require: 'time < 900' });
 */
export async function optimize(scenario: Scenario, options: OptimizeOptions): Promise<OptimizeResult> {
  const problem = new Problem(scenario, checkSettings('optimize', options, OPTIMIZE_SETTINGS));
  const plan = planOf(problem, options);
  const scorer = new Scorer(problem, options);
  const units = problem.variables.flatMap(({ name }) =>
    isParam(scenario, name) && paramUnit(scenario, name) ? [[name, paramUnit(scenario, name)]] : [],
  );
  return withRowFile(
    options,
    journalColumns(problem),
    () => identityOf(problem, plan, options),
    async (file) => {
      const journal = new Journal(problem, (points) => scorer.score(points, plan.seed, plan.seeds), file);
      const { winner, front, history, ended } = await pursue(problem, plan, journal, options);
      const check = await checkOf(problem, scorer, winner, plan);
      const values = isFeasible(winner) ? valuesOf(problem, winner) : [];
      return {
        best: isFeasible(winner) ? problem.show(pointOf(problem, winner.genes)) : null,
        value: values[0] ?? null,
        values,
        runs: journal.evaluations * plan.seeds + check.seeds,
        evaluations: journal.evaluations,
        seeds: plan.seeds,
        method: plan.method,
        ended: options.signal?.aborted ? 'interrupted' : ended,
        aims: problem.aims.map(({ name, goal, unit }) => ({ name, goal, ...(unit && { unit }) })),
        units: Object.fromEntries(units),
        check,
        front: front.map((each) => ({
          varied: problem.show(pointOf(problem, each.genes)),
          values: valuesOf(problem, each),
        })),
        history,
      };
    },
  ).finally(() => scorer.close());
}
