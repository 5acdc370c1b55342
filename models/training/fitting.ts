import type { Channel, Layer } from '../../blocks/neural.ts';
import { choose, InputError, wholeNumber } from '../../engine/errors.ts';
import type { Backend } from '../../engine/index.ts';
import { channelOf, type DataSet, samplesOf } from './data.ts';
import { type Evidence, LevenbergMarquardt } from './levenberg-marquardt.ts';
import { Perceptron, type Samples, weightOffsets } from './perceptron.ts';
import { productFor } from './product.ts';
import { seededRandom, shuffle } from './random.ts';

export interface FitOptions {
  /** The neurons in each hidden layer. Default `[10]`. */
  hidden?: readonly number[];
  /** Of the hidden layers. Default `logsig`. The two give the same function, with different weights. */
  activation?: 'logsig' | 'tansig';
  /** Default `bayesian`. `none` is plain Levenberg-Marquardt. */
  regularization?: 'bayesian' | 'none';
  /** The most Levenberg-Marquardt steps in one fit. Default 500. */
  epochs?: number;
  /** Default 0. */
  seed?: number;
  /** Where matrices are multiplied. All give the same bits. */
  backend?: Backend;
}

export const DEFAULT_EPOCHS = 500;
/** An epoch's time grows with the cube of the weights, and here three matrices of their square take 400 MB. */
const MOST_WEIGHTS = 4000;
const TOLERANCE = 2e-3;
/** A large data set is first fitted on a sample of this many rows a weight, which then grows fourfold at a time. */
const FIRST_ROWS_A_WEIGHT = 25;
const GROWTH = 4;
const NOTABLE_REDUNDANCY = 2;
/** A cautious fit with this many times the squared error of a bold one has missed something real. */
const MISSED_PATTERN = 4;

/** Each neuron starts nearly linear, facing a random way, so the fit bends only where the data ask for it. */
function initialWeights({ sizes, offsets, weightCount }: Perceptron, random: () => number): Float64Array {
  const weights = new Float64Array(weightCount).map(() => 2 * random() - 1);
  for (let layer = 1; layer < sizes.length; layer++) {
    const fanIn = sizes[layer - 1];
    const length = layer === sizes.length - 1 ? 0.3 : layer === 1 ? 0.5 : 0.8;
    for (let at = offsets[layer - 1]; at < offsets[layer]; at += fanIn + 1) {
      const factor = length / Math.hypot(...weights.subarray(at, at + fanIn));
      for (let input = 0; input < fanIn; input++) weights[at + input] *= factor;
      weights[at + fanIn] *= layer === 1 ? 1.5 * length : 0.2;
    }
  }
  return weights;
}

/** One network as it is trained on chosen rows of a data set. */
export class Fitting {
  readonly hidden: readonly number[];
  readonly outputs: readonly Channel[];
  optimizer: LevenbergMarquardt;
  private readonly model: Perceptron;
  private readonly samples: Samples;
  private readonly random: () => number;
  private readonly epochs: number;
  private readonly activation: 'logsig' | 'tansig';

  constructor(data: DataSet, options: FitOptions) {
    const {
      hidden = [10],
      activation = 'logsig',
      regularization = 'bayesian',
      epochs = DEFAULT_EPOCHS,
      seed = 0,
      backend = 'auto',
    } = options;
    if (!Array.isArray(hidden)) throw new InputError(`"hidden" must list each layer's neurons, as in [8, 8].`);
    this.hidden = hidden.map((neurons) => wholeNumber('The size of a hidden layer', neurons, 1));
    const sizes = [data.inputs.length, ...hidden, data.outputs.length];
    const weights = weightOffsets(sizes)[sizes.length - 1];
    if (weights > MOST_WEIGHTS)
      throw new InputError(
        `A ${sizes.join('-')} network has ${weights} weights, and the limit for training is ${MOST_WEIGHTS}. Use fewer neurons.`,
      );
    this.activation = choose('activation for training', activation, { logsig: 'logsig', tansig: 'tansig' } as const);
    this.epochs = wholeNumber('The number of epochs', epochs, 1);
    this.random = seededRandom(wholeNumber('The seed', seed, 0, 2 ** 32 - 1));
    this.samples = samplesOf(data);
    this.outputs = data.outputs.map(channelOf);
    const multiplications = 50 * weights ** 2 * (data.outputs.length * data.outputs[0].values.length + weights);
    const chosen = choose('back end', backend, { auto: 'auto', js: 'js', native: 'native' } as const);
    this.model = new Perceptron(sizes, productFor(chosen, multiplications));
    const evidence = choose<Evidence>('regularization', regularization, {
      bayesian: data.runs ? 'discounted' : 'full',
      none: 'ignored',
    });
    this.optimizer = new LevenbergMarquardt(
      this.model,
      this.samples,
      initialWeights(this.model, this.random),
      evidence,
    );
  }

