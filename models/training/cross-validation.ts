import { startThreads, threadCount, withoutThreads } from '../../engine/threads.ts';
import { type Column, checkData, type DataSet } from './data.ts';
import { type FitOptions, Fitting } from './fitting.ts';
import { type FoldTask, foldPredictor } from './fold-predictor.ts';
import { countingTo, defaultHoldOut, foldsOf, type HoldOut } from './folds.ts';
import { meanScores, type Scores, type Validation, validationOf } from './scores.ts';

export interface CrossValidationOptions extends FitOptions {
  /** Default 10, and 5 for time series. */
  folds?: number;
  /** Default: `rows` for data without `runs`, `files` given as many runs as folds, and otherwise `stretches`. */
  holdOut?: HoldOut;
  /** Threads. Default: one a core. The result does not depend on it. */
  workers?: number;
}

/** The scores are means over the folds. */
export interface CrossValidation extends Scores {
  readonly folds: readonly Scores[];
  readonly holdOut: HoldOut;
  /** Every row, as predicted by the network that did not see it. */
  readonly heldOut: Validation;
}

export type Validate = (changes?: FitOptions, mostRows?: number) => Promise<CrossValidation>;

/** Lends `work` a function that cross-validates a network on these data, with the folds shared among threads. */
export async function withValidator<T>(
  data: DataSet,
  options: CrossValidationOptions,
  work: (validate: Validate) => Promise<T>,
): Promise<T> {
  const rows = checkData(data);
  const { folds: count = Math.min(rows, data.runs ? 5 : 10) } = options;
  const {
    hidden,
    activation,
    regularization,
    epochs,
    seed = 0,
    backend,
    holdOut = defaultHoldOut(data, count),
  } = options;
  const common: FitOptions = { hidden, activation, regularization, epochs, seed, backend };
  // An error loses its class between threads, so the options are tried here first.
  new Fitting(data, common);
  const folds = foldsOf(data, count, holdOut, seed);
  const plain = ({ name, values }: Column): Column => ({ name, values: new Float64Array(values) });
  const setup = { data: { inputs: data.inputs.map(plain), outputs: data.outputs.map(plain), runs: data.runs }, folds };
  const workers = threadCount(options.workers);
  const pool =
    workers === 1
      ? withoutThreads(foldPredictor(setup))
      : await startThreads<FoldTask, Float64Array[]>(
          new URL('./validation-worker.js', import.meta.url),
          workers,
          setup,
        );

  const validate: Validate = async (changes, mostRows = rows) => {
    const predicted = await Promise.all(
      folds.map((_, fold) => pool.run({ fold, options: { ...common, ...changes }, mostRows })),
    );
    const everyRow = data.outputs.map(() => new Float64Array(rows));
    const scores = folds.map(({ heldOut }, fold): Scores => {
      for (const [output, column] of predicted[fold].entries())
        for (let index = 0; index < heldOut.length; index++) everyRow[output][heldOut[index]] = column[index];
      const { r, rae, rmse } = validationOf(data.outputs, heldOut, predicted[fold]);
      return { r, rae, rmse };
    });
    return {
      ...meanScores(scores),
      folds: scores,
      holdOut,
      heldOut: validationOf(data.outputs, countingTo(rows), everyRow),
    };
  };
  try {
    return await work(validate);
  } finally {
    await pool.close();
  }
}
