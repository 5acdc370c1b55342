export { fromLog, type ReplayOptions, readLog } from './from-log.ts';
export type { Log, LogColumn, LogOptions } from './log.ts';
