import type { Op } from './program.ts';

/** Adding this and taking it away again leaves the nearest integer. */
export const ROUNDER = 1.5 * 2 ** 52;

const scratch = new DataView(new ArrayBuffer(8));

export function exponent(x: number): number {
  scratch.setFloat64(0, x);
  return ((scratch.getUint16(0) >> 4) & 2047) - 1023;
}

/** `2 ** k` is not promised to be exact, so the powers are built from their bits. Entry k + 1023 is 2ᵏ. */
export const POWERS_OF_TWO = Float64Array.from({ length: 2048 }, (_, field) => {
  scratch.setFloat64(0, 0);
  scratch.setUint16(0, field << 4);
  return scratch.getFloat64(0);
});

/** An index as every back end reads it: rounded down and kept in range, with NaN as 0. */
export const boundedIndex = (index: number, length: number): number =>
  index > 0 ? Math.floor(Math.min(index, length - 1)) : 0;

type Rule = (args: readonly number[], imm: readonly number[]) => number;

/** The meaning of each operation that needs no memory. Conditions are 1 or 0, and words are unsigned. */
export const PURE: Partial<Record<Op, Rule>> = {
  const: (_, [value]) => value,
  truth: (_, [value]) => value,
  bits: (_, [value]) => value,
  copy: ([x]) => x,
  add: ([a, b]) => a + b,
  sub: ([a, b]) => a - b,
  mul: ([a, b]) => a * b,
  div: ([a, b]) => a / b,
  neg: ([x]) => -x,
  abs: ([x]) => Math.abs(x),
  sqrt: ([x]) => Math.sqrt(x),
  floor: ([x]) => Math.floor(x),
  nearest: ([x]) => x + ROUNDER - ROUNDER,
  pow2: ([k]) => POWERS_OF_TWO[(k + 1023) & 2047],
  exponent: ([x]) => exponent(x),
  least: ([a, b]) => (a < b ? a : b),
  most: ([a, b]) => (a > b ? a : b),
  select: ([test, a, b]) => (test ? a : b),
  gate: ([test, a, b]) => (test ? a : b),
  require: ([test, x]) => (test ? x : Number.NaN),
  real: ([word]) => word,
  lt: ([a, b]) => Number(a < b),
  le: ([a, b]) => Number(a <= b),
  eq: ([a, b]) => Number(a === b),
  and: ([a, b]) => a & b,
  or: ([a, b]) => a | b,
  not: ([a]) => 1 - a,
  word: ([x]) => x >>> 0,
  iadd: ([a, b]) => (a + b) >>> 0,
  xor: ([a, b]) => (a ^ b) >>> 0,
  rotl: ([x], [places]) => ((x << places) | (x >>> (32 - places))) >>> 0,
};
