import type { SearchOptions } from '../training/index.ts';
import type { Budget, BudgetOptions } from './budget.ts';
import type { PaperRow, PaperRowsOptions, PredictorSearch } from './paper.ts';
import type { Prediction, PredictionOptions } from './predict.ts';

export type { Budget, BudgetOptions, HeatMap } from './budget.ts';
export { heatMapSvg } from './heat-map-svg.ts';
export { heatMapText } from './heat-map-text.ts';
export type { PaperRow, PaperRowsOptions, Prediction, PredictionOptions, PredictorSearch };

// Every scenario imports this file, so the solvers are loaded only when they are called.

/**
 * The steps, time and charge that are enough for a search, with a stated confidence.
 *
 * @example
 * const { go, mAh } = await budget({ map: grid({ size: 6, target: [5, 5] }), charge: '600 mAh' });
 */
export const budget = async (options: BudgetOptions): Promise<Budget> =>
  (await import('./budget.ts')).findBudget(options);

/** The paper's kind of data set for one walk: 579 rows, each labelled over every placement of its obstacles. */
export const paperRows = async (options: PaperRowsOptions = {}): Promise<PaperRow[]> =>
  (await import('./paper.ts')).buildRows(options);

/** Searches network shapes for those rows under 10-fold validation, as the paper does. */
export const trainPredictor = async (
  rows: readonly PaperRow[],
  options: SearchOptions = {},
): Promise<PredictorSearch> => (await import('./paper.ts')).searchOn(rows, options);

/** The paper's way: a shipped network estimates the steps at 95%, for when only the number of obstacles is known. */
export const predictBudget = async (options: PredictionOptions): Promise<Prediction> =>
  (await import('./predict.ts')).predict(options);
