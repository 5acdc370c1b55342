import type { Channel, Network } from '../../blocks/neural.ts';
import { InputError } from '../../engine/errors.ts';
import { checkData, type DataSet } from './data.ts';
import { describeInputs } from './domain.ts';
import { type FitOptions, Fitting } from './fitting.ts';
import { countingTo, defaultHoldOut, type Fold, foldsOf, type HoldOut } from './folds.ts';
import { type Scores, type Validation, validationOf } from './scores.ts';

export interface NetworkOptions extends FitOptions {
  /** The share of each input's range by which its domain is widened at both ends. Default 0.05. */
  margin?: number;
  onProgress?: (done: number, total: number) => void;
}

export interface TrainOptions extends NetworkOptions {
  /** Default: `rows` for data without `runs`, `files` for five runs or more, and otherwise `stretches`. */
  holdOut?: HoldOut;
}

export interface Fit<Output extends string = string> {
  /** Trained on every row. */
  readonly network: Network<Output>;
  readonly hidden: readonly number[];
  readonly rows: number;
  readonly epochs: number;
  /** For each epoch, the mean squared error on the rows then trained on, as a share of the targets' variance. */
  readonly history: readonly number[];
  readonly weights: number;
  /** How many of the weights the data determine. Far below `weights`, more neurons will not help. */
  readonly effectiveWeights: number;
  readonly warnings: readonly string[];
}

/** The scores are those on the held-out rows, before the network saw them. */
export interface Training<Output extends string = string> extends Fit<Output>, Scores {
  readonly holdOut: HoldOut;
  readonly heldOut: Validation;
}

const FOLDS = 5;
const PROGRESS_STEPS = 100;

function begin<Output extends string>(data: DataSet<Output>, options: NetworkOptions) {
  const { margin = 0.05, onProgress, seed = 0, regularization = 'bayesian' } = options;
  if (!(margin >= 0 && Number.isFinite(margin))) throw new InputError(`The margin must be 0 or more, not ${margin}.`);
  const rows = checkData(data);
  const fitting = new Fitting(data, options);
  const progress = (from: number, to: number) => (share: number) =>
    onProgress?.(Math.floor(PROGRESS_STEPS * (from + share * (to - from))), PROGRESS_STEPS);

  /** Fits every row, as the last part of the work. */
  function finish(alreadyDone: number, provenance: object = {}): Fit<Output> {
    fitting.fit(countingTo(rows), progress(alreadyDone, 1));
    const { inputs, warnings } = describeInputs(data.inputs, margin);
    const { history, effectiveWeights, weights } = fitting.optimizer;
    const epochs = history.length;
    const training = { method: 'levenberg-marquardt', regularization, seed, rows, epochs, ...provenance };
    const network = {
      inputs,
      layers: fitting.layers(),
      outputs: fitting.outputs as Channel<Output>[],
      training,
    };
    return {
      network,
      hidden: fitting.hidden,
      rows,
      epochs,
      history,
      weights: weights.length,
      effectiveWeights,
      warnings,
    };
  }
  return { fitting, progress, finish };
}

/** Trains on every row and scores nothing: for data that are validated in another way. */
export const fitNetwork = <Output extends string>(data: DataSet<Output>, options: NetworkOptions = {}): Fit<Output> =>
  begin(data, options).finish(0);

/** Trains on about four fifths of the rows, scores the network on the rest, and then lets it learn those too. */
export function train<Output extends string>(data: DataSet<Output>, options: TrainOptions = {}): Training<Output> {
  const { fitting, progress, finish } = begin(data, options);
  const { holdOut = defaultHoldOut(data, FOLDS), seed = 0 } = options;
  // Whole files make folds of any size, so take the one nearest to its share.
  const misfit = ({ training, heldOut }: Fold): number =>
    holdOut === 'files' ? Math.abs(Math.log(((FOLDS - 1) * heldOut.length) / training.length)) : 0;
  const [fold] = foldsOf(data, FOLDS, holdOut, seed).sort((a, b) => misfit(a) - misfit(b));
  fitting.fit(fold.training, progress(0, 0.8));
  const heldOut = validationOf(data.outputs, fold.heldOut, fitting.predict(fold.heldOut));
  const scores = { r: heldOut.r, rae: heldOut.rae, rmse: heldOut.rmse };
  return {
    ...finish(0.8, { heldOut: { by: holdOut, rows: fold.heldOut.length, ...scores } }),
    ...scores,
    holdOut,
    heldOut,
  };
}
