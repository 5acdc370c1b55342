/**
 * The elementary functions that a program can call. Each is written once over the program's own operations
 * (see `routine-bodies.ts`), so every back end gives the same bits. A program refers to one by its place here.
 * A bounded routine gives finite results for finite arguments.
 */
export const ROUTINES = {
  exp: { arity: 1, results: 1, bounded: false },
  log: { arity: 1, results: 1, bounded: false },
  sincos: { arity: 1, results: 2, bounded: true },
  tanh: { arity: 1, results: 1, bounded: true },
  logsig: { arity: 1, results: 1, bounded: true },
  relu: { arity: 1, results: 1, bounded: false },
} as const;

export type RoutineName = keyof typeof ROUTINES;
export type ActivationName = 'tanh' | 'logsig' | 'relu';

export const ROUTINE_NAMES = Object.keys(ROUTINES) as RoutineName[];

export const isBounded = (name: string | undefined): boolean => ROUTINES[name as RoutineName]?.bounded ?? false;
