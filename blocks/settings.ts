import { currentAuthor } from '../engine/graph/expr.ts';
import { blockError, type Input, type Operand, op, type Quantity, type Signal, type Value } from '../engine/index.ts';
import { differenceIn, readQuantity } from '../engine/units.ts';

/** A setting that is compared with, or stands in for, a signal: a number, a signal, or text such as `'2 A'`. */
export type Level = Input | string;
/** Seconds, text such as `'26 ms'`, or a signal. */
export type Time = Quantity | Signal;

/** A level as a value. Text is converted to `unit`, if there is one. */
export function level(setting: Level | undefined, name: string, unit?: string): Value {
  if (setting === undefined) throw blockError(`needs the setting "${name}".`);
  if (typeof setting !== 'string') return op.vector(setting);
  if (unit) return op.quantity(setting, unit, name);
  const read = readQuantity(setting, `${currentAuthor()?.path}: ${name}`);
  return op.withUnit(read.value, read.unit);
}

/** The same for a distance between two levels, to which a temperature scale's zero does not apply. */
export const extent = (setting: Level | undefined, name: string, unit?: string): Value =>
  typeof setting === 'string' && unit
    ? op.withUnit(differenceIn(setting, unit, `${currentAuthor()?.path}: ${name}`), unit)
    : level(setting, name);

/** Refuses a pair of levels in the wrong order: at once for numbers, and as a fault for signals. Returns `x`. */
export function ordered(x: Value, low: Operand, high: Operand, problem: string): Value {
  const [from, to] = [low, high].map((end) => op.vector(end).exprs);
  if (![...from, ...to].every((each) => each.op === 'const')) return op.demand(x, op.le(low, high), problem);
  const isCrossed = (index: number) => from[index % from.length].imm[0] > to[index % to.length].imm[0];
  if ([...from.keys(), ...to.keys()].some(isCrossed)) throw blockError(problem);
  return x;
}

/** Clips a value. A missing limit is infinite. */
export function limited(value: Value, min: Level = -Infinity, max: Level = Infinity): Value {
  const [low, high] = [level(min, 'min', value.units[0]), level(max, 'max', value.units[0])];
  const clipped = op.clamp(value, low, high);
  const shown = [min, max].map((limit) => (typeof limit === 'object' ? '' : ` ${limit}`));
  if (min === -Infinity || max === Infinity) return clipped;
  return ordered(clipped, low, high, `has min${shown[0]} above max${shown[1]}. Swap them.`);
}

/** A time in whole nanoseconds, so that times compare as integers. */
export const inNanoseconds = (time: Time, name: string): Value =>
  op.floor(op.add(op.mul(op.quantity(time, 's', name), 1e9), 0.5));

/** Whether whole nanoseconds have reached a time, which may be infinite. */
export const hasReached = (nanoseconds: Operand, time: Time, name: string): Value =>
  op.gt(nanoseconds, op.sub(op.mul(op.quantity(time, 's', name), 1e9), 0.5));
