import type { RoutineName } from '../../engine/compile/routines.ts';

/**
 * The engine's routines lean on 53 bits, so where a double has fewer, the C library stands in. Each entry gives a
 * routine's results from its arguments `x` and `y`. A test fails for a routine that has none.
 */
export const NARROW_ROUTINES: Partial<Record<RoutineName, readonly string[]>> = {
  exp: ['exp(x)'],
  log: ['log(x)'],
  sincos: ['sin(x)', 'cos(x)'],
  tanh: ['tanh(x)'],
  logsig: ['1 / (1 + exp(-x))'],
  relu: ['x < 0 ? 0 : x'],
};
