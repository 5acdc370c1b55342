import { InputError, wholeNumber } from '../engine/errors.ts';
import { readQuantity } from '../engine/units.ts';

/** One varied name. Point p takes `levels[⌊p / stride⌋ mod levels.length]`. */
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

export const levelIndex = ({ levels, stride }: Factor, point: number): number =>
  Math.floor(point / stride) % levels.length;

/** `count` evenly spaced numbers, both ends included, rounded to 15 digits so that 0.1 + 0.2 reads 0.3. */
export function linspace(from: number, to: number, count: number): number[] {
  const last = wholeNumber('The count of a range', count, 1, 10_000_000) - 1;
  return Array.from({ length: count }, (_, index) =>
    index === 0 ? from : Number(((from * (last - index) + to * index) / last).toPrecision(15)),
  );
}

/** Every combination. The last name changes fastest. */
export function fullGrid(values: Readonly<Record<string, ArrayLike<unknown>>>): Design {
  const factors: Factor[] = [];
  let points = 1;
  for (const [name, levels] of Object.entries(values).reverse()) {
    if (typeof levels !== 'object' || !(levels?.length > 0))
      throw new InputError(`"${name}" needs a list of values to vary over.`);
    factors.unshift({ name, levels, stride: points });
    points *= levels.length;
  }
  return { factors, points };
}

/** Reads `from:to:count`, whose ends may have units, or a list such as `carpet,hard-floor` or `[1,2],[3,4]`. */
export function parseLevels(name: string, text: string): (number | string)[] {
  const range = text.split(':');
  if (range.length === 1 || Number.isNaN(Number.parseFloat(text))) {
    const levels = text.split(/,(?![^[]*\])/).map((level) => level.trim());
    if (levels.includes('')) throw new InputError(`The list for "${name}" has an empty value: "${text}".`);
    return levels;
  }
  if (range.length !== 3)
    throw new InputError(`The range for "${name}" must be from:to:count, as in 0.1:0.2:64, not "${text}".`);
  const [from, to] = range.slice(0, 2).map((end) => readQuantity(end, `An end of the range for "${name}"`));
  if (from.unit !== to.unit)
    throw new InputError(`The ends of the range for "${name}" need the same kind of unit: "${text}".`);
  const levels = linspace(from.value, to.value, Number(range[2]));
  return from.unit ? levels.map((level) => `${level} ${from.unit}`) : levels;
}
