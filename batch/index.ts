export { type Evaluator, type EvaluatorOptions, evaluator } from './evaluator.ts';
export type { Group, GroupValue } from './groups.ts';
export {
  type Check,
  type Generation,
  type Method,
  type OptimizeOptions,
  type OptimizeResult,
  optimize,
} from './optimize.ts';
export { type QueueWorker, serveQueue, type WorkerOptions } from './queue/serve.ts';
export { type Choices, linspace, type Range } from './range.ts';
export type { Aim } from './search/problem.ts';
export type { Statistics, SweepSummary } from './summary.ts';
export { type SweepColumns, type SweepOptions, type SweepRow, sweep } from './sweep.ts';
