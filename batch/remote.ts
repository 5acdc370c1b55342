import type { Program } from '../engine/compile/program.ts';

/** Cases for `Batch.run`. */
export interface Work {
  readonly program: Program;
  readonly cases: Float64Array;
  readonly ticks: number;
}

export interface Answer {
  /** `Batch`'s rows, for each piece of work. */
  readonly rows: readonly Float64Array[];
  readonly milliseconds: number;
  readonly lanes: number;
}

/** Threads or machines that take programs as data. */
export interface Remote {
  /** How many calls can be under way at once, at present. */
  readonly workers: number;
  run(work: readonly Work[]): Promise<Answer>;
  close(): Promise<void>;
}

const MOST_REMEMBERED = 1000;

/** Adds to a cache that forgets its oldest entries, since a worker may live for months. */
export function remember<Key, T>(cache: Map<Key, T>, key: Key, value: T): T {
  if (cache.size >= MOST_REMEMBERED) cache.delete(cache.keys().next().value as Key);
  cache.set(key, value);
  return value;
}
