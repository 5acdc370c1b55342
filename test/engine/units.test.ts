import { inUnit } from 'tickwire';
import { constant, convert, saturation, sum } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, assertRefused, firstTicks } from '../support.ts';

const SAME_WARMTH = [
  { degC: 20, K: 293.15, degF: 68 },
  { degC: -40, K: 233.15, degF: -40 },
  { degC: 0, K: 273.15, degF: 32 },
];

test('temperatures keep their zeros from scale to scale, as settings and as signals', () => {
  for (const scales of SAME_WARMTH.map(Object.entries)) {
    for (const [from, given] of scales) {
      for (const [to, wanted] of scales) {
        assert.is(inUnit(`${given} ${from}`, to, 'It'), wanted);
        assertNear(
          firstTicks(1, () => constant(given, { unit: from }).pipe(convert(to))),
          [wanted],
        );
      }
    }
  }
  assert.equal(
    firstTicks(1, () => constant(30, { unit: 'degC' }).pipe(saturation({ max: '25 degC' }))),
    [25],
  );
});

test('two temperature scales are not mixed, though their degrees are alike', () =>
  assertRefused(
    () => firstTicks(1, () => sum(constant(1, { unit: 'degC' }), constant(1, { unit: 'K' }))),
    /combines degC with K/,
  ));

test.run();
