import { addScaled, dot } from '../vectors.ts';
import type { Chain } from './chain.ts';
import { inverse, type Matrix, squared, times } from './small-matrix.ts';

const MOST_DIMENSIONS = 48;
const MOST_DOUBLINGS = 44;

/** S(k) = output · matrixᵏ · input: the chance that a count is still running after k. */
export class Decay {
  constructor(
    private readonly matrix: Matrix,
    private readonly input: readonly number[],
    private readonly output: readonly number[],
  ) {}

  /** S, on a straight line between whole numbers. */
  at(count: number): number {
    if (count < 0) return 1;
    let [state, power] = [this.input, this.matrix];
    for (let rest = Math.floor(count); rest > 0; rest = Math.floor(rest / 2)) {
      if (rest % 2 === 1) state = times(power, state);
      power = squared(power, state.length);
    }
    const [before, after] = [this.read(state), this.read(times(this.matrix, state))];
    return before + (after - before) * (count % 1);
  }

  /** Where `at` falls to this risk, or NaN if it never does. */
  fallsTo(risk: number): number {
    // Rounding must not turn an exact tie, such as one half, into a miss.
    const level = risk * (1 + 1e-10);
    if (this.read(this.input) <= level) return 0;
    const powers = [this.matrix];
    while (this.read(times(powers[powers.length - 1], this.input)) > level) {
      if (powers.length === MOST_DOUBLINGS) return Number.NaN;
      powers.push(squared(powers[powers.length - 1], this.input.length));
    }
    let [state, count] = [this.input, 0];
    for (let bit = powers.length - 2; bit >= 0; bit--) {
      const later = times(powers[bit], state);
      if (this.read(later) > level) [state, count] = [later, count + 2 ** bit];
    }
    const before = this.read(state);
    return count + (before - level) / (before - this.read(times(this.matrix, state)));
  }

  private read(state: readonly number[]): number {
    let sum = 0;
    for (let index = 0; index < state.length; index++) sum += state[index] * this.output[index];
    return sum;
  }
}

/** Something that is counted along a walk. */
export interface Count {
  /** For each move, its chance times the chance that it adds one to the count. */
  readonly weights: Float64Array;
  /** If given, only the moves from these states count, and they all do. */
  readonly only?: Uint8Array;
}

export interface Accuracy {
  /** The share of walks that may still be running at the quantile. */
  readonly risk: number;
  /** The error allowed in that quantile, given its size. */
  tolerance(quantile: number): number;
  /** Other counts at which S is wanted. */
  readonly probes: readonly number[];
}

function spread({ size, first, to }: Chain, weights: Float64Array, from: Float64Array, result: Float64Array): void {
  for (let state = 0, move = 0; state < size; state++) {
    let sum = 0;
    for (const end = first[state + 1]; move < end; move++) sum += weights[move] * from[to[move]];
    result[state] = sum;
  }
}

/** With H the projection of (I − P)⁻¹W, S(k) = [(I + H)⁻¹H]ᵏ (I + H)⁻¹ applied to the vector of means. */
function decayOf(columns: readonly number[][], length: number, output: readonly number[]): Decay {
  const size = columns.length;
  const shifted: Matrix = [];
  for (let row = 0; row < size; row++)
    for (let column = 0; column < size; column++) shifted.push((columns[column][row] ?? 0) + Number(row === column));
  const inverted = inverse(shifted, size);
  return new Decay(
    inverted.map((value, index) => Number(index % (size + 1) === 0) - value),
    output.map((_, row) => inverted[row * size] * length),
    [...output],
  );
}

/**
 * Finds the distribution of a count by Arnoldi's method on the inverse of the chain. That finds the slowest modes
 * first, so a handful of solves does the work of any number of steps. There is no `decay` if it did not converge,
 * as when a walk is all but certain of its length.
 *
 * `space` holds vectors from call to call.
 */
export function reduce(
  chain: Chain,
  solve: (b: Float64Array) => void,
  { weights, only }: Count,
  { risk, tolerance, probes }: Accuracy,
  space: Float64Array[],
): { mean: number; decay?: Decay; holdsAtProbes?: boolean } {
  const { size } = chain;
  const vectorAfter = (previous: Float64Array, index: number): Float64Array => {
    space[index] ??= new Float64Array(size);
    const next = space[index];
    spread(chain, weights, previous, next);
    if (only && index === 1) next.set(only);
    solve(next);
    if (only) for (let state = 0; state < size; state++) next[state] *= only[state];
    return next;
  };
  space[0] ??= new Float64Array(size).fill(1);
  let vector = vectorAfter(space[0], 1);
  const [mean, length] = [vector[size - 1], Math.sqrt(dot(vector, vector))];
  const [columns, output]: [number[][], number[]] = [[], []];
  let [norm, earlier, answers] = [length, [Infinity], [Number.NaN]];
  let settled: Decay | undefined;
  for (let dimensions = 1; dimensions <= MOST_DIMENSIONS; dimensions++) {
    for (let state = 0; state < size; state++) vector[state] *= 1 / norm;
    output.push(vector[size - 1]);
    vector = vectorAfter(vector, dimensions + 1);
    const column: number[] = [];
    for (let index = 1; index <= dimensions; index++) {
      column.push(dot(space[index], vector));
      addScaled(vector, -column[index - 1], space[index]);
    }
    norm = Math.sqrt(dot(vector, vector));
    columns.push([...column, norm]);
    const isWhole = norm < 1e-11 * columns[0][0];
    if (!isWhole && dimensions > 12 && dimensions % 3 !== 0) continue;
    const decay = decayOf(columns, length, output);
    const latest = [decay.fallsTo(risk), ...probes.map((probe) => decay.at(probe))];
    const changes = latest.map((value, index) => Math.abs(value - answers[index]) / (index ? 2e-5 : tolerance(value)));
    // Two answers can agree by chance, so the one before them has to be near as well.
    const hasSettled = changes.map((change, index) => (change <= 1 && earlier[index] <= 100) || isWhole);
    if (hasSettled[0] && Number.isFinite(latest[0])) settled = decay;
    if (settled === decay && hasSettled.every(Boolean)) return { mean, decay, holdsAtProbes: true };
    if (isWhole) break;
    [earlier, answers] = [changes, latest];
  }
  return { mean, decay: settled };
}
