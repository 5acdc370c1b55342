import type { DataSet } from './data.ts';
import type { Fit, NetworkOptions, Training, TrainOptions } from './train.ts';

export { type Column, type DataSet, dataSet } from './data.ts';
export type { HoldOut } from './folds.ts';
export type { HeldOutOutput, Scores, Validation } from './scores.ts';
export type { Fit, NetworkOptions, Training, TrainOptions };

// Every scenario imports this file, so the trainer itself is loaded on first use.

/** Trains on about four fifths of the rows, scores the network on the rest, and then lets it learn those too. */
export const train = async <Output extends string>(
  data: DataSet<Output>,
  options?: TrainOptions,
): Promise<Training<Output>> => (await import('./train.ts')).train(data, options);

/** Trains on every row and scores nothing: for data that are validated in another way. */
export const fitNetwork = async <Output extends string>(
  data: DataSet<Output>,
  options?: NetworkOptions,
): Promise<Fit<Output>> => (await import('./train.ts')).fitNetwork(data, options);
