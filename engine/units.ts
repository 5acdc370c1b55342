import type { Unit } from 'mathjs';
import { InputError } from './errors.ts';
import { unitParser } from './math/unit-parser.ts';
import { tidy } from './tidy.ts';

/** An SI number, or text with a unit such as `'26 ms'`. */
export type Quantity = number | string;

/** Charge is not held in SI: nobody sizes a battery in coulombs. */
const CHARGE = 'mAh';
const WORKING_UNITS = `s m m/s A V ${CHARGE} W J m/s^2 rad rad/s Hz kg N ohm H F Pa`.split(' ');

let parseWithMathjs: ((text: string) => Unit) | undefined;
const parsed = new Map<string, Unit | undefined>();
/** A stream of retunes or a table of cases brings new texts without end. */
const MOST_PARSED = 4096;

const SYMBOLS: Record<string, string> = { μ: 'u', Ω: 'ohm', '°': 'deg', '·': ' ', '⋅': ' ', '−': '-' };

/** A unit as data sheets write it, in mathjs's spelling. NFKC folds the twins of these symbols, and odd spaces. */
const spelt = (text: string): string =>
  text
    .replace(/[⁻²³]+¹?/g, '^$&')
    .normalize('NFKC')
    .replace('Ohm', 'ohm')
    .replace(/Nm\b/, 'N m')
    .replace(/[^ -~]/g, (symbol) => SYMBOLS[symbol] ?? symbol);

function tryParse(text: string): Unit | undefined {
  if (!parsed.has(text)) {
    parseWithMathjs ??= unitParser();
    if (parsed.size === MOST_PARSED) parsed.clear();
    try {
      parsed.set(text, parseWithMathjs(spelt(text)));
    } catch {
      parsed.set(text, undefined);
    }
  }
  return parsed.get(text);
}

/** The number that `text` spells, or undefined. Unlike `Number`, it takes neither blanks nor hexadecimal. */
export function parseNumber(text: string): number | undefined {
  return /^\s*[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|Infinity)\s*$/i.test(text) && !Number.isNaN(Number(text))
    ? Number(text)
    : undefined;
}

/** A number in `to` is factor · its number in `from` + offset. Undefined when they do not measure the same thing. */
export function conversion(from: string, to: string): { factor: number; offset: number } | undefined {
  if (from === to) return { factor: 1, offset: 0 };
  const [one, target] = [tryParse(`1 ${from}`), tryParse(to)];
  if (!one || !target || !one.equalBase(target)) return undefined;
  const at = (value: number): number => (tryParse(`${value} ${from}`) as Unit).toNumber(spelt(to));
  // Only temperature scales have different zeros.
  const offset = one.equalBase(tryParse('K') as Unit) && Math.abs(at(0)) > 1e-9 ? tidy(at(0)) : 0;
  return { factor: tidy(offset === 0 ? at(1) : (at(1e9) - offset) / 1e9), offset };
}

/** factor · value + offset, without the noise of rounding. */
export function rescaled(value: number, factor: number, offset: number): number {
  // Shifting a zero cancels leading digits, so the noise then lies at a fixed place.
  if (offset !== 0) return Number((value * factor + offset).toFixed(10)) + 0;
  return factor === 1 ? value : tidy(value * factor);
}

/** How many `to` make one `from`, or undefined when no factor alone does it. */
export function conversionFactor(from: string, to: string): number | undefined {
  const found = conversion(from, to);
  return found?.offset === 0 ? found.factor : undefined;
}

export const sameUnit = (a: string, b: string): boolean => conversionFactor(a, b) === 1;

/** mathjs's order of dimensions. */
const BASE_UNITS = ['kg', 'm', 's', 'A', 'K', 'cd', 'mol', 'rad'];

/** A unit as powers of the SI base units, with SI value = factor · value + offset. Undefined for an unknown unit. */
export function inBaseUnits(unit: string): { powers: [string, number][]; factor: number; offset: number } | undefined {
  const one = tryParse(`1 ${unit}`);
  if (!one) return undefined;
  const powers = BASE_UNITS.map((base, index): [string, number] => [base, one.dimensions[index]]);
  return {
    powers: powers.filter(([, power]) => power),
    factor: tidy(one.value),
    offset: conversion(unit, 'K')?.offset ?? 0,
  };
}

/** `degC` or `degF`, if the quantity is on a scale with a zero of its own. */
function scaleOf({ units: [first, ...rest] }: Unit): string | undefined {
  return rest.length === 0 && first.power === 1 && first.unit.offset !== 0 ? first.unit.name : undefined;
}

/** A force times a length is a torque, though it has the dimensions of an energy. */
const torqueOf = (measured: Unit): string | undefined =>
  measured.equalBase(tryParse('J') as Unit) && measured.units.some(({ unit }) => unit.base.key === 'FORCE')
    ? 'N m'
    : undefined;

/**
 * Reads a quantity into its working unit: SI, and mAh for charge. A temperature stays on its scale, since '0.5 degC'
 * may be a difference, and since the bare 22 that replaces '20 degC' is not in kelvin. A bare number has no unit.
 */
export function readQuantity(quantity: Quantity, what: string): { value: number; unit?: string } {
  const bare = typeof quantity === 'string' ? parseNumber(quantity) : quantity;
  if (typeof bare === 'number' && !Number.isNaN(bare)) return { value: bare };
  const measured = typeof quantity === 'string' ? tryParse(quantity) : undefined;
  if (measured?.value == null || measured.units.length === 0) {
    const shown = typeof quantity === 'string' ? `"${quantity}"` : String(quantity);
    throw new InputError(`${what} is ${shown}, which is neither a number nor a number with a unit, such as '0.2 m/s'.`);
  }
  const unit =
    scaleOf(measured) ??
    torqueOf(measured) ??
    WORKING_UNITS.find((each) => measured.equalBase(tryParse(each) as Unit)) ??
    measured.toSI().formatUnits();
  return { value: tidy(measured.toNumber(unit)), unit };
}

/** A quantity as a number of `unit`. A bare number is taken to be in `unit` already, unless it is a charge. */
export function inUnit(quantity: Quantity, unit: string, what: string): number {
  const { value, unit: given } = readQuantity(quantity, what);
  if (given === undefined) {
    if (unit === CHARGE) throw new InputError(`${what} is a charge and needs its unit, as in '${value} mAh'.`);
    return value;
  }
  const found = conversion(given, unit);
  if (!found) throw new InputError(`${what} is "${quantity}", which cannot be given in ${unit}.`);
  return rescaled(value, found.factor, found.offset);
}

/** The same for a difference, such as a tolerance: 0.5 K is then 0.5 degC. */
export function differenceIn(quantity: Quantity, unit: string, what: string): number {
  const { value, unit: given = unit } = readQuantity(quantity, what);
  const found = conversion(given, unit);
  return found?.offset ? tidy(value * found.factor) : inUnit(quantity, unit, what);
}
