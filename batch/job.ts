import type { Compiled } from '../engine/compile/compile.ts';
import { columnsOf, FAULTED, type Program } from '../engine/compile/program.ts';
import { wholeNumber } from '../engine/errors.ts';
import type { Scenario, Settings } from '../engine/index.ts';
import type { Backend } from '../engine/run/backend.ts';
import { type Outcome, outcomeOf } from '../engine/run/outcome.ts';
import { LAST_SEED } from '../engine/run/simulation.ts';
import { type Design, type Factor, levelAt, sharedNumbers } from './design.ts';
import { isParam } from './range.ts';
import {
  type CommonOptions,
  distinct,
  labelsOf,
  MOST_VARIANTS,
  refuseSetAndVaried,
  tooManyVariants,
  type Variant,
  variantOf,
} from './variants.ts';

/** A varied name as workers see it: a parameter's numbers and place in a case, or indexes into labels. */
export interface JobFactor extends Factor<Float64Array> {
  readonly place?: number;
  readonly labels?: readonly string[];
}

export interface JobVariant {
  readonly program: Program;
  readonly ticks: number;
  /** The index into the job's `outcomes` of each status, from `FAULTED` up. */
  readonly outcomes: readonly number[];
}

/** A whole sweep as plain data. Run r is point ⌊r / seeds⌋, with that point's first seed plus r mod seeds. */
export interface Job {
  readonly runs: number;
  readonly seeds: number;
  readonly firstSeeds: Factor<Float64Array>;
  readonly backend: Backend;
  readonly factors: readonly JobFactor[];
  /** One for each combination of the values that shape the diagram, by `variantKey`. */
  readonly variants: ReadonlyMap<number, JobVariant>;
  readonly outcomes: readonly Outcome[];
  /** The logged signals' columns. */
  readonly signals: readonly string[];
}

/** A job, with the parts of it that cannot leave this thread. */
export interface Prepared {
  readonly job: Job;
  readonly compiled: ReadonlyMap<number, Compiled>;
  /** The values that shape each variant. */
  readonly shaping: ReadonlyMap<number, Settings>;
}

export interface JobOptions extends CommonOptions {
  /** How many seeds each point runs with. Default 1. */
  seeds?: number;
  /** The first seed. Default 0. */
  seed?: number;
}

const MOST_RUNS = 100_000_000;

export const pointOf = ({ seeds }: Job, run: number): number => Math.floor(run / seeds);
export const seedOf = (job: Job, run: number): number => levelAt(job.firstSeeds, pointOf(job, run)) + (run % job.seeds);

export function variantKey(factors: readonly JobFactor[], point: number): number {
  let key = 0;
  for (const factor of factors) if (factor.labels) key = key * factor.labels.length + levelAt(factor, point);
  return key;
}

function forWorkers(scenario: Scenario, { name, levels, stride }: Factor): JobFactor {
  if (isParam(scenario, name))
    return { name, stride, levels: levels as Float64Array, place: 1 + Object.keys(scenario.params).indexOf(name) };
  const { levels: values, indexes } = distinct(levels);
  if (values.length > MOST_VARIANTS) throw tooManyVariants();
  const codes = sharedNumbers(levels.length, (index) => indexes[index]);
  return { name, stride, levels: codes, labels: labelsOf(name, values) };
}

function shapingOf(varied: readonly Factor[], factors: readonly JobFactor[], points: number): Map<number, Settings> {
  if (factors.reduce((keys, { labels }) => keys * (labels?.length ?? 1), 1) > Number.MAX_SAFE_INTEGER)
    throw tooManyVariants();
  const shapers = varied.filter((_, index) => factors[index].labels);
  const shaping = new Map<number, Settings>();
  const step = Math.min(points, ...shapers.map(({ stride }) => stride));
  const period = Math.max(1, ...shapers.map(({ stride, levels }) => stride * levels.length));
  for (let point = 0; point < period; point += step) {
    const key = variantKey(factors, point);
    if (shaping.has(key)) continue;
    if (shaping.size === MOST_VARIANTS) throw tooManyVariants();
    shaping.set(key, Object.fromEntries(shapers.map((factor) => [factor.name, levelAt(factor, point)])));
  }
  return shaping;
}

/** Compiles each variant once, and refuses before any run whatever would fail for all. */
export function prepareJob(scenario: Scenario, design: Design, options: JobOptions): Prepared {
  const seeds = wholeNumber('The number of seeds', options.seeds ?? 1, 1, MOST_RUNS);
  const runs = wholeNumber('The number of runs', design.points * seeds, 1, MOST_RUNS);
  refuseSetAndVaried(
    design.factors.map(({ name }) => name),
    options.set,
  );
  const seeding = design.factors.find(
    ({ name }) => name === 'seed' && !(name in { ...scenario.params, ...scenario.options }),
  );
  const { levels, stride } = seeding ?? { levels: [options.seed ?? 0], stride: 1 };
  const firstSeeds = sharedNumbers(levels.length, (index) =>
    wholeNumber('The first seed', Number(levels[index]), 0, LAST_SEED - seeds + 1),
  );
  const varied = design.factors.filter((factor) => factor !== seeding);
  const factors = varied.map((factor) => forWorkers(scenario, factor));
  const shaping = shapingOf(varied, factors, design.points);

  const [compiled, variants] = [new Map<number, Compiled>(), new Map<number, JobVariant>()];
  const outcomes: Outcome[] = [];
  const indexOf = (outcome: Outcome): number => {
    const known = outcomes.findIndex(({ stopped, failed }) => stopped === outcome.stopped && failed === outcome.failed);
    return known < 0 ? outcomes.push(outcome) - 1 : known;
  };
  let first: Variant | undefined;
  for (const [key, settings] of shaping) {
    const variant = variantOf(scenario, settings, options, first);
    first ??= variant;
    const { program } = variant.compiled;
    const statuses = Array.from({ length: program.stops.length + 2 }, (_, index) => FAULTED + index);
    compiled.set(key, variant.compiled);
    variants.set(key, {
      program,
      ticks: variant.length.ticks,
      outcomes: statuses.map((status) => indexOf(outcomeOf(program, status, variant.length))),
    });
  }
  const signals = columnsOf((first as Variant).compiled.program.outputs);
  const backend = options.backend ?? 'auto';
  const job = {
    runs,
    seeds,
    firstSeeds: { name: 'seed', levels: firstSeeds, stride },
    backend,
    factors,
    variants,
    outcomes,
    signals,
  };
  return { job, compiled, shaping };
}
