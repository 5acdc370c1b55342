import type { Product } from './product.ts';

const BLOCK = 4;
const PANEL = 72;

/** Rounds up to whole vector registers. */
export const padded = (count: number): number => (count + 7) & -8;

/** A row length of an odd number of cache lines, so that a column does not crowd into a few cache sets. */
export const strideFor = (columns: number): number => padded(columns) | 8;

/** Factors a symmetric matrix, plus a diagonal, as UᵀU. Blocks of rows leave most of the work to `product`. */
export class Cholesky {
  private readonly upper: Float64Array;
  private readonly inverse: Float64Array;

  constructor(
    private readonly size: number,
    private readonly stride: number,
    private readonly product: Product,
  ) {
    this.upper = new Float64Array(size * stride);
    this.inverse = new Float64Array(size * stride);
  }

  /** Reads the upper triangle of `matrix`. False if the sum is not positive definite. */
  factor(matrix: Float64Array, diagonal: Float64Array, shift: number): boolean {
    const { size, stride, upper, product } = this;
    upper.set(matrix.subarray(0, upper.length));
    for (let i = 0; i < size; i++) upper[i * stride + i] += diagonal[i] + shift;
    for (let first = 0; first < size; first += BLOCK) {
      const [rows, from] = [Math.min(BLOCK, size - first), first & -8];
      const columns = padded(size) - from;
      product(
        upper,
        first * stride + from,
        stride,
        upper,
        first,
        1,
        stride,
        upper,
        from,
        stride,
        rows,
        columns,
        first,
        -1,
        0,
      );
      for (let i = first; i < first + rows; i++) {
        this.eliminate(upper, first, i, i, size);
        const pivot = upper[i * stride + i];
        if (!(pivot > 0)) return false;
        scale(upper, i * stride + i, i * stride + size, 1 / Math.sqrt(pivot));
      }
    }
    return true;
  }

  /** Takes the earlier rows of a block out of row `i` of `target`, between two columns. */
  private eliminate(target: Float64Array, first: number, i: number, from: number, to: number): void {
    const { stride, upper } = this;
    const row = i * stride;
    for (let k = first; k < i; k++) {
      const earlier = k * stride;
      const factor = upper[earlier + i];
      for (let j = from; j < to; j++) target[row + j] -= factor * target[earlier + j];
    }
  }

  /** Replaces `x` with (UᵀU)⁻¹x. */
  solve(x: Float64Array): void {
    const { size, stride, upper } = this;
    for (let i = 0; i < size; i++) {
      const row = i * stride;
      const value = (x[i] /= upper[row + i]);
      for (let j = i + 1; j < size; j++) x[j] -= value * upper[row + j];
    }
    for (let i = size - 1; i >= 0; i--) {
      const row = i * stride;
      let sum = x[i];
      for (let j = i + 1; j < size; j++) sum -= upper[row + j] * x[j];
      x[i] = sum / upper[row + i];
    }
  }

  /** The diagonal of (UᵀU)⁻¹, which is the squared length of each column of U⁻ᵀ. */
  inverseDiagonal(): Float64Array {
    const { size, stride, upper, inverse, product } = this;
    const diagonal = new Float64Array(size);
    inverse.fill(0);
    for (let first = 0; first < size; first += BLOCK) {
      const rows = Math.min(BLOCK, size - first);
      // U⁻ᵀ is lower triangular, so a panel of its columns starts on the diagonal.
      for (let from = 0; from < first; from += PANEL) {
        const [columns, corner] = [Math.min(PANEL, padded(first) - from), from * stride];
        product(
          inverse,
          first * stride + from,
          stride,
          upper,
          corner + first,
          1,
          stride,
          inverse,
          corner + from,
          stride,
          rows,
          columns,
          first - from,
          -1,
          0,
        );
      }
      for (let i = first; i < first + rows; i++) {
        const row = i * stride;
        inverse[row + i] = 1;
        this.eliminate(inverse, first, i, 0, i);
        scale(inverse, row, row + i + 1, 1 / upper[row + i]);
        for (let j = 0; j <= i; j++) diagonal[j] += inverse[row + j] * inverse[row + j];
      }
    }
    return diagonal;
  }
}

function scale(values: Float64Array, from: number, to: number, factor: number): void {
  for (let index = from; index < to; index++) values[index] *= factor;
}
