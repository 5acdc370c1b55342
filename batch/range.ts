import { checkSettings, InputError, wholeNumber } from '../engine/errors.ts';
import type { Scenario } from '../engine/index.ts';
import { paramValue } from '../engine/settings.ts';
import { tidy } from '../engine/tidy.ts';
import { type Quantity, readQuantity } from '../engine/units.ts';

/** The numbers between two ends: `count` of them, both ends included, or without a count all of them. */
export interface Range {
  readonly from: Quantity;
  readonly to: Quantity;
  readonly count?: number;
  /** Even steps in the logarithm. */
  readonly log?: boolean;
}

/** What a name may be: one of a list, or a number in a range. */
export type Choices = ArrayLike<unknown> | Range;

export const MOST_LEVELS = 10_000_000;

export function isRange(name: string, choices: Choices): choices is Range {
  if (typeof choices === 'object' && choices !== null) {
    if ('from' in choices) return true;
    if (choices.length > 0) return false;
  }
  throw new InputError(`"${name}" needs a list of values, or a range such as { from: 0.1, to: 0.2 }.`);
}

export const isParam = (scenario: Scenario, name: string): boolean => Object.hasOwn(scenario.params, name);

export const paramUnit = (scenario: Scenario, name: string): string | undefined =>
  readQuantity(scenario.params[name], `Parameter "${name}"`).unit;

/** A range with its ends as numbers of one unit. */
export class Span {
  readonly from: number;
  readonly to: number;
  readonly unit?: string;
  private readonly log: boolean;

  constructor(scenario: Scenario, name: string, range: Range) {
    checkSettings('range', range, 'from to count log');
    const ends = [range.from, range.to].map((end) => readQuantity(end, `An end of the range for "${name}"`));
    if (ends[0].unit !== ends[1].unit)
      throw new InputError(`The ends of the range for "${name}" need the same kind of unit.`);
    this.unit = isParam(scenario, name) ? paramUnit(scenario, name) : ends[0].unit;
    [this.from, this.to] = isParam(scenario, name)
      ? [range.from, range.to].map((end) => paramValue(name, end, this.unit))
      : ends.map(({ value }) => value);
    this.log = range.log ?? false;
    if (!Number.isFinite(this.to - this.from)) throw new InputError(`The range for "${name}" needs finite ends.`);
    if (this.log && !(this.from > 0 && this.to > 0))
      throw new InputError(`The range for "${name}" is logarithmic, so both its ends must be above 0.`);
  }

  /** The number that lies this share of the way along. */
  at(share: number): number {
    const { from, to } = this;
    if (share === 1) return to;
    return this.log ? from * (to / from) ** share : from + (to - from) * share;
  }

  shareOf(value: number): number {
    const { from, to } = this;
    return this.log ? Math.log(value / from) / Math.log(to / from) : (value - from) / (to - from);
  }

  /** Gives each of `count` even steps, both ends included. */
  steps(count: number): (index: number) => number {
    const even = stepsBetween(this.from, this.to, count);
    return this.log ? (index) => (index === 0 ? this.from : tidy(this.at(index / (count - 1)))) : even;
  }
}

function stepsBetween(from: number, to: number, count: number): (index: number) => number {
  const last = wholeNumber('The count of a range', count, 1, MOST_LEVELS) - 1;
  return (index) => (index === 0 ? from : index === last ? to : tidy((from * (last - index) + to * index) / last));
}

/** `count` evenly spaced numbers, both ends included. */
export function linspace(from: number, to: number, count: number): number[] {
  const stepAt = stepsBetween(from, to, count);
  return Array.from({ length: count }, (_, index) => stepAt(index));
}

/** A number as `set` takes it. */
export const withUnit = (value: number, unit: string | undefined): Quantity => (unit ? `${value} ${unit}` : value);
