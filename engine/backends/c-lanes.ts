import { cNumber, scalarC } from './c-scalar.ts';
import { applying, type Dialect } from './emit.ts';

const scalar = scalarC(0);

/**
 * C in which every value is a few vectors of the processor's own width, one run a lane. The vectors are explicit
 * because compilers give up on vectorising a tick with branches and table reads. There are several because a tick is
 * mostly one long chain of dependent operations, and one vector would leave the processor waiting.
 */
export const lanesC: Dialect = {
  ...scalar,
  partSize: 400,
  lockstep: 4,
  templates: {
    const: (_, [value]) => `spread(${cNumber(value)})`,
    truth: (_, [value]) => `spread_truth(${-value})`,
    bits: (_, [value]) => `spread_word(${value}u)`,
    add: applying('add'),
    sub: applying('sub'),
    mul: applying('mul'),
    div: applying('divide'),
    neg: applying('negate'),
    abs: applying('magnitude'),
    sqrt: applying('root'),
    floor: applying('round_down'),
    nearest: applying('nearest'),
    pow2: applying('power_of_two'),
    exponent: applying('exponent_of'),
    least: applying('least'),
    most: applying('most'),
    select: applying('pick'),
    table: ([index], [start, length]) => `look_up(d + ${start}, bounded(${index}, ${length}))`,
    read: ([index], [start, length]) => `gather(m + ${start}, bounded(${index}, ${length}))`,
    real: applying('to_real'),
    lt: applying('less'),
    le: applying('at_most'),
    eq: applying('equal'),
    and: applying('both'),
    or: applying('either'),
    not: applying('invert'),
    word: applying('to_word'),
    iadd: applying('add_words'),
    xor: applying('xor_words'),
    rotl: ([x], [places]) => `rotate(${x}, ${places})`,
  },
  spread: (value) => `spread(${value})`,
  any: (condition) => `any(${condition})`,
  write: (slot, length, index, value, when) => `scatter(m + ${slot}, bounded(${index}, ${length}), ${value}, ${when});`,
  // A lane that has faulted is refilled, so its state no longer matters.
  bail: '',
};

/** Inline assembly stands in for the intrinsics header, which alone takes longer to compile than most diagrams. */
const processorVectors = (width: number): string => `
typedef double doubles __attribute__((vector_size(${8 * width})));
typedef int64_t masks __attribute__((vector_size(${8 * width})));
typedef uint64_t raw __attribute__((vector_size(${8 * width})));
/* A word is the low half of its lane. The high half is ignored. */
typedef uint32_t words __attribute__((vector_size(${8 * width})));
typedef int32_t places __attribute__((vector_size(${4 * width})));

INLINE doubles v_spread(double x) { return (doubles){${Array(width).fill('x').join(', ')}}; }
INLINE doubles v_pick(masks test, doubles a, doubles b) { return (doubles)((test & (masks)a) | (~test & (masks)b)); }
INLINE doubles v_real(raw x) { return (doubles)((x & 0xffffffffu) | 0x4330000000000000u) - 0x1p52; }
#if WIDTH > 2
INLINE doubles v_least(doubles a, doubles b) { doubles r; __asm__("vminpd %2, %1, %0" : "=v"(r) : "v"(a), "v"(b)); return r; }
INLINE doubles v_most(doubles a, doubles b) { doubles r; __asm__("vmaxpd %2, %1, %0" : "=v"(r) : "v"(a), "v"(b)); return r; }
INLINE doubles v_root(doubles x) { doubles r; __asm__("vsqrtpd %1, %0" : "=v"(r) : "v"(x)); return r; }
#else
INLINE doubles v_least(doubles a, doubles b) { return v_pick((masks)(a < b), a, b); }
INLINE doubles v_most(doubles a, doubles b) { return v_pick((masks)(a > b), a, b); }
INLINE doubles v_root(doubles x) { return (doubles){__builtin_sqrt(x[0]), __builtin_sqrt(x[1])}; }
#endif
#if WIDTH == 8
INLINE doubles v_floor(doubles x) { doubles r; __asm__("vrndscalepd $9, %1, %0" : "=v"(r) : "v"(x)); return r; }
INLINE int v_any(masks test) { unsigned char r; __asm__("vptestmq %1, %1, %0" : "=k"(r) : "v"(test)); return r != 0; }
#elif WIDTH == 4
INLINE doubles v_floor(doubles x) { doubles r; __asm__("vroundpd $9, %1, %0" : "=x"(r) : "x"(x)); return r; }
INLINE int v_any(masks test) { int r; __asm__("vmovmskpd %1, %0" : "=r"(r) : "x"(test)); return r != 0; }
#else
INLINE doubles v_floor(doubles x) { return (doubles){__builtin_floor(x[0]), __builtin_floor(x[1])}; }
INLINE int v_any(masks test) { return (test[0] | test[1]) != 0; }
#endif
`;

