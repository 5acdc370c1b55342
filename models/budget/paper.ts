import { WALKS } from '../../blocks/robot/walks.ts';
import { checkSettings, choose, wholeNumber } from '../../engine/errors.ts';
import { dataSet, type Search, type SearchOptions, searchShapes } from '../training/index.ts';
import { type Scores, validationOf } from '../training/scores.ts';
import { stepsOverPlacements } from './placements.ts';

const SIZES = [3, 4, 5, 6, 7, 8];
const OBSTACLES = [0, 1, 2];
export const PAPER_CONFIDENCE = 0.95;

/** A grid's size, its number of obstacles and a target, with the steps that cover 95% of those searches. */
export type PaperRow = Record<'size' | 'obstacles' | 'x' | 'y' | 'steps', number>;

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
  // Placements, targets and states all grow with the area.
  const work = sizes.map((size) => wholeNumber("A data set's grid size", size, 3, 8) ** 8);
  const workUpTo = (end: number): number => work.slice(0, end).reduce((sum, part) => sum + part, 0);
  return sizes.flatMap((size, index) => {
    onProgress?.(workUpTo(index), workUpTo(sizes.length));
    return OBSTACLES.flatMap((obstacles) =>
      stepsOverPlacements(size, obstacles, rule, PAPER_CONFIDENCE)
        .map((steps, cell) => ({ size, obstacles, x: cell % size, y: Math.floor(cell / size), steps }))
        .slice(1),
    );
  });
}

/** The nearest number of steps that can end on a cell: at least x + y, and even or odd as that is. */
export const feasibleSteps = (estimate: number, x: number, y: number): number =>
  x + y + 2 * Math.max(0, Math.round((estimate - x - y) / 2));

export interface PredictorSearch extends Search<'steps'> {
  /** The scores over all held-out rows, once each estimate is rounded as the predictor rounds it. */
  readonly rounded: Scores;
}

export async function searchOn(rows: readonly PaperRow[], options: SearchOptions): Promise<PredictorSearch> {
  const data = dataSet(rows, { inputs: ['size', 'obstacles', 'x', 'y'], outputs: ['steps'] });
  const search = await searchShapes(data, { folds: 10, margin: 0, ...options });
  const { rows: heldOut, outputs } = search.heldOut;
  const estimates = outputs[0].predictions.map((steps, at) =>
    feasibleSteps(steps, rows[heldOut[at]].x, rows[heldOut[at]].y),
  );
  const { r, rae, rmse } = validationOf(data.outputs, heldOut, [estimates]);
  return { ...search, rounded: { r, rae, rmse } };
}
