import * as op from '../../graph/op.ts';
import type { Operand, Value } from '../../graph/value.ts';
import { nearest, polynomial, pow2 } from './primitives.ts';

// ln 2 in two parts. The first has 32 bits, so its product with any exponent is exact.
export const LN2_HIGH = 2977044471 / 2 ** 32;
export const LN2_LOW = 1.9082149292705877e-10;

/** eˣ = 2ᵏ (even + odd) / (even − odd): range reduction, then the 5/5 Padé approximant with its division left open. */
function expParts(x: Value, correction?: Value): { k: Value; even: Value; odd: Value } {
  const k = nearest(op.mul(x, Math.LOG2E));
  const reduced = op.sub(op.sub(x, op.mul(k, LN2_HIGH)), op.mul(k, LN2_LOW));
  const r = correction ? op.add(reduced, correction) : reduced;
  const square = op.mul(r, r);
  return { k, even: polynomial(square, [1, 112, 1008]), odd: op.mul(r, polynomial(square, [1 / 30, 14, 504])) };
}

/** e to the power x + `correction`, divided by 2 to the power `halvings`. */
export function scaledExp(x: Value, halvings: Operand, correction?: Value): Value {
  const { k, even, odd } = expParts(op.clamp(x, -746, 711), correction);
  // Two half steps reach the subnormal numbers and infinity.
  const half = nearest(op.mul(k, 0.5));
  return op.mul(op.div(op.add(even, odd), op.sub(even, odd)), pow2(half), pow2(op.sub(op.sub(k, half), halvings)));
}

export const exp = (x: Value): Value => scaledExp(x, 0);

export function expm1(x: Value): Value {
  const { even, odd } = expParts(x);
  return op.select(op.lt(op.abs(x), 0.34), op.div(op.mul(odd, 2), op.sub(even, odd)), op.sub(exp(x), 1));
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

export function cosh(x: Value): Value {
  const half = scaledExp(op.abs(x), 1);
  return op.add(half, op.div(0.25, half));
}

export const sinh = (x: Value): Value => op.mul(tanh(x), cosh(x));

export const relu = (x: Value): Value => op.max(x, 0);
