import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { callRoutine } from '../../engine/compile/interpret.ts';

const LIKE_MATH = 'exp expm1 log log1p log2 log10 cbrt asin acos atan sinh cosh tanh asinh acosh atanh'.split(' ');
const REFERENCES = {
  ...Object.fromEntries(LIKE_MATH.map((name) => [name, (x) => [Math[name](x)]])),
  sincos: (x) => [Math.sin(x), Math.cos(x)],
  logsig: (x) => [1 / (1 + Math.exp(-x))],
};

const SPECIAL = [
  0,
  1,
  0.5,
  2,
  3,
  Infinity,
  Number.MIN_VALUE,
  Number.MAX_VALUE,
  1e-300,
  1e22,
  Math.PI,
  709.7,
  710.4,
  745,
]
  .concat(1 + 2 ** -52, 1 - 2 ** -53, 6381956970095103 * 2 ** 797)
  .flatMap((x) => [x, -x])
  .concat(Number.NaN);
const evenly = (size) => fc.integer({ min: -1e9, max: 1e9 }).map((n) => (n / 1e9) * size);
const numbers = fc.oneof(
  fc.double(),
  evenly(1),
  evenly(3),
  evenly(40),
  evenly(800),
  evenly(4e6),
  evenly(700).map(Math.exp),
  evenly(1e-6).map((x) => 1 + x),
  fc.nat(2e6).map((n) => (n * Math.PI) / 2),
);
const settings = {
  seed: Number(process.env.TICKWIRE_SEED ?? 26),
  numRuns: 1500 * Number(process.env.TICKWIRE_EFFORT ?? 1),
};

/** Zeros must have the right sign. Subnormal results may be two steps off, and logsig stops short of them. */
function assertAgrees(name, args, expected) {
  const slack = name === 'logsig' ? 4e-308 : 2 * Number.MIN_VALUE;
  for (const [index, ours] of callRoutine(name, args).entries()) {
    const theirs = expected[index];
    const isNear =
      ours !== theirs && Number.isFinite(theirs) && Math.abs(ours - theirs) <= 1e-14 * Math.abs(theirs) + slack;
    if (!Object.is(ours, theirs) && !isNear) assert.unreachable(`${name}(${args}) is ${ours}, not ${theirs}`);
  }
}

for (const [name, reference] of Object.entries(REFERENCES)) {
  test(`${name} is within 1e-14 of Math`, () => {
    const agrees = fc.property(numbers, (x) => assertAgrees(name, [x], reference(x)));
    fc.assert(agrees, { ...settings, examples: SPECIAL.map((x) => [x]) });
  });
}

const pairs = {
  ...settings,
  numRuns: settings.numRuns + SPECIAL.length ** 2,
  examples: SPECIAL.flatMap((a) => SPECIAL.map((b) => [a, b])),
};
for (const name of ['atan2', 'pow', 'hypot']) {
  test(`${name} is within 1e-14 of Math`, () => {
    fc.assert(
      fc.property(numbers, numbers, (a, b) => assertAgrees(name, [a, b], [Math[name](a, b)])),
      pairs,
    );
  });
}

test('pow keeps its accuracy up to the largest and smallest results', () => {
  const agrees = fc.property(numbers, evenly(705), (x, logarithm) => {
    const args = [Math.abs(x), logarithm / Math.log(Math.abs(x))];
    if (Math.abs(args[1]) < 2 ** 31) assertAgrees('pow', args, [args[0] ** args[1]]);
  });
  fc.assert(agrees, settings);
  // Beyond a power of 2³¹, Math.pow is itself off by more. This is from Python's decimal module, at 50 digits.
  assertAgrees('pow', [1 + 2 ** -26, 2 ** 35], [2.2844048722102025e222]);
});

test('the remainder by a whole number is exact, however large the quotient', () => {
  const isExact = fc.property(numbers, numbers, (x, y) => {
    if (!Object.is(callRoutine('rem', [x, Math.trunc(y)])[0], x % Math.trunc(y)))
      assert.unreachable(`${x} % ${Math.trunc(y)}`);
  });
  fc.assert(isExact, pairs);
});

test('results that are whole numbers come out whole', () => {
  const of = (name, ...args) => callRoutine(name, args)[0];
  assert.equal(
    [of('pow', 10, 15), of('pow', -3, 5), of('pow', 2, 100), of('pow', 81, 0.5), of('pow', 10, -2)],
    [1e15, -243, 2 ** 100, 9, 0.01],
  );
  assert.equal(
    [of('log10', 1000), of('log10', 1e-7), of('log2', 2 ** -40), of('cbrt', -27), of('hypot', 3, 4)],
    [3, -7, -40, -3, 5],
  );
});

test.run();
