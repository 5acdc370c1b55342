import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { callRoutine } from '../../engine/compile/interpret.ts';

const REFERENCES = {
  exp: (x) => [Math.exp(x)],
  log: (x) => [Math.log(x)],
  sincos: (x) => [Math.sin(x), Math.cos(x)],
  tanh: (x) => [Math.tanh(x)],
  logsig: (x) => [1 / (1 + Math.exp(-x))],
};

const SPECIAL = [
  0,
  -0,
  1,
  -1,
  Infinity,
  -Infinity,
  Number.NaN,
  Number.MIN_VALUE,
  Number.MAX_VALUE,
  1e22,
  Math.PI,
  709.7,
  -745,
  6381956970095103 * 2 ** 797,
];
const evenly = (size) => fc.integer({ min: -1e9, max: 1e9 }).map((n) => (n / 1e9) * size);
const numbers = fc.oneof(
  fc.double(),
  evenly(2),
  evenly(800),
  evenly(4e6),
  fc.nat(2e6).map((n) => (n * Math.PI) / 2),
);

for (const [name, reference] of Object.entries(REFERENCES)) {
  test(`${name} is within 1e-14 of Math`, () => {
    const agrees = (x) => {
      for (const [index, ours] of callRoutine(name, [x]).entries()) {
        const theirs = reference(x)[index];
        assert.ok(
          Object.is(ours, theirs) || Math.abs(ours - theirs) <= 1e-14 * Math.abs(theirs) + 4e-308,
          `${name}(${x}) is ${ours}, not ${theirs}`,
        );
      }
    };
    fc.assert(fc.property(numbers, agrees), { seed: 26, numRuns: 3000, examples: SPECIAL.map((x) => [x]) });
  });
}

test.run();
