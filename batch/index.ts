export { linspace } from './design.ts';
export type { Statistics, SweepSummary } from './summary.ts';
export { type SweepOptions, type SweepRow, sweep } from './sweep.ts';
