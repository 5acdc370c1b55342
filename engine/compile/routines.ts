/**
 * The elementary functions that a program can call. Each is written once over the program's own operations
 * (see `routine-bodies.ts`), so every back end gives the same bits. A program refers to one by its place here.
 * A bounded routine gives results from −2 to 2 for finite arguments.
 */
export const ROUTINES = {
  exp: { arity: 1, results: 1, bounded: false },
  log: { arity: 1, results: 1, bounded: false },
  sincos: { arity: 1, results: 2, bounded: true },
  tanh: { arity: 1, results: 1, bounded: true },
  logsig: { arity: 1, results: 1, bounded: true },
  relu: { arity: 1, results: 1, bounded: false },
  atan: { arity: 1, results: 1, bounded: true },
  asin: { arity: 1, results: 1, bounded: false },
  acos: { arity: 1, results: 1, bounded: false },
  sinh: { arity: 1, results: 1, bounded: false },
  cosh: { arity: 1, results: 1, bounded: false },
  asinh: { arity: 1, results: 1, bounded: false },
  acosh: { arity: 1, results: 1, bounded: false },
  atanh: { arity: 1, results: 1, bounded: false },
  expm1: { arity: 1, results: 1, bounded: false },
  log1p: { arity: 1, results: 1, bounded: false },
  log2: { arity: 1, results: 1, bounded: false },
  log10: { arity: 1, results: 1, bounded: false },
  cbrt: { arity: 1, results: 1, bounded: false },
  atan2: { arity: 2, results: 1, bounded: false },
  pow: { arity: 2, results: 1, bounded: false },
  hypot: { arity: 2, results: 1, bounded: false },
  rem: { arity: 2, results: 1, bounded: false },
} as const;

export type RoutineName = keyof typeof ROUTINES;
export type ActivationName = 'tanh' | 'logsig' | 'relu';

export const ROUTINE_NAMES = Object.keys(ROUTINES) as RoutineName[];

export const isBounded = (name: string | undefined): boolean => ROUTINES[name as RoutineName]?.bounded ?? false;
