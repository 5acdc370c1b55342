import { type Program, SEED_SLOT } from '../../engine/compile/program.ts';
import { InputError } from '../../engine/errors.ts';
import type { Scenario } from '../../engine/index.ts';
import { configure } from '../../models/settings.ts';
import { scenarioHash } from '../hashes.ts';
import { type Measure, measureOf } from '../measures.ts';
import type { Choices } from '../range.ts';
import {
  type CommonOptions,
  MOST_VARIANTS,
  refuseSetAndVaried,
  tooManyVariants,
  type Variant,
  variantOf,
} from '../variants.ts';
import { conjuncts, type Requirement, requirementOf } from './requirements.ts';
import { type Variable, variableOf } from './variables.ts';

export interface ProblemOptions extends CommonOptions {
  /** A signal's final value, `time` or `ticks`: the mean over the seeds, or as in `p95(used)` and `median(used)`. */
  minimize?: string | readonly string[];
  maximize?: string | readonly string[];
  /** A range, a range with a count, or a list, for each name that the search may change. */
  over: Readonly<Record<string, Choices>>;
  /** Conditions that a winner must meet, such as `time < 60`. */
  require?: string | readonly string[];
}

export interface Aim {
  readonly name: string;
  readonly goal: 'minimize' | 'maximize';
  readonly unit?: string;
}

/** Up to this many diagrams are compiled before the search, so that a mistake in one is found at once. */
const CHECKED_VARIANTS = 64;

const usesSeed = ({ nodes }: Program): boolean => nodes.some(({ op, imm }) => op === 'param' && imm[0] === SEED_SLOT);

/** What to search over and what for. A point is a setting for each variable. */
export class Problem {
  readonly variables: readonly Variable[];
  readonly aims: readonly (Aim & { readonly measure: Measure; readonly sign: number })[];
  readonly requirements: readonly Requirement[];
  private readonly variants = new Map<string, Variant>();
  private readonly shapers: readonly number[];
  private readonly areAllCompiled: boolean;

  constructor(
    private readonly scenario: Scenario,
    private readonly options: ProblemOptions,
  ) {
    const over = Object.entries(options.over ?? {});
    if (over.length === 0) throw new InputError('Say what may change, as in --over speed=0.1:0.2.');
    refuseSetAndVaried(
      over.map(([name]) => name),
      options.set,
    );
    const base = configure(scenario, options.set);
    this.variables = over.map(([name, choices]) => variableOf(base, name, choices));
    this.shapers = this.variables.flatMap(({ place }, index) => (place ? [] : index));

    const counts = this.variables.map(({ place, levels }) => (place ? 1 : (levels?.length as number)));
    const combinations = counts.reduce((product, count) => product * count);
    this.areAllCompiled = combinations <= CHECKED_VARIANTS;
    const { program } = this.variantAt(counts.map(() => 0)).compiled;
    for (let combination = 1; combination < Math.min(combinations, CHECKED_VARIANTS); combination++) {
      let stride = 1;
      const digit = (count: number): number => Math.floor(combination / ((stride *= count) / count)) % count;
      this.variantAt(counts.map((count) => (this.areAllCompiled ? digit(count) : combination % count)));
    }

    this.aims = (['minimize', 'maximize'] as const).flatMap((goal) =>
      [options[goal] ?? []].flat().map((name) => {
        const measure = measureOf(name, program);
        return { name, goal, unit: measure.unit, measure, sign: goal === 'minimize' ? 1 : -1 };
      }),
    );
    if (this.aims.length === 0)
      throw new InputError('Say what to aim for, with --minimize SIGNAL or --maximize SIGNAL.');
    this.requirements = [options.require ?? []]
      .flat()
      .flatMap(conjuncts)
      .map((text) => requirementOf(text, program));
  }

  /** Whether a seed can change a run. */
  get isNoisy(): boolean {
    return [...this.variants.values()].some(({ compiled }) => usesSeed(compiled.program));
  }

  get hash(): string {
    const diagrams = [...this.variants.values()].map(({ compiled }) => compiled);
    return scenarioHash(this.scenario, diagrams, this.options.set, this.areAllCompiled);
  }

  variantAt(point: readonly number[]): Variant {
    const { variants, variables, shapers } = this;
    const key = shapers.map((index) => point[index]).join();
    if (!variants.has(key)) {
      if (variants.size === MOST_VARIANTS) throw tooManyVariants();
      const shaping = shapers.map((index) => [variables[index].name, variables[index].levels?.[point[index]]]);
      variants.set(
        key,
        variantOf(this.scenario, Object.fromEntries(shaping), this.options, variants.values().next().value),
      );
    }
    return variants.get(key) as Variant;
  }

  show(point: readonly number[]): Record<string, number | string> {
    return Object.fromEntries(this.variables.map(({ name, show }, index) => [name, show(point[index])]));
  }
}
