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
