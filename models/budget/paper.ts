import { WALKS } from '../../blocks/robot/walks.ts';
import { checkSettings, choose, InputError, wholeNumber } from '../../engine/errors.ts';
import { foldsOf } from '../training/folds.ts';
import { dataSet, type Search, type SearchOptions, searchShapes } from '../training/index.ts';
import { meanScores, type Scores, validationOf } from '../training/scores.ts';
import { type Label, stepsOverPlacements } from './placements.ts';

const SIZES = [3, 4, 5, 6, 7, 8];
const OBSTACLES = [0, 1, 2];
export const PAPER_CONFIDENCE = 0.95;

/** A grid's size, its number of obstacles and a target, with the steps that cover 95% of those searches. */
export type PaperRow = Record<'size' | 'obstacles' | 'x' | 'y' | 'steps', number> & Partial<Label>;

export interface PaperRowsOptions {
  /** `random-walk`, the default, or `no-step-back`. */
  policy?: string;
  /** Default 3 to 8. */
  sizes?: readonly number[];
  onProgress?(done: number, total: number): void;
}

export function buildRows(options: PaperRowsOptions): PaperRow[] {
  const {
    policy = 'random-walk',
    sizes = SIZES,
    onProgress,
  } = checkSettings('data set', options, 'policy sizes onProgress');
  const rule = choose('walk', policy, WALKS);
  if (new Set(sizes).size < sizes.length) throw new InputError(`A grid size is given twice in ${sizes}.`);
  // Placements, targets and states all grow with the area.
  const work = sizes.map((size) => wholeNumber("A data set's grid size", size, 3, 8) ** 8);
  const workUpTo = (end: number): number => work.slice(0, end).reduce((sum, part) => sum + part, 0);
  return sizes.flatMap((size, index) => {
    onProgress?.(workUpTo(index), workUpTo(sizes.length));
    return OBSTACLES.flatMap((obstacles) =>
      stepsOverPlacements(size, obstacles, rule, PAPER_CONFIDENCE)
        .map((label, cell) => ({ size, obstacles, x: cell % size, y: Math.floor(cell / size), ...label }))
        .slice(1),
    );
  });
}

/** The nearest number of steps that can end on a cell: at least x + y, and even or odd as that is. */
export const feasibleSteps = (estimate: number, x: number, y: number): number =>
  x + y + 2 * Math.max(0, Math.round((estimate - x - y) / 2));

/** The trials and `heldOut` are scored against `smoothSteps`, and all else against `steps`. */
export interface PredictorSearch extends Search<'steps'> {
  /** The means over the folds, once each estimate is rounded as the predictor rounds it. */
  readonly rounded: Scores;
}

export async function searchOn(rows: readonly PaperRow[], options: SearchOptions): Promise<PredictorSearch> {
  // Labels jump in twos, which a smooth network could only take for noise.
  const smooth = rows.map((row) => ({ ...row, steps: row.smoothSteps ?? row.steps }));
  const data = dataSet(smooth, { inputs: ['size', 'obstacles', 'x', 'y'], outputs: ['steps'] });
  const search = await searchShapes(data, { folds: 10, margin: 0, ...options });
  const labels = [{ name: 'steps', values: rows.map(({ steps }) => steps) }];
  const scoresByFold = (estimates: Float64Array): Scores[] =>
    foldsOf(data, search.folds.length, search.holdOut, options.seed ?? 0).map(({ heldOut }) => {
      const { r, rae, rmse } = validationOf(labels, heldOut, [Float64Array.from(heldOut, (row) => estimates[row])]);
      return { r, rae, rmse };
    });
  const [{ predictions }] = search.heldOut.outputs;
  const folds = scoresByFold(predictions);
  const rounded = meanScores(
    scoresByFold(predictions.map((steps, row) => feasibleSteps(steps, rows[row].x, rows[row].y))),
  );
  const scores = meanScores(folds);
  const training = { ...search.network.training, heldOut: { by: search.holdOut, folds: folds.length, ...scores } };
  return { ...search, ...scores, folds, rounded, network: { ...search.network, training } };
}
