import * as op from '../../graph/op.ts';
import type { Value } from '../../graph/value.ts';
import { isNegative, polynomial, signedLike } from './primitives.ts';

/** The angle of a slope of 0 or more. It is first turned to within π/8 of 0, where 19 terms of the series suffice. */
function angleOf(slope: Value): Value {
  const [isSteep, isLevel] = [op.gt(slope, Math.SQRT2 + 1), op.lt(slope, Math.SQRT2 - 1)];
  const rest = op.div(
    op.select(isSteep, -1, op.select(isLevel, slope, op.sub(slope, 1))),
    op.select(isSteep, slope, op.select(isLevel, 1, op.add(slope, 1))),
  );
  const series = Array.from({ length: 19 }, (_, term) => (-1) ** term / (2 * term + 1)).reverse();
  const turned = op.select(isSteep, Math.PI / 2, op.select(isLevel, 0, Math.PI / 4));
  return op.add(turned, op.mul(rest, polynomial(op.mul(rest, rest), series)));
}

export const atan = (x: Value): Value => signedLike(x, angleOf(op.abs(x)));

export function atan2(y: Value, x: Value): Value {
  const [rise, run] = [op.abs(y), op.abs(x)];
  // Equal sides need no division, which settles 0/0 and ∞/∞.
  const angle = angleOf(op.select(op.eq(rise, run), op.gt(rise, 0), op.div(rise, run)));
  return signedLike(y, op.select(isNegative(x), op.sub(Math.PI, angle), angle));
}

export const asin = (x: Value): Value => atan(op.div(x, op.sqrt(op.mul(op.sub(1, x), op.add(1, x)))));
export const acos = (x: Value): Value => op.mul(angleOf(op.sqrt(op.div(op.sub(1, x), op.add(1, x)))), 2);
