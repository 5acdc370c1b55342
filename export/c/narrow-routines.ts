import type { RoutineName } from '../../engine/compile/routines.ts';

/**
 * The engine's routines lean on 53 bits, so where a double has fewer, the C library stands in. Each entry gives a
 * routine's results from its arguments `x` and `y`.
 */
export const NARROW_ROUTINES: Record<RoutineName, readonly string[]> = {
  exp: ['exp(x)'],
  log: ['log(x)'],
  sincos: ['sin(x)', 'cos(x)'],
  tanh: ['tanh(x)'],
  logsig: ['1 / (1 + exp(-x))'],
  relu: ['x < 0 ? 0 : x'],
  atan: ['atan(x)'],
  asin: ['asin(x)'],
  acos: ['acos(x)'],
  sinh: ['sinh(x)'],
  cosh: ['cosh(x)'],
  asinh: [
    `copysign(fabs(x) > 4096 ? log(fabs(x)) + ${Math.LN2} : log_one_plus(fabs(x) + x * x / (1 + sqrt(1 + x * x))), x)`,
  ],
  acosh: [`x > 4096 ? log(x) + ${Math.LN2} : log_one_plus(x - 1 + sqrt(x - 1) * sqrt(x + 1))`],
  atanh: ['copysign(log_one_plus(2 * fabs(x) / (1 - fabs(x))) / 2, x)'],
  expm1: ['fabs(x) < 1 ? 2 * sinh(x / 2) * exp(x / 2) : exp(x) - 1'],
  log1p: ['log_one_plus(x)'],
  log2: ['log_two(x)'],
  log10: ['log10(x)'],
  cbrt: ['cbrt(x)'],
  atan2: ['atan2(x, y)'],
  pow: ['pow(x, y)'],
  hypot: ['hypot(x, y)'],
  rem: ['fmod(x, y)'],
};

/** What avr-libc lacks. */
export const NARROW_HELPERS = {
  log_one_plus: `static inline real log_one_plus(real x) {
  const real sum = 1 + x;
  /* The quotient makes up for the rounding of the sum. */
  return sum == 1 ? x : log(sum) * (x / (sum - 1));
}`,
  log_two: `static inline real log_two(real x) {
  int power;
  const real fraction = frexp(x, &power);
  /* A power of two comes out exactly. */
  return fraction < 0.75 ? power - 1 + log(2 * fraction) * ${Math.LOG2E} : power + log(fraction) * ${Math.LOG2E};
}`,
};
