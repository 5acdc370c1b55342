import { op, type Signal, type Value } from '../engine/index.ts';

/*
 * Matrix algebra inside a block's equations, on entries that may be signals. Plain numbers are worked out at once.
 * What depends on parameters alone is computed once a run, and again after a retune.
 */

export type Entry = number | Signal | Value;
export type Rows = readonly (readonly Entry[])[];

const bare = (entry: Entry): Value => op.withUnit(op.expectWidth(entry, 1, 'an entry of its model'), undefined);
const lifted =
  (plain: (a: number, b: number) => number, traced: (a: Value, b: Value) => Value) =>
  (a: Entry, b: Entry): Entry =>
    typeof a === 'number' && typeof b === 'number' ? plain(a, b) : traced(bare(a), bare(b));
const [sum, product, quotient] = [
  lifted((a, b) => a + b, op.add),
  lifted((a, b) => a * b, op.mul),
  lifted((a, b) => a / b, op.div),
];
const isLarger = lifted(
  (a, b) => Number(Math.abs(a) > Math.abs(b)),
  (a, b) => op.gt(op.abs(a), op.abs(b)),
);

// A 0 stays the number 0, and so no wire.
export const plus = (a: Entry, b: Entry): Entry => (a === 0 ? b : b === 0 ? a : sum(a, b));
export const times = (a: Entry, b: Entry): Entry => (a === 0 || b === 0 ? 0 : product(a, b));
export const over = (a: Entry, b: Entry): Entry => (a === 0 ? 0 : quotient(a, b));
const picked = (condition: Entry, a: Entry, b: Entry): Entry =>
  a === b ? a : typeof condition === 'number' ? (condition ? a : b) : op.select(condition, bare(a), bare(b));

export const identity = (size: number): Rows =>
  Array.from({ length: size }, (_, row) => Array.from({ length: size }, (_, column) => Number(row === column)));
export const scaled = (a: Rows, factor: number): Rows => a.map((row) => row.map((entry) => times(entry, factor)));
export const added = (a: Rows, b: Rows): Rows => a.map((row, i) => row.map((entry, j) => plus(entry, b[i][j])));
export const multiplied = (a: Rows, b: Rows): Rows =>
  a.map((row) => b[0].map((_, j) => row.reduce((total, entry, k) => plus(total, times(entry, b[k][j])), 0)));

/** Enough for entries of up to a million: a pole a million times faster than the tick. */
const SQUARINGS = 30;

/** By scaling and squaring. It works on eᴹ − I, which loses no digits to a scaling that was more than enough. */
export function exponential(matrix: Rows): Rows {
  const small = scaled(matrix, 2 ** -SQUARINGS);
  let excess = small;
  for (const order of [5, 4, 3, 2]) excess = added(small, scaled(multiplied(small, excess), 1 / order));
  for (let round = 0; round < SQUARINGS; round++) excess = added(scaled(excess, 2), multiplied(excess, excess));
  return added(excess, identity(matrix.length));
}

/** By Gauss-Jordan elimination with partial pivoting. Undefined if the numbers show that there is none. */
export function inverse(matrix: Rows): Rows | undefined {
  const rows = identity(matrix.length).map((row, index) => [...matrix[index], ...row]);
  for (const pivot of rows.keys()) {
    for (let below = pivot + 1; below < rows.length; below++) {
      const [upper, lower] = [rows[pivot], rows[below]];
      const swaps = lower[pivot] === 0 ? 0 : isLarger(lower[pivot], upper[pivot]);
      rows[pivot] = upper.map((entry, column) => picked(swaps, lower[column], entry));
      rows[below] = lower.map((entry, column) => picked(swaps, upper[column], entry));
    }
    if (rows[pivot][pivot] === 0) return undefined;
    const lead = rows[pivot].map((entry) => over(entry, rows[pivot][pivot]));
    for (const [index, row] of rows.entries()) {
      const factor = times(row[pivot], -1);
      rows[index] = index === pivot ? lead : row.map((entry, column) => plus(entry, times(factor, lead[column])));
    }
  }
  return rows.map((row) => row.slice(rows.length));
}
