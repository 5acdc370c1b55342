import { noise } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Simplifier } from '../../engine/compile/simplify.ts';
import { expr } from '../../engine/graph/expr.ts';
import { threefry } from '../../engine/graph/random.ts';
import { assertNear, firstTicks } from '../support.ts';

test("the generator gives Random123's known answers for Threefry-2×32-20", () => {
  const words = (...values) => values.map((value) => expr('bits', [], [value]));
  const answer = (key, counter) => {
    const results = threefry(words(...key), words(...counter));
    return results.map(new Simplifier().copy(results)).map(({ imm }) => imm[0]);
  };
  assert.equal(answer([0, 0], [0, 0]), [0x6b200159, 0x99ba4efe]);
  assert.equal(answer([0x13198a2e, 0x03707344], [0x243f6a88, 0x85a308d3]), [0xc4923a9c, 0x483df7a0]);
});

test('noise has the moments of its distribution', () => {
  const moments = (values) =>
    [1, 2, 4].map((power) => values.reduce((sum, value) => sum + value ** power, 0) / values.length);
  assertNear(moments(firstTicks(100_000, () => noise({ min: 0, max: 1 }))), [1 / 2, 1 / 3, 1 / 5], 0.004);
  const [mean, variance, fourth] = moments(firstTicks(100_000, () => noise()));
  assertNear([mean, variance, fourth / 8], [0, 1, 3 / 8], 0.015);
});

test.run();
