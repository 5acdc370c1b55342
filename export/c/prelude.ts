import { SCALAR_HELPERS, SCALAR_TYPES, SEPARATE_ROUNDING } from '../../engine/backends/c-scalar.ts';
import { NARROW_HELPERS } from './narrow-routines.ts';

/** The guards come before the pragma, which would reset the macros that they test. */
export const PLATFORM = `#include <float.h>
#include <stddef.h>

/* With 64 bits in a double, this file gives the engine's numbers bit for bit. An AVR has 32. */
#define WIDE (DBL_MANT_DIG == 53)

#if defined __FAST_MATH__ || defined __ASSOCIATIVE_MATH__ || defined __RECIPROCAL_MATH__ || defined _M_FP_FAST || \\
    (defined __FINITE_MATH_ONLY__ && __FINITE_MATH_ONLY__)
#error "Fast-math breaks the elementary functions and the fault checks. Build this file with -fno-fast-math."
#endif

#if WIDE
#if defined FLT_EVAL_METHOD && (FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0)
#error "The x87's extra bits break the elementary functions. Build this file with -msse2 -mfpmath=sse."
#endif
${SEPARATE_ROUNDING}
#define BY_WIDTH(wide, narrow) (wide)
#else
#define BY_WIDTH(wide, narrow) (narrow)
#endif

/* An AVR would copy constants into its few kilobytes of RAM. */
#if defined __AVR__ && !WIDE
#include <avr/pgmspace.h>
#define IN_FLASH PROGMEM
#define CONSTANT(place) pgm_read_float(&(place))
#else
#define IN_FLASH
#define CONSTANT(place) (place)
#endif

${SCALAR_TYPES}`;

const { nearest, exponent_of, power_of_two, ...anyWidth } = SCALAR_HELPERS;

/** The helpers that this code calls. Clang would warn of the others. */
export function helpersFor(code: string): string {
  const called = (helpers: Record<string, string>): string[] =>
    Object.entries(helpers).flatMap(([name, text]) => (code.includes(`${name}(`) ? text : []));
  const onlyIf = (condition: string, texts: string[]): string[] =>
    texts.length > 0 ? [`#if ${condition}`, ...texts, '#endif'] : [];
  return [
    ...called({
      ...anyWidth,
      keep_word: 'static inline void keep_word(real *slot, word x) { memcpy(slot, &x, sizeof x); }',
      kept_word: 'static inline word kept_word(const real *slot) { word x; memcpy(&x, slot, sizeof x); return x; }',
    }),
    ...onlyIf('WIDE', called({ nearest, exponent_of, power_of_two })),
    ...onlyIf('!WIDE', called(NARROW_HELPERS)),
  ].join('\n');
}
