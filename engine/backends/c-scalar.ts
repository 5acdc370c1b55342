import { planOf } from '../compile/plan.ts';
import { FAULTED, type Program } from '../compile/program.ts';
import { applying, type Dialect, Emitter, indent, infix } from './emit.ts';
import { scratchStart } from './stepper.ts';

/** A C literal that reads back as exactly this double. */
export function cNumber(value: number): string {
  if (Number.isNaN(value)) return 'NAN';
  if (value < 0 || Object.is(value, -0)) return `(-${cNumber(-value)})`;
  return value === Infinity ? 'INFINITY' : String(value).replace(/^\d+$/, '$&.0');
}

const TYPES = { real: 'real', bool: 'truth', word: 'word' };

/** Portable C99 for one run. */
export const scalarC = (statusSlot: number): Dialect => ({
  // GCC's time grows faster than a function's length.
  partSize: 600,
  lockstep: 4,
  inlineWeights: 0,
  templates: {
    const: (_, [value]) => cNumber(value),
    truth: (_, [value]) => String(value),
    bits: (_, [value]) => `UINT32_C(${value})`,
    add: infix('+'),
    sub: infix('-'),
    mul: infix('*'),
    div: infix('/'),
    neg: ([x]) => `-${x}`,
    abs: applying('fabs'),
    sqrt: applying('sqrt'),
    floor: applying('floor'),
    nearest: applying('nearest'),
    pow2: applying('power_of_two'),
    exponent: applying('exponent_of'),
    least: ([a, b]) => `${a} < ${b} ? ${a} : ${b}`,
    most: ([a, b]) => `${a} > ${b} ? ${a} : ${b}`,
    select: ([test, a, b]) => `${test} ? ${a} : ${b}`,
    table: ([index], [start, length]) => `d[${start} + bounded(${index}, ${length})]`,
    read: ([index], [start, length]) => `m[${start} + bounded(${index}, ${length})]`,
    real: ([word]) => `(real)${word}`,
    lt: infix('<'),
    le: infix('<='),
    eq: infix('=='),
    and: infix('&'),
    or: infix('|'),
    not: ([test]) => `!${test}`,
    word: applying('to_word'),
    iadd: infix('+'),
    xor: infix('^'),
    rotl: ([x], [places]) => `(${x} << ${places}) | (${x} >> ${32 - places})`,
  },
  constant: (type, name, value) => `const ${TYPES[type]} ${name} = ${value};`,
  variable: (type, name) => `${TYPES[type]} ${name} = {0};`,
  counter: 'long',
  spread: (value) => value,
  any: (condition) => condition,
  write: (slot, length, index, value) => `m[${slot} + bounded(${index}, ${length})] = ${value};`,
  bail: `if (m[${statusSlot}] == ${FAULTED}) return;`,
  procedure: (name, body) =>
    [
      `${/_\d+$/.test(name) && !name.startsWith('layer') ? 'PART' : 'static'} void ${name}(real *restrict m, const double *restrict d) {`,
      '  (void)m, (void)d;',
      ...indent(body),
      '}\n',
    ].join('\n'),
  invoke: (name) => `${name}(m, d);`,
  routine: (name, body, data) =>
    [
      `static inline void ${name}(real *m) {`,
      ...indent([
        ...(data.length > 0 ? [`static const double d[] = {${[...data].map(cNumber).join(', ')}};`] : []),
        ...body,
      ]),
      '}\n',
    ].join('\n'),
  callRoutine: (name, slot) => `${name}(m + ${slot});`,
  routineSlot: (index) => `m[${index}]`,
});

/** Makes each operation round by itself, whatever the compiler's flags. */
export const SEPARATE_ROUNDING = `#if defined __GNUC__ && !defined __clang__
/* GCC 12.2's vectoriser fuses a multiplication with paired sums and differences even when contraction is off. */
#pragma GCC optimize("fp-contract=off", "no-tree-slp-vectorize")
#elif defined _MSC_VER && !defined __clang__
#pragma fp_contract(off)
#else
#pragma STDC FP_CONTRACT OFF
#endif`;

export const SCALAR_TYPES = `#include <math.h>
#include <stdint.h>
#include <string.h>

typedef double real;
typedef int truth;
typedef uint32_t word;

/* Keeps the compiler from joining the parts of a long tick again. */
#ifdef __GNUC__
#define PART static __attribute__((noinline))
#else
#define PART static
#endif`;

/** The functions that the templates call. */
export const SCALAR_HELPERS = {
  bounded: `static inline long bounded(real index, long length) {
  return index > 0 ? (index < length ? (long)index : length - 1) : 0;
}`,
  to_word: 'static inline word to_word(real x) { return x >= 0 && x < 4294967296.0 ? (word)x : 0; }',
  nearest: 'static inline real nearest(real x) { return x + 6755399441055744.0 - 6755399441055744.0; }',
  exponent_of: `static inline real exponent_of(real x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (real)(int)(bits >> 52 & 2047) - 1023;
}`,
  power_of_two: `static inline real power_of_two(real k) {
  uint64_t bits;
  k += 6755399441056767.0;
  memcpy(&bits, &k, sizeof bits);
  bits <<= 52;
  memcpy(&k, &bits, sizeof k);
  return k;
}`,
};

export const SCALAR_PRELUDE = [SEPARATE_ROUNDING, SCALAR_TYPES, ...Object.values(SCALAR_HELPERS)].join('\n');

/** The static functions `prepare(m, d)` and `tick(m, d)`, with all that they call, and the slots that `m` needs. */
export function cFunctions(program: Program, dialect: Dialect): { code: string; memorySize: number } {
  const [emitter, plan] = [new Emitter(dialect), planOf(program, scratchStart(program), dialect.partSize)];
  const procedures = [
    ...emitter.procedure('prepare', plan, plan.prepare, program.data),
    ...emitter.procedure('tick', plan, plan.tick, program.data),
  ];
  return { code: [...emitter.helpers.values(), ...procedures].join('\n'), memorySize: plan.memorySize };
}
