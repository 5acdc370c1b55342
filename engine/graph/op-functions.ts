import type { RoutineName } from '../compile/routines.ts';
import { conversion } from '../units.ts';
import { elementwise } from './elementwise.ts';
import { expr } from './expr.ts';
import * as op from './op-basic.ts';
import { type Operand, toValue, type Value } from './value.ts';

const call = (routine: RoutineName, operands: Operand[], result = 0, sameUnitFrom?: number): Value =>
  elementwise(operands, (...args) => expr('element', [expr('call', args, [], routine)], [result]), sameUnitFrom);
const calling =
  (routine: RoutineName) =>
  (x: Operand): Value =>
    call(routine, [x]);

/** Refuses an angle in another unit. Any other quantity passes, as the time does in sin(t). */
function inRadians(x: Operand): Value {
  const value = toValue(x);
  const isAngle = (unit?: string) => unit && conversion(unit, 'rad');
  for (const element of value.elements()) if (isAngle(element.units[0])) op.expectUnit(element, 'rad');
  return value;
}

export const exp = calling('exp');
/** eˣ − 1, accurate near 0. */
export const expm1 = calling('expm1');
/** The natural logarithm. */
export const log = calling('log');
/** ln(1 + x), accurate near 0. */
export const log1p = calling('log1p');
export const log2 = calling('log2');
export const log10 = calling('log10');
export const cbrt = calling('cbrt');
export const sin = (x: Operand): Value => call('sincos', [inRadians(x)], 0);
export const cos = (x: Operand): Value => call('sincos', [inRadians(x)], 1);
export const tan = (x: Operand): Value => op.div(sin(x), cos(x));
export const asin = calling('asin');
export const acos = calling('acos');
export const atan = calling('atan');
export const atan2 = (y: Operand, x: Operand): Value => op.withUnit(call('atan2', [y, x], 0, 0), undefined);
export const sinh = calling('sinh');
export const cosh = calling('cosh');
export const tanh = calling('tanh');
export const asinh = calling('asinh');
export const acosh = calling('acosh');
export const atanh = calling('atanh');
/** 1 / (1 + e⁻ˣ). */
export const logsig = calling('logsig');
export const relu = calling('relu');

export function pow(x: Operand, power: Operand): Value {
  const [first, second] = toValue(power).exprs;
  const literal = first.op === 'const' && !second ? first.imm[0] : 0;
  return literal === 2 ? op.mul(x, x) : literal === 3 ? op.mul(x, x, x) : call('pow', [x, power]);
}

/** √(a² + b² + …), with no overflow on the way. */
export const hypot = (first: Operand, ...rest: Operand[]): Value =>
  rest.reduce<Value>((length, side) => call('hypot', [length, side], 0, 0), op.abs(first));

/** The remainder with the sign of x. */
export const rem = (x: Operand, y: Operand): Value => call('rem', [x, y], 0, 0);

/** The remainder with the sign of y. A divisor of 0 leaves x. */
export function mod(x: Operand, y: Operand): Value {
  const rest = rem(x, y);
  const wrapped = op.select(op.eq(op.lt(rest, 0), op.lt(y, 0)), rest, op.add(rest, y));
  return op.select(op.eq(y, 0), x, op.select(op.eq(rest, 0), op.abs(rest), wrapped));
}

const keepingUnit = (x: Operand, result: Value): Value => op.withUnit(result, toValue(x).units);

export const sign = (x: Operand): Value =>
  op.withUnit(op.select(op.gt(x, 0), 1, op.select(op.lt(x, 0), -1, x)), undefined);
export const ceil = (x: Operand): Value => op.neg(op.floor(op.neg(x)));
/** Rounds towards 0. */
export const trunc = (x: Operand): Value => op.select(op.lt(x, 0), ceil(x), op.floor(x));

/** The nearest whole number, with ties away from 0. */
export function round(x: Operand): Value {
  const whole = op.floor(op.abs(x));
  return keepingUnit(x, op.mul(sign(x), op.add(whole, op.ge(op.sub(op.abs(x), whole), 0.5))));
}
