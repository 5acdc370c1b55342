import { choose, InputError, wholeNumber } from '../engine/errors.ts';
import type { Scenario, Settings } from '../engine/index.ts';
import { paramValue } from '../engine/settings.ts';
import { readCases } from './cases.ts';
import { randomFrom } from './random.ts';
import { type Choices, isParam, isRange, MOST_LEVELS, paramUnit, type Range, Span, withUnit } from './range.ts';
import { latinHypercube, sobol } from './sampling.ts';

/** One varied name. Point p takes `levels[⌊p / stride⌋ mod levels.length]`. A parameter's levels are numbers. */
export interface Factor<Levels extends ArrayLike<unknown> = ArrayLike<unknown>> {
  readonly name: string;
  readonly levels: Levels;
  readonly stride: number;
}

/** The points of a sweep, without listing them. */
export interface Design {
  readonly factors: readonly Factor[];
  readonly points: number;
}

export interface DesignOptions {
  /** A list or a range for each varied name. Every combination is run, and ranges with no count are sampled. */
  vary?: Readonly<Record<string, Choices>>;
  /** How many points to draw from the ranges that have no count. */
  samples?: number;
  /** How to draw them. Default `sobol`. */
  design?: 'sobol' | 'lhs';
  /** Points given one by one, or a CSV file with one a row. Each is combined with all of `vary`. */
  cases?: readonly Settings[] | string;
  /** The decimal mark of that file, if its numbers all look like 1,234. */
  decimal?: '.' | ',';
  /** The first seed. It also seeds a Latin hypercube. Default 0. */
  seed?: number;
}

export const levelAt = <T>({ levels, stride }: Factor<ArrayLike<T>>, point: number): T =>
  levels[Math.floor(point / stride) % levels.length];

/** Numbers that worker threads read where they lie. */
export function sharedNumbers(length: number, numberAt?: (index: number) => number): Float64Array {
  const numbers = new Float64Array(new SharedArrayBuffer(8 * length));
  if (numberAt) for (let index = 0; index < length; index++) numbers[index] = numberAt(index);
  return numbers;
}

/** Names whose levels move together. */
type Axis = readonly (readonly [name: string, levels: ArrayLike<unknown>])[];

function listed(scenario: Scenario, name: string, values: ArrayLike<unknown>): ArrayLike<unknown> {
  if (!isParam(scenario, name)) return values;
  const unit = paramUnit(scenario, name);
  return sharedNumbers(values.length, (index) => paramValue(name, values[index], unit));
}

const spanned = (scenario: Scenario, name: string, { unit }: Span, numbers: Float64Array): ArrayLike<unknown> =>
  isParam(scenario, name) ? numbers : Array.from(numbers, (number) => withUnit(number, unit));

/** The values of a list, or of a range with a count. */
export function levelsOf(scenario: Scenario, name: string, choices: Choices): ArrayLike<unknown> {
  if (!isRange(name, choices)) return listed(scenario, name, choices);
  const span = new Span(scenario, name, choices);
  const count = choices.count as number;
  return spanned(scenario, name, span, sharedNumbers(count, span.steps(count)));
}

export const isContinuous = (name: string, choices: Choices): choices is Range =>
  isRange(name, choices) && choices.count === undefined;

function sampled(scenario: Scenario, ranges: [string, Range][], { samples, design, seed = 0 }: DesignOptions): Axis {
  if (ranges.length === 0 && samples === undefined && design === undefined) return [];
  if (ranges.length === 0)
    throw new InputError('There is nothing to sample. Vary a name over a range with no count, as in speed=0.1:0.2.');
  if (samples === undefined)
    throw new InputError(
      `The range for "${ranges[0][0]}" needs a count, as in from:to:count, or a number of points to draw (--samples N).`,
    );
  const count = wholeNumber('The number of samples', samples, 1, MOST_LEVELS);
  const columns = ranges.map(() => sharedNumbers(count));
  choose('design', design ?? 'sobol', { sobol, lhs: latinHypercube })(columns, randomFrom(seed));
  return ranges.map(([name, range], index) => {
    const [span, column] = [new Span(scenario, name, range), columns[index]];
    for (let point = 0; point < count; point++) column[point] = span.at(column[point]);
    return [name, spanned(scenario, name, span, column)];
  });
}

function given(scenario: Scenario, { cases, decimal }: DesignOptions): Axis {
  if (cases === undefined) return [];
  if (typeof cases === 'string')
    return readCases(scenario, cases, decimal).map(([name, values]) => [
      name,
      isParam(scenario, name) ? sharedNumbers(values.length, (row) => values[row] as number) : values,
    ]);
  const names = Object.keys(cases[0] ?? {});
  if (names.length === 0) throw new InputError('The list of cases is empty.');
  const odd = cases.findIndex(
    (each) => Object.keys(each).length !== names.length || names.some((name) => !(name in each)),
  );
  if (odd >= 0) throw new InputError(`Case ${odd + 1} must give the same names as the first: ${names.join(', ')}.`);
  return names.map((name) => [
    name,
    listed(
      scenario,
      name,
      cases.map((each) => each[name]),
    ),
  ]);
}

/** Cases change slowest, then samples, then each other name in turn. */
export function designOf(scenario: Scenario, options: DesignOptions): Design {
  const varied = Object.entries(options.vary ?? {});
  const ranges = varied.filter((entry): entry is [string, Range] => isContinuous(...entry));
  const axes: Axis[] = [
    given(scenario, options),
    sampled(scenario, ranges, options),
    ...varied
      .filter((entry) => !isContinuous(...entry))
      .map(([name, choices]): Axis => [[name, levelsOf(scenario, name, choices)]]),
  ];
  const twice = axes[0].find(([name]) => varied.some(([other]) => other === name));
  if (twice) throw new InputError(`"${twice[0]}" is both varied and given by the cases. Choose one.`);
  const factors: Factor[] = [];
  let points = 1;
  for (const axis of axes.reverse()) {
    factors.unshift(...axis.map(([name, levels]) => ({ name, levels, stride: points })));
    points *= axis[0]?.[1].length ?? 1;
  }
  return { factors, points };
}
