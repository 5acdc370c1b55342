import { Cholesky } from './cholesky.ts';
import type { Perceptron, Samples } from './perceptron.ts';

const FIRST_DECAY = 1e-3;
const LEAST_DECAY = 1e-12;
/** The fit itself cancels the errors of long batches, and short ones miss slow errors, so several lengths are tried. */
const BATCH_COUNTS = [8, 20, 50, 125];
const MOST_DAMPING = 1e10;
/** The evidence means little far from a minimum, where it would shrink the weights to nothing. */
const EPOCHS_BEFORE_EVIDENCE = 10;
const EPOCHS_BETWEEN_EVIDENCE = 3;
/** A mean squared error of the normalised targets that counts as exact. */
const EXACT = 1e-13;

/** `ignored` leaves the decays at 0, and `discounted` divides the evidence by the rows' redundancy. */
export type Evidence = 'ignored' | 'full' | 'discounted';

export interface Stopping {
  readonly epochs: number;
  /** Training ends once `window` epochs have together lowered the cost by less than the share `tolerance`. */
  readonly window: number;
  readonly tolerance: number;
  onEpoch?(): void;
}

/**
 * Minimises eᵀe + Σ decayᵢ·wᵢ² by Levenberg-Marquardt steps, with Nielsen's rule for the damping. The
 * decays follow MacKay's evidence framework, on the Gauss-Newton Hessian as Foresee and Hagan proposed.
 */
export class LevenbergMarquardt {
  /** The mean squared error of the normalised targets at the start of each epoch. */
  readonly history: number[] = [];
  /** How many of the weights the data determine: MacKay's γ. */
  effectiveWeights: number;
  private damping = 1;
  private readonly decay: Float64Array;
  private readonly matrix: Float64Array;
  private readonly cholesky: Cholesky;

  constructor(
    private readonly model: Perceptron,
    private readonly samples: Samples,
    public weights: Float64Array,
    readonly evidence: Evidence,
  ) {
    const { weightCount, stride, product } = model;
    this.effectiveWeights = weightCount;
    this.decay = new Float64Array(weightCount).fill(evidence === 'ignored' ? 0 : FIRST_DECAY);
    this.matrix = new Float64Array((weightCount + 1) * stride);
    this.cholesky = new Cholesky(weightCount, stride, product);
  }

  /** Goes on from the present weights, so it may be called again with more rows. */
  fit(rows: Int32Array, { epochs, window, tolerance, onEpoch }: Stopping): void {
    const { model, samples, matrix } = this;
    const errors = rows.length * samples.targets.length;
    const gains: number[] = [];
    this.damping = Math.min(this.damping, 1);
    while (gains.length < epochs) {
      model.normalEquations(this.weights, samples, rows, matrix);
      const squaredError = matrix[model.weightCount * (model.stride + 1)];
      if (squaredError < EXACT * errors) return;
      const isSettled = this.history.push(squaredError / errors) > EPOCHS_BEFORE_EVIDENCE;
      if (this.evidence !== 'ignored' && isSettled && gains.length % EPOCHS_BETWEEN_EVIDENCE === 0)
        this.weighEvidence(squaredError * (this.evidence === 'discounted' ? this.redundancy(rows) : 1), errors);
      gains.push(this.step(rows, squaredError));
      onEpoch?.();
      const recent = gains.slice(-window).reduce((sum, gain) => sum + gain);
      if (isSettled && gains.length >= window && recent < tolerance) return;
    }
  }

  private penalty(weights: Float64Array): number {
    let sum = 0;
    for (let index = 0; index < weights.length; index++) sum += this.decay[index] * weights[index] * weights[index];
    return sum;
  }

  /** Takes the first step that lowers the cost, and returns the share by which it does. */
  private step(rows: Int32Array, squaredError: number): number {
    const { model, weights, matrix, decay, cholesky } = this;
    const cost = squaredError + this.penalty(weights);
    const downhill = weights.map(
      (weight, index) => matrix[index * model.stride + model.weightCount] - decay[index] * weight,
    );
    for (let growth = 2; this.damping < MOST_DAMPING; this.damping *= growth, growth *= 2) {
      if (!cholesky.factor(matrix, decay, this.damping)) continue;
      const change = downhill.slice();
      cholesky.solve(change);
      const trial = weights.map((weight, index) => weight + change[index]);
      const gain = cost - model.squaredError(trial, this.samples, rows) - this.penalty(trial);
      if (!(gain > 0)) continue;
      const promised = change.reduce((sum, each, index) => sum + each * (this.damping * each + downhill[index]), 0);
      const surprise = (2 * gain) / promised - 1;
      this.damping = Math.max(this.damping * Math.max(1 / 3, 1 - surprise * surprise * surprise), LEAST_DECAY);
      this.weights = trial;
      return gain / cost;
    }
    this.damping = 1;
    return 0;
  }

  /**
   * How many rows of a log carry one row's worth of evidence. Its errors last for many rows, and counted as independent
   * they would justify a network that learns each run by heart. This is their correlation time, by batch means.
   */
  redundancy(rows: Int32Array): number {
    const { targets } = this.samples;
    const errors = this.model
      .predict(this.weights, this.samples, rows)
      .map((predicted, output) => predicted.map((value, row) => targets[output][rows[row]] - value));
    const batchSquares = (batches: number): number => {
      let squares = 0;
      for (const column of errors) {
        const sums = new Float64Array(batches);
        for (let row = 0; row < rows.length; row++) sums[Math.floor((row * batches) / rows.length)] += column[row];
        for (const sum of sums) squares += sum * sum;
      }
      return squares;
    };
    return Math.max(1, Math.max(...BATCH_COUNTS.map(batchSquares)) / batchSquares(rows.length));
  }

  /** Each layer has its own decay, α/β, with α = γ / wᵀw for that layer and β = (errors − γ) / eᵀe. */
  private weighEvidence(squaredError: number, errors: number): void {
    const { weights, decay, cholesky } = this;
    if (!cholesky.factor(this.matrix, decay, 0)) return;
    const variances = cholesky.inverseDiagonal();
    const { offsets } = this.model;
    const layers = offsets.slice(1).map((to, layer) => {
      let [determined, squares] = [0, 0];
      for (let index = offsets[layer]; index < to; index++) {
        determined += Math.max(0, 1 - decay[index] * variances[index]);
        squares += weights[index] * weights[index];
      }
      return { from: offsets[layer], to, determined, squares };
    });
    this.effectiveWeights = layers.reduce((sum, { determined }) => sum + determined, 0);
    const noise = squaredError / Math.max(errors - this.effectiveWeights, 1);
    for (const { from, to, determined, squares } of layers) {
      // A tenfold rise at most, so that a poor early fit is not taken for noise.
      const wanted = Math.min((noise * determined) / (squares + LEAST_DECAY), 10 * decay[from]);
      decay.fill(Math.max(wanted, LEAST_DECAY), from, to);
    }
  }
}
