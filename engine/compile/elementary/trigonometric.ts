import * as op from '../../graph/op.ts';
import type { Value } from '../../graph/value.ts';
import { exponent, nearest, polynomial, pow2 } from './primitives.ts';

const PRECISION = 1280n;
const DIGIT_BITS = 24;
const DIGITS_USED = 8;
/** Up to here the count of quarter turns has 20 bits, and three parts of π/2 are enough. */
const NEAR = 1.5e6;

/** π/2 in parts, and the base-2²⁴ digits of 2/π, from Machin's formula in fixed point. */
function constants(): { halfPi: number[]; digits: Float64Array } {
  const arccot = (n: bigint): bigint => {
    let sum = 0n;
    for (let power = (1n << PRECISION) / n, odd = 1n; power !== 0n; power /= -n * n, odd += 2n) sum += power / odd;
    return sum;
  };
  const halfPi = 8n * arccot(5n) - 2n * arccot(239n);
  const inverse = (1n << (2n * PRECISION)) / halfPi;
  const slice = (value: bigint, end: number, bits: number): number =>
    Number(BigInt.asUintN(bits, value >> (PRECISION - BigInt(end))));
  return {
    halfPi: [slice(halfPi, 32, 33) / 2 ** 32, slice(halfPi, 65, 33) / 2 ** 65, slice(halfPi, 118, 53) / 2 ** 118],
    digits: Float64Array.from({ length: 50 }, (_, place) => slice(inverse, DIGIT_BITS * (place + 1), DIGIT_BITS)),
  };
}

/** Payne and Hanek's reduction: only the digits of 2/π that matter modulo 4 meet x, and every product is exact. */
function reduceFar(x: Value, digits: Float64Array): { turns: Value; rest: Value } {
  const skipped = op.max(op.floor(op.div(op.sub(exponent(x), 54), DIGIT_BITS)), 0);
  const scaled = op.mul(op.abs(x), pow2(op.mul(skipped, -DIGIT_BITS)));
  const cut = op.clamp(op.sub(exponent(scaled), 26), -64, 64);
  const high = op.mul(op.floor(op.mul(scaled, pow2(op.neg(cut)))), pow2(cut));
  const halves = [high, op.sub(scaled, high)];
  let [turns, head, tail] = [op.vector(0), op.vector(0), op.vector(0)];
  for (let place = 0; place < DIGITS_USED; place++) {
    const digit = op.mul(op.table(digits, op.add(skipped, place)), 2 ** (-DIGIT_BITS * (place + 1)));
    for (const half of halves) {
      const product = op.mul(half, digit);
      const term = place > 3 ? product : op.sub(product, op.mul(op.floor(op.mul(product, 0.25)), 4));
      const sum = op.add(head, term);
      const taken = op.sub(sum, head);
      tail = op.add(tail, op.add(op.sub(head, op.sub(sum, taken)), op.sub(term, taken)));
      turns = op.add(turns, nearest(sum));
      head = op.sub(sum, nearest(sum));
    }
  }
  const sign = op.select(op.lt(x, 0), -1, 1);
  return { turns: op.mul(turns, sign), rest: op.mul(op.add(head, tail), Math.PI / 2, sign) };
}

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
/** The Taylor series of the cosine (from power 0) or of sin x / x (from power 1), in powers of x². */
const taylor = (firstPower: number): number[] =>
  [7, 6, 5, 4, 3, 2, 1, 0].map((term) => (-1) ** term / factorial(2 * term + firstPower));

export function sincos(x: Value): Value[] {
  const { halfPi, digits } = constants();
  const nearTurns = nearest(op.mul(x, 2 / Math.PI));
  const nearRest = halfPi.reduce((rest, part) => op.sub(rest, op.mul(nearTurns, part)), x);
  const [isFar, far] = [op.gt(op.abs(x), NEAR), reduceFar(x, digits)];
  const [turns, rest] = [op.when(isFar, far.turns, nearTurns), op.when(isFar, far.rest, nearRest)];
  const square = op.mul(rest, rest);
  const [sine, cosine] = [op.mul(rest, polynomial(square, taylor(1))), polynomial(square, taylor(0))];
  // Rotates by the whole quarter turns. Their sine and cosine are 0 or ±1, so this is exact.
  const back = op.sub(op.mul(nearest(op.mul(turns, 0.25)), 4), turns);
  const [turnCosine, backSine] = [op.sub(1, op.abs(back)), op.mul(back, op.sub(2, op.abs(back)))];
  return [
    op.sub(op.mul(sine, turnCosine), op.mul(cosine, backSine)),
    op.add(op.mul(cosine, turnCosine), op.mul(sine, backSine)),
  ];
}
