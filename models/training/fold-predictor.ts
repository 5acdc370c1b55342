import type { DataSet } from './data.ts';
import { type FitOptions, Fitting } from './fitting.ts';
import type { Fold } from './folds.ts';

export interface FoldSetup {
  readonly data: DataSet;
  readonly folds: readonly Fold[];
}

export interface FoldTask {
  readonly fold: number;
  readonly options: FitOptions;
  /** Train on at most this many rows, evenly spread. */
  readonly mostRows: number;
}

/** Returns the function that trains without one fold and predicts it, one column an output. */
export const foldPredictor =
  ({ data, folds }: FoldSetup) =>
  ({ fold, options, mostRows }: FoldTask): Float64Array[] => {
    const { training, heldOut } = folds[fold];
    const count = Math.min(training.length, mostRows);
    const fitting = new Fitting(data, options);
    fitting.fit(new Int32Array(count).map((_, index) => training[Math.floor((index * training.length) / count)]));
    return fitting.predict(heldOut);
  };