  /** Trains on `rows`. A later call goes on from the weights reached. `onProgress` gets the share done. */
  fit(rows: Int32Array, onProgress: (share: number) => void = () => {}): void {
    const { model, samples, optimizer } = this;
    const start = optimizer.weights;
    if (optimizer.evidence !== 'discounted' || optimizer.history.length > 0)
      return void this.descend(optimizer, rows, onProgress);
    this.descend(optimizer, rows, (share) => onProgress(share / 2));
    if (optimizer.redundancy(rows) < NOTABLE_REDUNDANCY) return;
    // A pattern that is still to be learnt also looks like an error that lasts. A bolder fit shows which it was.
    const bold = new LevenbergMarquardt(model, samples, start, 'full');
    this.descend(bold, rows, (share) => onProgress((1 + share) / 2));
    const [cautiousError, boldError] = [optimizer, bold].map(({ weights }) =>
      model.squaredError(weights, samples, rows),
    );
    if (cautiousError > MISSED_PATTERN * boldError) this.optimizer = bold;
  }

  private descend(optimizer: LevenbergMarquardt, rows: Int32Array, onProgress: (share: number) => void): void {
    const isFresh = optimizer.history.length === 0;
    const counts = [rows.length];
    while (isFresh && counts[0] / GROWTH >= Math.max(1000, FIRST_ROWS_A_WEIGHT * this.model.weightCount))
      counts.unshift(Math.ceil(counts[0] / GROWTH));
    const shuffled = counts.length > 1 ? shuffle(rows.slice(), this.random) : rows;
    for (const [stage, count] of counts.entries()) {
      // Weights that already fit a sample need only a few steps, and those steps are the dear ones.
      const refinements = isFresh ? stage : 1;
      const epochs = Math.ceil(this.epochs / GROWTH ** refinements);
      let done = 0;
      optimizer.fit(shuffled.slice(0, count).sort(), {
        epochs,
        window: refinements > 0 ? 3 : 10,
        tolerance: TOLERANCE,
        onEpoch: () => onProgress((stage + ++done / epochs) / counts.length),
      });
    }
  }

  /** One column an output, in its own unit. */
  predict(rows: Int32Array): Float64Array[] {
    return this.model.predict(this.optimizer.weights, this.samples, rows).map((column, index) => {
      const { mean, std } = this.outputs[index];
      return column.map((value) => value * std + mean);
    });
  }

  /** Training uses tanh, whose symmetry suits a prior about 0. tanh x = 2 logsig 2x − 1 gives the logsig weights. */
  layers(): Layer[] {
    const { sizes, offsets } = this.model;
    const asLogsig = this.activation === 'logsig';
    return sizes.slice(1).map((neurons, layer) => {
      const [fanIn, isLast] = [sizes[layer], layer === sizes.length - 2];
      const [outer, inner] = [asLogsig && !isLast ? 2 : 1, asLogsig && layer > 0 ? 2 : 1];
      const rows = Array.from({ length: neurons }, (_, neuron) => {
        const at = offsets[layer] + neuron * (fanIn + 1);
        return [...this.optimizer.weights.subarray(at, at + fanIn + 1)];
      });
      return {
        activation: isLast ? 'linear' : this.activation,
        weights: rows.map((row) => row.slice(0, fanIn).map((weight) => outer * inner * weight)),
        bias: rows.map(
          (row) => outer * row.slice(0, fanIn).reduce((bias, weight) => bias - (inner - 1) * weight, row[fanIn]),
        ),
      };
    });
  }
}
