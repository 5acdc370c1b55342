import { cNumber, scalarC } from './c-scalar.ts';
import { applying, type Dialect } from './emit.ts';

const scalar = scalarC(0);

/**
 * C in which every value is a vector of the processor's own width, one run a lane. The vectors are explicit because
 * compilers give up on vectorising a tick with branches and table reads.
 */
export const lanesC: Dialect = {
  ...scalar,
  lockstep: 5,
  templates: {
    ...scalar.templates,
    const: (_, [value]) => `spread(${cNumber(value)})`,
    truth: (_, [value]) => `((truth){0} - ${value})`,
    bits: (_, [value]) => `((word){0} + ${value}u)`,
    abs: applying('magnitude'),
    sqrt: applying('root'),
    floor: applying('round_down'),
    least: applying('least'),
    most: applying('most'),
    select: applying('pick'),
    table: ([index], [start, length]) => `look_up(d + ${start}, bounded(${index}, ${length}))`,
    read: ([index], [start, length]) => `gather(m + ${start}, bounded(${index}, ${length}))`,
    real: applying('to_real'),
    not: ([test]) => `~${test}`,
  },
  spread: (value) => `spread(${value})`,
  any: (condition) => `any(${condition})`,
  write: (slot, length, index, value, when) => `scatter(m + ${slot}, bounded(${index}, ${length}), ${value}, ${when});`,
  // A lane that has faulted is refilled, so its state no longer matters.
  bail: '',
};

/** Inline assembly stands in for the intrinsics header, which alone takes longer to compile than most diagrams. */
export const lanesPrelude = (lanes: number): string => `#include <stdint.h>
#define LANES ${lanes}
#define NAN __builtin_nan("")
#define INFINITY __builtin_inf()
#define INLINE static inline __attribute__((always_inline))
#define PART static __attribute__((noinline))
#define EACH_LANE _Pragma("GCC unroll 8") for (int lane = 0; lane < LANES; lane++)

typedef double real __attribute__((vector_size(8 * LANES)));
typedef __typeof__((real){0} < (real){0}) truth;
typedef uint64_t raw __attribute__((vector_size(8 * LANES)));
/* A word is the low half of its lane. The high half is ignored. */
typedef uint32_t word __attribute__((vector_size(8 * LANES)));
typedef int32_t place __attribute__((vector_size(4 * LANES)));

INLINE real spread(double x) { return (real){${Array(lanes).fill('x').join(', ')}}; }
INLINE real pick(truth test, real a, real b) { return (real)((test & (truth)a) | (~test & (truth)b)); }
INLINE real magnitude(real x) { return (real)((raw)x & 0x7fffffffffffffffu); }
INLINE real nearest(real x) { return x + 6755399441055744.0 - 6755399441055744.0; }
INLINE real power_of_two(real k) { return (real)((raw)(k + 6755399441056767.0) << 52); }
INLINE word to_word(real x) { return (word)(x + 4503599627370496.0); }
INLINE real to_real(word x) { return (real)(((raw)x & 0xffffffffu) | 0x4330000000000000u) - 4503599627370496.0; }
INLINE real exponent_of(real x) { return to_real((word)((raw)x >> 52 & 2047)) - 1023; }

#if defined(__AVX__) && LANES > 2
INLINE real least(real a, real b) { real r; __asm__("vminpd %2, %1, %0" : "=v"(r) : "v"(a), "v"(b)); return r; }
INLINE real most(real a, real b) { real r; __asm__("vmaxpd %2, %1, %0" : "=v"(r) : "v"(a), "v"(b)); return r; }
INLINE real root(real x) { real r; __asm__("vsqrtpd %1, %0" : "=v"(r) : "v"(x)); return r; }
#if LANES == 8
INLINE real round_down(real x) { real r; __asm__("vrndscalepd $9, %1, %0" : "=v"(r) : "v"(x)); return r; }
INLINE int any(truth test) { unsigned char r; __asm__("vptestmq %1, %1, %0" : "=k"(r) : "v"(test)); return r != 0; }
#else
INLINE real round_down(real x) { real r; __asm__("vroundpd $9, %1, %0" : "=x"(r) : "x"(x)); return r; }
INLINE int any(truth test) { int r; __asm__("vmovmskpd %1, %0" : "=r"(r) : "x"(test)); return r != 0; }
#endif
#else
INLINE real least(real a, real b) { return pick(a < b, a, b); }
INLINE real most(real a, real b) { return pick(a > b, a, b); }
INLINE real root(real x) { EACH_LANE x[lane] = __builtin_sqrt(x[lane]); return x; }
INLINE real round_down(real x) { EACH_LANE x[lane] = __builtin_floor(x[lane]); return x; }
INLINE int any(truth test) { int64_t found = 0; EACH_LANE found |= test[lane]; return found != 0; }
#endif

INLINE place bounded(real index, long length) {
  return __builtin_convertvector(least(most(index, spread(0)), spread(length - 1)), place);
}
INLINE real look_up(const double *table, place at) { real r = {0}; EACH_LANE r[lane] = table[at[lane]]; return r; }
INLINE real gather(const real *from, place at) { real r = {0}; EACH_LANE r[lane] = from[at[lane]][lane]; return r; }
INLINE void scatter(real *to, place at, real value, truth when) { EACH_LANE if (when[lane]) to[at[lane]][lane] = value[lane]; }
`;
