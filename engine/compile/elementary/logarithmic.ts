import * as op from '../../graph/op.ts';
import type { Value } from '../../graph/value.ts';
import { exponent, polynomial, pow2, signedLike } from './primitives.ts';

const SMALLEST_NORMAL = 2 ** -1022;

/** 2 atanh(s) / s in powers of s², from the highest. */
export const atanhSeries = (terms: number): number[] =>
  Array.from({ length: terms }, (_, term) => 2 / (2 * (terms - term) - 1));

/** x = 2ᵏ · mantissa, with the mantissa between √½ and √2. */
export function normalized(x: Value): { k: Value; mantissa: Value } {
  // Scaling keeps subnormal and huge arguments within the range of pow2.
  const shift = op.select(op.lt(x, SMALLEST_NORMAL), 64, op.select(op.gt(x, 2 ** 1000), -64, 0));
  const scaled = op.mul(x, pow2(shift));
  const k = op.clamp(exponent(op.mul(scaled, Math.SQRT2)), -1022, 1022);
  return { k: op.sub(k, shift), mantissa: op.mul(scaled, pow2(op.neg(k))) };
}

/** A logarithm, given those of 2 and of e in its base. */
function logarithm(x: Value, ofTwo: number, ofE: number): Value {
  const { k, mantissa } = normalized(x);
  const s = op.div(op.sub(mantissa, 1), op.add(mantissa, 1));
  const result = op.add(op.mul(k, ofTwo), op.mul(s, polynomial(op.mul(s, s), atanhSeries(10)), ofE));
  const special = op.select(op.eq(x, 0), -Infinity, op.sqrt(x));
  return op.select(op.and(op.gt(x, 0), op.lt(x, Infinity)), result, special);
}

export const log = (x: Value): Value => logarithm(x, Math.LN2, 1);
export const log2 = (x: Value): Value => logarithm(x, 1, Math.LOG2E);

/** Exact at the powers of ten from 1e-30 to 1e30, so that a count of digits comes out right. */
export function log10(x: Value): Value {
  const result = logarithm(x, Math.LN2 * Math.LOG10E, Math.LOG10E);
  const whole = op.floor(op.add(result, 0.5));
  const powers = Array.from({ length: 61 }, (_, index) => Number(`1e${index - 30}`));
  return op.select(op.eq(x, op.table(powers, op.add(whole, 30))), whole, result);
}

export function log1p(x: Value): Value {
  const sum = op.add(x, 1);
  // The quotient makes up for the rounding of the sum.
  const result = op.mul(log(sum), op.div(x, op.sub(sum, 1)));
  return op.select(op.or(op.eq(sum, 1), op.eq(x, Infinity)), x, result);
}

/** ln(1 + `excess`), which for a huge x is ln 2x. */
function logOfDouble(x: Value, excess: Value): Value {
  const isHuge = op.gt(x, 2 ** 60);
  return op.add(log1p(op.select(isHuge, x, excess)), op.select(isHuge, Math.LN2, 0));
}

export function asinh(x: Value): Value {
  const [size, square] = [op.abs(x), op.mul(x, x)];
  return signedLike(x, logOfDouble(size, op.add(size, op.div(square, op.add(1, op.sqrt(op.add(1, square)))))));
}

export const acosh = (x: Value): Value =>
  logOfDouble(x, op.add(op.sub(x, 1), op.mul(op.sqrt(op.sub(x, 1)), op.sqrt(op.add(x, 1)))));

export function atanh(x: Value): Value {
  const size = op.abs(x);
  const ratio = op.select(op.gt(size, 1), -2, op.div(op.mul(size, 2), op.sub(1, size)));
  return signedLike(x, op.mul(log1p(ratio), 0.5));
}
