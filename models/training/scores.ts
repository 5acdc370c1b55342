import { meanOf } from '../vectors.ts';
import type { Column } from './data.ts';

export interface Scores {
  /** Pearson's correlation of predictions and targets. 0 where either is constant. */
  readonly r: number;
  /** The relative absolute error, Σ|y − ŷ| / Σ|y − mean y|, in percent. */
  readonly rae: number;
  /** The root mean squared error, in the output's unit. */
  readonly rmse: number;
}

/** One output on the rows that were held out. */
export interface HeldOutOutput extends Scores {
  readonly name: string;
  readonly unit?: string;
  readonly targets: Float64Array;
  readonly predictions: Float64Array;
}

/** The scores are means over the outputs. */
export interface Validation extends Scores {
  /** The held-out rows' places in the data, in rising order. */
  readonly rows: Int32Array;
  readonly outputs: readonly HeldOutOutput[];
}

function scoresOf(targets: Float64Array, predictions: Float64Array, column: Column): Scores {
  const [targetMean, predictionMean] = [meanOf(targets), meanOf(predictions)];
  let [absolute, squared, spread, covariance, targetSquares, predictionSquares] = [0, 0, 0, 0, 0, 0];
  for (let row = 0; row < targets.length; row++) {
    const error = targets[row] - predictions[row];
    const target = targets[row] - targetMean;
    const prediction = predictions[row] - predictionMean;
    absolute += Math.abs(error);
    squared += error * error;
    spread += Math.abs(target);
    covariance += target * prediction;
    targetSquares += target * target;
    predictionSquares += prediction * prediction;
  }
  const rmse = Math.sqrt(squared / targets.length);
  if (targets.some((target) => target !== targets[0]))
    return { r: covariance / Math.sqrt(targetSquares * predictionSquares) || 0, rae: (100 * absolute) / spread, rmse };
  // Held-out targets that never vary have no spread of their own, so that of the whole column stands in.
  const mean = meanOf(column.values);
  const wholeSpread = meanOf(Float64Array.from(column.values, (value) => Math.abs(value - mean)));
  return { r: 0, rae: (100 * absolute) / targets.length / wholeSpread, rmse };
}

export function meanScores(all: readonly Scores[]): Scores {
  const mean = (key: keyof Scores): number => meanOf(all.map((scores) => scores[key]));
  return { r: mean('r'), rae: mean('rae'), rmse: mean('rmse') };
}

/** Scores one column of predictions for each of `columns`, on `rows`. */
export function validationOf(
  columns: readonly Column[],
  rows: Int32Array,
  predicted: readonly Float64Array[],
): Validation {
  const outputs = columns.map((column, index) => {
    const { name, unit, values } = column;
    const [targets, predictions] = [new Float64Array(rows).map((row) => values[row]), predicted[index]];
    return { name, unit, ...scoresOf(targets, predictions, column), targets, predictions };
  });
  return { ...meanScores(outputs), rows, outputs };
}
