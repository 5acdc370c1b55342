import { addScaled } from '../vectors.ts';
import type { Chain } from './chain.ts';
import { inverse, times } from './small-matrix.ts';

/** A true pivot is a chance of escape, and never this small on a map that we accept. */
const ZERO_PIVOT = 1e-8;

/** A sparse triangular matrix that is built row by row. */
class Triangle {
  readonly first: Int32Array;
  columns: Int32Array;
  values: Float64Array;
  length = 0;

  constructor(size: number) {
    this.first = new Int32Array(size + 1);
    this.columns = new Int32Array(size * 16);
    this.values = new Float64Array(size * 16);
  }

  push(column: number, value: number): void {
    if (this.length === this.columns.length) {
      const { columns, values } = this;
      this.columns = new Int32Array(this.length * 2);
      this.values = new Float64Array(this.length * 2);
      this.columns.set(columns);
      this.values.set(values);
    }
    this.columns[this.length] = column;
    this.values[this.length++] = value;
  }
}

/** x[row] = (x[row] − the row of the triangle · x) · scale[row], from one row towards another. */
function substitute(triangle: Triangle, x: Float64Array, scale: Float64Array, from: number, end: number): void {
  const { first, columns, values } = triangle;
  for (let row = from, step = from < end ? 1 : -1; row !== end; row += step) {
    const last = first[row + 1] - 1;
    let sum = x[row];
    let other = 0;
    let at = first[row];
    for (; at < last; at += 2) {
      sum -= values[at] * x[columns[at]];
      other += values[at + 1] * x[columns[at + 1]];
    }
    if (at === last) other += values[at] * x[columns[at]];
    x[row] = (sum - other) * scale[row];
  }
}

/** The LU factors of I − P, where P is a chain's matrix. One set serves every target. */
export class Factors {
  private readonly lower: Triangle;
  private readonly upper: Triangle;
  private readonly inversePivots: Float64Array;
  private readonly ones: Float64Array;
  /** A walk with no target never ends, so I − P is singular. It leaks at these states, and `stoppingAt` undoes that. */
  private readonly leaks: { state: number; response: Float64Array }[];

  constructor({ size, first, to, chance }: Chain) {
    const [lower, upper] = [new Triangle(size), new Triangle(size)];
    const [inversePivots, work] = [new Float64Array(size), new Float64Array(size)];
    const leaking: number[] = [];
    for (let row = 0; row < size; row++) {
      const beyond: number[] = [];
      let lowest = row;
      work[row] = 1;
      for (let move = first[row]; move < first[row + 1]; move++) {
        work[to[move]] = -chance[move];
        if (to[move] > row) beyond.push(to[move]);
        lowest = Math.min(lowest, to[move]);
      }
      const { first: starts, columns, values } = upper;
      for (let column = lowest; column < row; column++) {
        if (work[column] === 0) continue;
        const factor = work[column] * inversePivots[column];
        work[column] = 0;
        lower.push(column, factor);
        for (let at = starts[column], end = starts[column + 1]; at < end; at++) {
          const other = columns[at];
          if (work[other] === 0 && other > row) beyond.push(other);
          work[other] -= factor * values[at];
        }
      }
      if (work[row] < ZERO_PIVOT) {
        leaking.push(row);
        work[row] += 1;
      }
      inversePivots[row] = 1 / work[row];
      work[row] = 0;
      for (const column of beyond) {
        upper.push(column, work[column]);
        work[column] = 0;
      }
      lower.first[row + 1] = lower.length;
      upper.first[row + 1] = upper.length;
    }
    this.lower = lower;
    this.upper = upper;
    this.inversePivots = inversePivots;
    this.ones = work.fill(1);
    this.leaks = leaking.map((state) => ({ state, response: this.responseTo(state) }));
  }

  /**
   * Solves x = b + P·x in place, with x held at 0 on these states: the b that the walk gathers, from each state,
   * until it first enters one of them.
   */
  stoppingAt(states: readonly number[]): (b: Float64Array) => void {
    const held = [...states.map((state) => ({ state, response: this.responseTo(state) })), ...this.leaks];
    const isLeak = (index: number): boolean => index >= states.length;
    const coupling = held.flatMap(({ state }, row) =>
      held.map(({ response }, column) => response[state] - Number(row === column && isLeak(row))),
    );
    const correction = inverse(coupling, held.length);
    return (x) => {
      this.solve(x, 0);
      const misses = held.map(({ state }) => -x[state]);
      for (const [index, amount] of times(correction, misses).entries()) addScaled(x, amount, held[index].response);
      for (const state of states) x[state] = 0;
    };
  }

  private responseTo(state: number): Float64Array {
    const x = new Float64Array(this.ones.length);
    x[state] = 1;
    this.solve(x, state);
    return x;
  }

  private solve(x: Float64Array, firstNonZero: number): void {
    substitute(this.lower, x, this.ones, firstNonZero, x.length);
    substitute(this.upper, x, this.inversePivots, x.length - 1, -1);
  }
}
