import type { Budget, BudgetOptions } from './budget.ts';

export type { Budget, BudgetOptions, HeatMap } from './budget.ts';
export { heatMapSvg, heatMapText } from './heat-map.ts';

// Every scenario imports this file, so the solvers are loaded only when they are called.

/**
 * The steps, time and charge that are enough for a search, with a stated confidence.
 *
 * @example
 * const { go, mAh } = await budget({ map: grid({ size: 6, target: [5, 5] }), charge: '600 mAh' });
 */
export const budget = async (options: BudgetOptions): Promise<Budget> =>
  (await import('./budget.ts')).findBudget(options);
