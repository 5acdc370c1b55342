import { type Compiled, compile } from '../engine/compile/compile.ts';
import { columnsOf, type Program } from '../engine/compile/program.ts';
import { InputError, wholeNumber } from '../engine/errors.ts';
import type { Scenario, Settings } from '../engine/index.ts';
import { type Backend, backendFor } from '../engine/run/backend.ts';
import { finiteLength, type Length, type LengthOptions } from '../engine/run/outcome.ts';
import { LAST_SEED } from '../engine/run/simulation.ts';
import { paramValue } from '../engine/settings.ts';
import { configure } from '../models/settings.ts';
import { type Design, type Factor, levelIndex } from './design.ts';

/** A varied name as workers see it: a parameter's place in the case, or labels for a value that shapes the diagram. */
export type JobFactor =
  (Factor<Float64Array> & { readonly param: number }) | (Factor<readonly string[]> & { readonly param?: undefined });

/** A whole sweep as plain data. Run r is point ⌊r / seeds⌋ with seed `firstSeed + r mod seeds`. */
export interface Job {
  readonly runs: number;
  readonly seeds: number;
  readonly firstSeed: number;
  readonly backend: Backend;
  readonly factors: readonly JobFactor[];
  /** One for each combination of the values that shape the diagram, by `variantKey`. */
  readonly variants: ReadonlyMap<string, { readonly program: Program; readonly length: Length }>;
  /** The logged signals' columns. */
  readonly signals: readonly string[];
}

export interface JobOptions extends LengthOptions {
  /** How many seeds each point runs with. Default 1. */
  seeds?: number;
  /** The first seed. Default 0. */
  seed?: number;
  set?: Settings;
  backend?: Backend;
}

const MOST_RUNS = 100_000_000;
const MOST_VARIANTS = 10_000;

const shapingOf = (factors: readonly JobFactor[]): JobFactor[] => factors.filter(({ param }) => param === undefined);

export const variantKey = (factors: readonly JobFactor[], point: number): string =>
  shapingOf(factors)
    .map((factor) => factor.levels[levelIndex(factor, point)])
    .join('\0');

/** The varied values of one point. */
export const settingsAt = (factors: readonly Factor[], point: number): Settings =>
  Object.fromEntries(factors.map((factor) => [factor.name, factor.levels[levelIndex(factor, point)]]));

/** Values that are not text or numbers go by their `name`, or else by their place in the list. */
function labelsOf({ name, levels }: Factor): string[] {
  const names = Array.from(levels, (level) =>
    typeof level === 'object' || typeof level === 'function' ? (level as { name?: string })?.name : String(level),
  );
  const isPlain = (index: number): boolean => Object(levels[index]) !== levels[index];
  return names.map((label, index) =>
    isPlain(index) || (label && names.indexOf(label) === names.lastIndexOf(label))
      ? (label as string)
      : `${name} ${index}`,
  );
}

/** Compiles each variant once, and refuses before any run whatever would fail for all. */
export function prepareJob(
  scenario: Scenario,
  design: Design,
  options: JobOptions,
): { job: Job; compiled: Map<string, Compiled> } {
  const seeds = wholeNumber('The number of seeds', options.seeds ?? 1, 1, MOST_RUNS);
  const firstSeed = wholeNumber('The first seed', options.seed ?? 0, 0, LAST_SEED - seeds + 1);
  const runs = wholeNumber('The number of runs', design.points * seeds, 1, MOST_RUNS);
  const twice = design.factors.find(({ name }) => name in (options.set ?? {}));
  if (twice) throw new InputError(`"${twice.name}" is both set and varied. Choose one.`);

  const paramNames = Object.keys(scenario.params);
  const shaping = design.factors.filter(({ name }) => !paramNames.includes(name));
  const variantAt = (point: number): Compiled =>
    compile(configure(scenario, { ...options.set, ...settingsAt(shaping, point) }));
  const first = variantAt(0);
  const factors = design.factors.map((factor): JobFactor => {
    const param = paramNames.indexOf(factor.name);
    if (param < 0) return { ...factor, levels: labelsOf(factor) };
    return {
      ...factor,
      param,
      levels: Float64Array.from(factor.levels as ArrayLike<number>, (level) =>
        paramValue(factor.name, level, first.program.params[param].unit),
      ),
    };
  });

  const compiled = new Map([[variantKey(factors, 0), first]]);
  const smallestStride = Math.min(design.points, ...shaping.map(({ stride }) => stride));
  for (let point = smallestStride; point < design.points; point += smallestStride) {
    const key = variantKey(factors, point);
    if (compiled.has(key)) continue;
    if (compiled.size === MOST_VARIANTS)
      throw new InputError(
        `The sweep has more than ${MOST_VARIANTS} different diagrams. Make the numbers that it varies params.`,
      );
    compiled.set(key, variantAt(point));
  }

  const signals = columnsOf(first.program.outputs);
  const variants = new Map(
    [...compiled].map(([key, each]) => {
      backendFor(each, options.backend);
      const columns = columnsOf(each.program.outputs);
      if (String(columns) !== String(signals)) {
        throw new InputError(
          `The variants log different signals: ${signals.join(', ')} and ${columns.join(', ')}. One table needs the same from each.`,
        );
      }
      return [key, { program: each.program, length: finiteLength(each, options) }];
    }),
  );
  return { job: { runs, seeds, firstSeed, backend: options.backend ?? 'auto', factors, variants, signals }, compiled };
}
