import * as op from '../../graph/op.ts';
import type { Value } from '../../graph/value.ts';
import { exponent, nearest, polynomial, pow2 } from './primitives.ts';

// ln 2 in two parts. The first has 32 bits, so its product with any exponent is exact.
const LN2_HIGH = 2977044471 / 2 ** 32;
const LN2_LOW = 1.9082149292705877e-10;

/** eˣ = 2ᵏ (even + odd) / (even − odd): range reduction, then the 5/5 Padé approximant with its division left open. */
function expParts(x: Value): { k: Value; even: Value; odd: Value } {
  const k = nearest(op.mul(x, Math.LOG2E));
  const r = op.sub(op.sub(x, op.mul(k, LN2_HIGH)), op.mul(k, LN2_LOW));
  const square = op.mul(r, r);
  return { k, even: polynomial(square, [1, 112, 1008]), odd: op.mul(r, polynomial(square, [1 / 30, 14, 504])) };
}

export function exp(x: Value): Value {
  const { k, even, odd } = expParts(op.clamp(x, -746, 710));
  // Two half steps reach the subnormal numbers and infinity.
  const half = nearest(op.mul(k, 0.5));
  return op.mul(op.div(op.add(even, odd), op.sub(even, odd)), pow2(half), pow2(op.sub(k, half)));
}

/** Below −708 it stays at about 3e-308, the least normal number, where the true value is smaller still. */
export function logsig(x: Value): Value {
  const { k, even, odd } = expParts(op.clamp(x, -708, 40));
  const rising = op.mul(op.add(even, odd), pow2(k));
  return op.div(rising, op.add(rising, op.sub(even, odd)));
}

export function tanh(x: Value): Value {
  const { k, even, odd } = expParts(op.mul(op.clamp(x, -20, 20), 2));
  // In this form nothing cancels near 0, where k is 0 and the quotient is odd / even.
  const scale = pow2(k);
  const [less, more] = [op.sub(1, scale), op.add(1, scale)];
  return op.div(op.sub(op.mul(odd, more), op.mul(even, less)), op.sub(op.mul(even, more), op.mul(odd, less)));
}

export const relu = (x: Value): Value => op.max(x, 0);

const SMALLEST_NORMAL = 2 ** -1022;
/** 2 atanh(s) / s in powers of s². */
const ATANH_SERIES = Array.from({ length: 10 }, (_, term) => 2 / (19 - 2 * term));

export function log(x: Value): Value {
  // Scaling keeps subnormal and huge arguments within the range of pow2.
  const shift = op.select(op.lt(x, SMALLEST_NORMAL), 64, op.select(op.gt(x, 2 ** 1000), -64, 0));
  const scaled = op.mul(x, pow2(shift));
  const k = op.clamp(exponent(op.mul(scaled, Math.SQRT2)), -1022, 1022);
  const mantissa = op.mul(scaled, pow2(op.neg(k)));
  const s = op.div(op.sub(mantissa, 1), op.add(mantissa, 1));
  const result = op.add(op.mul(op.sub(k, shift), Math.LN2), op.mul(s, polynomial(op.mul(s, s), ATANH_SERIES)));
  const special = op.select(op.eq(x, 0), -Infinity, op.sqrt(x));
  return op.select(op.and(op.gt(x, 0), op.lt(x, Infinity)), result, special);
}