/** Each operation's C signature, and its value for vector number `#`. */
const LIFTED = {
  'real spread(double x)': 'v_spread(x)',
  'truth spread_truth(int64_t x)': '(masks){0} + x',
  'word spread_word(uint32_t x)': '(words){0} + x',
  'real add(real a, real b)': 'a.v[#] + b.v[#]',
  'real sub(real a, real b)': 'a.v[#] - b.v[#]',
  'real mul(real a, real b)': 'a.v[#] * b.v[#]',
  'real divide(real a, real b)': 'a.v[#] / b.v[#]',
  'real negate(real x)': '-x.v[#]',
  'real magnitude(real x)': '(doubles)((raw)x.v[#] & 0x7fffffffffffffffu)',
  'real root(real x)': 'v_root(x.v[#])',
  'real round_down(real x)': 'v_floor(x.v[#])',
  'real nearest(real x)': 'x.v[#] + 0x1.8p52 - 0x1.8p52',
  'real power_of_two(real k)': '(doubles)((raw)(k.v[#] + (0x1.8p52 + 1023)) << 52)',
  'real exponent_of(real x)': 'v_real((raw)x.v[#] >> 52 & 2047) - 1023',
  'real least(real a, real b)': 'v_least(a.v[#], b.v[#])',
  'real most(real a, real b)': 'v_most(a.v[#], b.v[#])',
  'real pick(truth test, real a, real b)': 'v_pick(test.v[#], a.v[#], b.v[#])',
  'real to_real(word x)': 'v_real((raw)x.v[#])',
  'truth less(real a, real b)': '(masks)(a.v[#] < b.v[#])',
  'truth at_most(real a, real b)': '(masks)(a.v[#] <= b.v[#])',
  'truth equal(real a, real b)': '(masks)(a.v[#] == b.v[#])',
  'truth both(truth a, truth b)': 'a.v[#] & b.v[#]',
  'truth either(truth a, truth b)': 'a.v[#] | b.v[#]',
  'truth invert(truth x)': '~x.v[#]',
  'word to_word(real x)': '(words)(x.v[#] + 0x1p52)',
  'word add_words(word a, word b)': 'a.v[#] + b.v[#]',
  'word xor_words(word a, word b)': 'a.v[#] ^ b.v[#]',
  'word rotate(word x, int by)': 'x.v[#] << by | x.v[#] >> (32 - by)',
  'place bounded(real index, long length)':
    '__builtin_convertvector(v_least(v_most(index.v[#], v_spread(0)), v_spread(length - 1)), places)',
};

/** The types and operations of `lanesC`, for values of `vectors` vectors with `width` doubles each. */
export function lanesPrelude(width: number, vectors: number): string {
  const each = (value: string): string[] =>
    Array.from({ length: vectors }, (_, index) => value.replaceAll('#', `${index}`));
  const lifted = Object.entries(LIFTED).map(
    ([signature, value]) => `INLINE ${signature} { return (${signature.split(' ')[0]}){{${each(value).join(', ')}}}; }`,
  );
  return `#include <stdint.h>
#define WIDTH ${width}
#define LANES ${width * vectors}
#define NAN __builtin_nan("")
#define INFINITY __builtin_inf()
#define INLINE static inline __attribute__((always_inline))
#define PART static __attribute__((noinline))
#define EACH_LANE for (int lane = 0; lane < LANES; lane++)
#define LANE(x) (x).v[lane / WIDTH][lane % WIDTH]
${processorVectors(width)}
typedef struct { doubles v[${vectors}]; } real;
typedef struct { masks v[${vectors}]; } truth;
typedef struct { words v[${vectors}]; } word;
typedef struct { places v[${vectors}]; } place;

${lifted.join('\n')}
INLINE int any(truth test) { return v_any(${each('test.v[#]').join(' | ')}); }
INLINE real look_up(const double *table, place at) {
  return (real){{${each(`{${Array.from({ length: width }, (_, lane) => `table[at.v[#][${lane}]]`).join(', ')}}`).join(', ')}}};
}
INLINE real gather(const real *from, place at) { real r; EACH_LANE LANE(r) = LANE(from[LANE(at)]); return r; }
INLINE void scatter(real *to, place at, real value, truth when) { EACH_LANE if (LANE(when)) LANE(to[LANE(at)]) = LANE(value); }
`;
}
