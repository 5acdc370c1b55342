import { acs712, constant, encoder, series } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, assertRefused, firstTicks } from '../support.ts';

test('an ACS712 reads 549 at 1 A on the 5 A part, and saturates', () => {
  assert.equal(
    firstTicks(4, () => series([1, 0, 99, -99]).pipe(acs712({ variant: 5 })).counts),
    [549, 512, 1023, 0],
  );
  const tenCountsUp = (variant, step) =>
    firstTicks(1, () => constant(0).pipe(acs712({ variant, offset: 10.5 * step })).current);
  assertNear([tenCountsUp(5, 0.0264), tenCountsUp(20, 0.0488), tenCountsUp(30, 0.074)], [0.264, 0.488, 0.74], 0.001);
});

test('its noise has the deviation that was asked for', () => {
  const values = firstTicks(4000, () => constant(0).pipe(acs712({ variant: 5, noise: '200 mA' })).current);
  assertNear(Math.hypot(...values) / Math.sqrt(4000), 0.2, 0.01);
});

test('an encoder counts whole steps, rolls over both ways, and gives speed by ticks', () => {
  const read = (port) =>
    firstTicks(4, () => series([1.1, 2.3, -0.1, -0.1]).pipe(encoder({ resolution: '25 cm', bits: 3 }))[port], {
      tick: 0.5,
    });
  assert.equal(
    [read('counts'), read('distance'), read('speed')],
    [
      [4, 1, 7, 7],
      [1, 2.25, -0.25, -0.25],
      [0, 2.5, -5, 0],
    ],
  );
});

test('wrong units and settings are refused', async () => {
  await assertRefused(
    () => firstTicks(1, () => constant(1, { unit: 'V' }).pipe(acs712({ variant: 5 })).current),
    /in A, but gets V/,
  );
  await assertRefused(
    () => firstTicks(1, () => constant(1).pipe(encoder({ resolution: 1, bit: 16 })).counts),
    /Did you mean "bits"/,
  );
});

test.run();
