import type { Network } from '../../blocks/neural.ts';
import { choose, wholeNumber } from '../../engine/errors.ts';
import { type CrossValidation, type CrossValidationOptions, type Validate, withValidator } from './cross-validation.ts';
import { checkData, type DataSet } from './data.ts';
import { DEFAULT_EPOCHS, Fitting } from './fitting.ts';
import { weightOffsets } from './perceptron.ts';
import { seededRandom } from './random.ts';
import type { Scores } from './scores.ts';
import { type Shape, WALKS } from './shape-walks.ts';
import { type Fit, fitNetwork, type NetworkOptions } from './train.ts';

export type SearchMethod = keyof typeof WALKS;

export interface SearchOptions extends Omit<CrossValidationOptions & NetworkOptions, 'hidden'> {
  /** Default `tabu`. */
  method?: SearchMethod;
  /** The most shapes to try. Default 24. */
  shapes?: number;
  /** The most neurons in the first and the second hidden layer. Default `[20, 20]`. */
  largest?: Shape;
}

/** One shape's scores after the brief training that the search compares shapes by. */
export interface Trial extends Scores {
  readonly hidden: readonly number[];
  readonly weights: number;
  /** The lowest RAE up to and including this trial. */
  readonly bestRae: number;
}

/** The scores are those of the chosen shape, cross-validated again with full training. */
export interface Search<Output extends string = string> extends Fit<Output>, CrossValidation {
  readonly method: SearchMethod;
  /** In the order tried. */
  readonly trials: readonly Trial[];
}

const BRIEF = { epochs: 100, rows: 2000 };
/** Between equally good shapes the smaller wins: each weight adds this share to the cost. */
const COST_OF_A_WEIGHT = 5e-5;
/** The last validation and fit, counted in trials, for the progress bar. */
const FINISH = 4;

const costOf = ({ rae, r, weights }: Trial): number => (rae / 100 + 1 - r) * (1 + COST_OF_A_WEIGHT * weights);
const layersOf = (shape: Shape): number[] => shape.filter((neurons) => neurons > 0);

/** Searches one and two hidden layers for the lowest RAE and highest R under cross-validation. */
export async function searchShapes<Output extends string>(
  data: DataSet<Output>,
  options: SearchOptions = {},
): Promise<Search<Output>> {
  const { method = 'tabu', shapes = 24, largest = [20, 20], seed = 0, epochs = DEFAULT_EPOCHS, onProgress } = options;
  const walk = choose('search method', method, WALKS);
  const total = wholeNumber('The number of shapes', shapes, 1) + FINISH;
  wholeNumber('The largest first layer', largest[0], 1);
  wholeNumber('The largest second layer', largest[1], 0);
  checkData(data);
  // Refuses a space that holds too large a network now, and not halfway through.
  new Fitting(data, { hidden: layersOf(largest) });
  const random = seededRandom(seed);
  const start: Shape = [1 + Math.floor(random() * largest[0]), Math.floor(random() * (largest[1] + 1))];
  const tried = new Map<string, Trial>();

  async function costs(validate: Validate, wanted: readonly Shape[]): Promise<number[] | undefined> {
    const untried = wanted.filter((shape) => !tried.has(String(shape))).slice(0, shapes - tried.size);
    const brief = { epochs: Math.min(epochs, BRIEF.epochs) };
    let done = tried.size;
    const scores = await Promise.all(
      untried.map((shape) =>
        validate({ ...brief, hidden: layersOf(shape) }, BRIEF.rows).finally(() => onProgress?.(++done, total)),
      ),
    );
    for (const [index, { r, rae, rmse }] of scores.entries()) {
      const hidden = layersOf(untried[index]);
      const weights = weightOffsets([data.inputs.length, ...hidden, data.outputs.length])[hidden.length + 1];
      const bestRae = Math.min(rae, ...Array.from(tried.values(), (trial) => trial.rae));
      tried.set(String(untried[index]), { hidden, weights, r, rae, rmse, bestRae });
    }
    return tried.size < shapes ? wanted.map((shape) => costOf(tried.get(String(shape)) as Trial)) : undefined;
  }

  return withValidator(data, options, async (validate) => {
    await walk({ largest, start, costs: (wanted) => costs(validate, wanted) });
    const trials = [...tried.values()];
    const { hidden } = trials.reduce((best, trial) => (costOf(trial) < costOf(best) ? trial : best));
    const validation = await validate({ hidden });
    onProgress?.(total - 1, total);
    const fit = fitNetwork(data, { ...options, hidden, onProgress: undefined });
    const { r, rae, rmse, folds, holdOut } = validation;
    const training = {
      ...fit.network.training,
      search: method,
      heldOut: { by: holdOut, folds: folds.length, r, rae, rmse },
    };
    return { ...fit, ...validation, network: { ...fit.network, training } as Network<Output>, method, trials };
  });
}
