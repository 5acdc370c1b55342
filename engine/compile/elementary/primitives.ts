import { elementwise } from '../../graph/elementwise.ts';
import { expr } from '../../graph/expr.ts';
import * as op from '../../graph/op.ts';
import type { Operand, Value } from '../../graph/value.ts';

// These are defined on part of the number line only (see program.ts), so blocks do not get them.
const unary =
  (name: 'nearest' | 'pow2' | 'exponent') =>
  (x: Operand): Value =>
    elementwise([x], (arg) => expr(name, [arg]));
export const nearest = unary('nearest');
export const pow2 = unary('pow2');
export const exponent = unary('exponent');

/** Horner's rule, with the highest power's coefficient first. */
export function polynomial(x: Value, [highest, ...rest]: readonly number[]): Value {
  return rest.reduce((sum, coefficient) => op.add(op.mul(sum, x), coefficient), op.vector(highest));
}

/** Whether the sign bit is set, which tells −0 from 0. */
export const isNegative = (x: Value): Value => op.or(op.lt(x, 0), op.lt(op.div(1, x), 0));

/** `magnitude`, negated where `x` is negative. */
export const signedLike = (x: Value, magnitude: Value): Value => op.select(isNegative(x), op.neg(magnitude), magnitude);

/** The rounded product, and exactly what the rounding lost (Dekker). The factors must be below 2⁹⁹⁶. */
export function twoProduct(a: Value, b: Value): [Value, Value] {
  const [[aHigh, aLow], [bHigh, bLow]] = [a, b].map((x) => {
    const spread = op.mul(x, 2 ** 27 + 1);
    const high = op.sub(spread, op.sub(spread, x));
    return [high, op.sub(x, high)];
  });
  const product = op.mul(a, b);
  return [
    product,
    op.add(op.sub(op.mul(aHigh, bHigh), product), op.mul(aHigh, bLow), op.mul(aLow, bHigh), op.mul(aLow, bLow)),
  ];
}
