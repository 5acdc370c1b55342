import { padded, strideFor } from './cholesky.ts';
import type { Product } from './product.ts';

/** Normalised columns of equal length. */
export interface Samples {
  readonly inputs: readonly Float64Array[];
  readonly targets: readonly Float64Array[];
}

/** Rows are taken this many at a time, so memory follows the weights and not the data. */
const CHUNK = 120;

/** Where each layer's weights start, and then their total. A neuron has a weight for each input, then its bias. */
export function weightOffsets(sizes: readonly number[]): number[] {
  const offsets = [0];
  for (let layer = 1; layer < sizes.length; layer++)
    offsets.push(offsets[layer - 1] + sizes[layer] * (sizes[layer - 1] + 1));
  return offsets;
}

/** Evaluates and differentiates a network of tanh layers and a linear one, over a flat vector of weights. */
export class Perceptron {
  readonly offsets: readonly number[];
  readonly weightCount: number;
  /** The row length of `normalEquations`. */
  readonly stride: number;
  /** For each layer, a row a neuron and a column a sample, and then a row of ones for the biases. */
  private readonly values: Float64Array[];
  /** The derivatives of one output by each neuron's sum, laid out as `values`. */
  private readonly slopes: Float64Array[];
  private readonly jacobian: Float64Array;
  private readonly column: Float64Array;

  /** `sizes` counts the inputs, each hidden layer and the outputs. */
  constructor(
    readonly sizes: readonly number[],
    readonly product: Product,
  ) {
    this.offsets = weightOffsets(sizes);
    this.weightCount = this.offsets[sizes.length - 1];
    this.stride = strideFor(this.weightCount + 1);
    this.values = sizes.map((size) => new Float64Array((size + 1) * CHUNK).fill(1));
    this.slopes = sizes.map((size) => new Float64Array(size * CHUNK));
    this.jacobian = new Float64Array(CHUNK * this.stride);
    this.column = new Float64Array(Math.max(...sizes) + 1);
  }

  /** Runs the network on `rows`, and calls `visit` with the outputs of each chunk. */
  private forward(
    weights: Float64Array,
    { inputs }: Samples,
    rows: Int32Array,
    visit: (outputs: Float64Array, first: number, count: number) => void,
  ): void {
    const { sizes, offsets, values, product } = this;
    const last = sizes.length - 1;
    for (let first = 0; first < rows.length; first += CHUNK) {
      const count = Math.min(CHUNK, rows.length - first);
      for (let input = 0; input < inputs.length; input++)
        gather(values[0], input * CHUNK, inputs[input], rows, first, count);
      for (let layer = 1; layer <= last; layer++) {
        const [neurons, fanIn] = [sizes[layer], sizes[layer - 1] + 1];
        const sums = values[layer].fill(0, 0, neurons * CHUNK);
        product(
          sums,
          0,
          CHUNK,
          weights,
          offsets[layer - 1],
          fanIn,
          1,
          values[layer - 1],
          0,
          CHUNK,
          neurons,
          padded(count),
          fanIn,
          1,
          0,
        );
        if (layer < last) squash(sums, neurons, count);
      }
      visit(values[last], first, count);
    }
  }

  /** One column an output. */
  predict(weights: Float64Array, samples: Samples, rows: Int32Array): Float64Array[] {
    const columns = samples.targets.map(() => new Float64Array(rows.length));
    this.forward(weights, samples, rows, (outputs, first, count) => {
      for (const [index, column] of columns.entries())
        column.set(outputs.subarray(index * CHUNK, index * CHUNK + count), first);
    });
    return columns;
  }

  squaredError(weights: Float64Array, samples: Samples, rows: Int32Array): number {
    let total = 0;
    this.forward(weights, samples, rows, (outputs, first, count) => {
      let sum = 0;
      for (let output = 0; output < samples.targets.length; output++) {
        const targets = samples.targets[output];
        for (let row = 0; row < count; row++) {
          const error = targets[rows[first + row]] - outputs[output * CHUNK + row];
          sum += error * error;
        }
      }
      total += sum;
    });
    return total;
  }

  /** Fills the upper triangle of [J e]ᵀ[J e], where e is the errors: JᵀJ, then a last column of Jᵀe and eᵀe. */
  normalEquations(weights: Float64Array, samples: Samples, rows: Int32Array, matrix: Float64Array): void {
    const { jacobian, stride, weightCount, product } = this;
    matrix.fill(0);
    this.forward(weights, samples, rows, (outputs, first, count) => {
      for (const [output, targets] of samples.targets.entries()) {
        this.backward(weights, output, count);
        for (let layer = 1; layer < this.sizes.length; layer++) this.fillJacobian(layer, count);
        for (let row = 0; row < count; row++)
          jacobian[row * stride + weightCount] = targets[rows[first + row]] - outputs[output * CHUNK + row];
        product(
          matrix,
          0,
          stride,
          jacobian,
          0,
          1,
          stride,
          jacobian,
          0,
          stride,
          weightCount + 1,
          padded(weightCount + 1),
          count,
          1,
          1,
        );
      }
    });
  }

  private backward(weights: Float64Array, output: number, count: number): void {
    const { sizes, offsets, values, slopes, product } = this;
    slopes[sizes.length - 1].fill(0).fill(1, output * CHUNK, (output + 1) * CHUNK);
    for (let layer = sizes.length - 2; layer > 0; layer--) {
      const [slope, value, neurons] = [slopes[layer].fill(0), values[layer], sizes[layer]];
      product(
        slope,
        0,
        CHUNK,
        weights,
        offsets[layer],
        1,
        neurons + 1,
        slopes[layer + 1],
        0,
        CHUNK,
        neurons,
        padded(count),
        sizes[layer + 1],
        1,
        0,
      );
      for (let index = 0; index < slope.length; index++) slope[index] *= 1 - value[index] * value[index];
    }
  }

  private fillJacobian(layer: number, count: number): void {
    const { jacobian, stride, column } = this;
    const slopes = this.slopes[layer];
    const below = this.values[layer - 1];
    const neurons = this.sizes[layer];
    const fanIn = this.sizes[layer - 1] + 1;
    const offset = this.offsets[layer - 1];
    for (let row = 0; row < count; row++) {
      for (let input = 0; input < fanIn; input++) column[input] = below[input * CHUNK + row];
      for (let neuron = 0, at = row * stride + offset; neuron < neurons; neuron++, at += fanIn) {
        const slope = slopes[neuron * CHUNK + row];
        for (let input = 0; input < fanIn; input++) jacobian[at + input] = slope * column[input];
      }
    }
  }
}

function gather(
  to: Float64Array,
  at: number,
  from: Float64Array,
  rows: Int32Array,
  first: number,
  count: number,
): void {
  for (let row = 0; row < count; row++) to[at + row] = from[rows[first + row]];
}

/** tanh, by way of exp, which V8 computes several times faster. */
function squash(sums: Float64Array, neurons: number, count: number): void {
  for (let neuron = 0; neuron < neurons; neuron++) {
    for (let at = neuron * CHUNK, end = at + count; at < end; at++) sums[at] = 1 - 2 / (1 + Math.exp(2 * sums[at]));
  }
}
