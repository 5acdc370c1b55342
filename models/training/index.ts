import { checkSettings } from '../../engine/errors.ts';
import type { CrossValidation, CrossValidationOptions } from './cross-validation.ts';
import type { DataSet } from './data.ts';
import type { Search, SearchOptions } from './search.ts';
import type { Fit, NetworkOptions, Training, TrainOptions } from './train.ts';

export { type Column, type DataSet, dataSet } from './data.ts';
export type { HoldOut } from './folds.ts';
export { type LogDataOptions, logData } from './logs.ts';
export type { HeldOutOutput, Scores, Validation } from './scores.ts';
export type { SearchMethod, Trial } from './search.ts';
export type {
  CrossValidation,
  CrossValidationOptions,
  Fit,
  NetworkOptions,
  Search,
  SearchOptions,
  Training,
  TrainOptions,
};

const FIT = 'activation regularization epochs seed backend';
const NETWORK = 'margin onProgress';
const FOLDS = 'folds holdOut workers';

// Every scenario imports this file, so the trainer itself is loaded on first use.

/** Trains on about four fifths of the rows, scores the network on the rest, and then lets it learn those too. */
export const train = async <Output extends string>(
  data: DataSet<Output>,
  options: TrainOptions = {},
): Promise<Training<Output>> =>
  (await import('./train.ts')).train(data, checkSettings('training', options, `hidden ${FIT} ${NETWORK} holdOut`));

/** Trains on every row and scores nothing: for data that are validated in another way. */
export const fitNetwork = async <Output extends string>(
  data: DataSet<Output>,
  options: NetworkOptions = {},
): Promise<Fit<Output>> =>
  (await import('./train.ts')).fitNetwork(data, checkSettings('training', options, `hidden ${FIT} ${NETWORK}`));

/** K-fold validation of one shape, on worker threads. */
export const crossValidate = async (data: DataSet, options: CrossValidationOptions = {}): Promise<CrossValidation> =>
  (await import('./cross-validation.ts')).withValidator(
    data,
    checkSettings('validation', options, `hidden ${FIT} ${FOLDS}`),
    (validate) => validate(),
  );

/** Searches one and two hidden layers for the lowest RAE and highest R under cross-validation, on worker threads. */
export const searchShapes = async <Output extends string>(
  data: DataSet<Output>,
  options: SearchOptions = {},
): Promise<Search<Output>> =>
  (await import('./search.ts')).searchShapes(
    data,
    checkSettings('search', options, `method shapes largest ${FIT} ${FOLDS} ${NETWORK}`),
  );
