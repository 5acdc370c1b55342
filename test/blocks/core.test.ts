import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, firstTicks } from '../support.ts';
import { through } from './through.ts';

test('series holds its last value', () =>
  assert.equal(
    firstTicks(4, () => b.series([1, 2])),
    [1, 2, 2, 2],
  ));

test('ramp and sine follow the clock', () => {
  assertNear(
    firstTicks(4, () => b.ramp({ slope: 2, at: '500 ms', initial: 1 }), { tick: 0.5 }),
    [1, 1, 2, 3],
  );
  assertNear(
    firstTicks(4, () => b.sine({ amplitude: 2, frequency: 0.5, phase: '90 deg', bias: 1 }), { tick: 0.5 }),
    [3, 1, -1, 1],
  );
});

test('unitDelay gives its initial value, then u(0)', () =>
  assert.equal(through([1, 2, 3], b.unitDelay({ initial: 9 })), [9, 1, 2]));

test('the integrator follows each method from tick 0', () => {
  const integrated = (options) => through([2, 4, 6], b.integrator({ initial: 1, gain: 2, ...options }));
  assert.equal(integrated({}), [1, 3, 7]);
  assert.equal(integrated({ method: 'backward' }), [3, 7, 13]);
  assert.equal(integrated({ method: 'trapezoidal' }), [2, 5, 10]);
});

test("the integrator's limits clip its state, and a reset acts before the output", () => {
  assert.equal(through([4, 4, -1, 0], b.integrator({ max: 3 })), [0, 2, 3, 2.5]);
  assert.equal(
    through([2, 2, 2, 2], (u) => u.pipe(b.integrator({ initial: 5, reset: b.series([0, 0, 1, 0]) }))),
    [5, 6, 5, 6],
  );
});

test('blocks work element by element, and repeat scalars', () => {
  assert.equal(
    firstTicks(1, () => b.sum(b.mux(1, [2, 3]), 10).pipe(b.gain([1, 2, -1]), b.saturation({ min: -5, max: 20 }))),
    [[11, 20, -5]],
  );
  assert.equal(
    firstTicks(1, () =>
      b.constant([1, 2]).pipe(
        b.gain([
          [1, 2],
          [3, 4],
          [0, 0],
        ]),
      ),
    ),
    [[5, 11, 0]],
  );
  assert.equal(
    firstTicks(1, () => b.mux(b.min([4, 2, 3]), b.max(1, 5), b.abs(-2), b.constant(-3).pipe(b.abs()))),
    [[2, 5, 2, 3]],
  );
});

test('the battery counts charge and energy', () => {
  const pack = (port) =>
    firstTicks(
      3,
      () => b.constant(3.6).pipe(b.battery({ capacity: '2 mAh', voltage: '10 V', resistance: 0.5 }))[port],
      { tick: 1 },
    );
  assertNear(['used', 'stateOfCharge', 'voltage', 'energy', 'empty'].map(pack), [
    [0, 1, 2],
    [1, 0.5, 0],
    [8.2, 8.2, 8.2],
    [0, 29.52, 59.04],
    [0, 0, 1],
  ]);
});

test.run();
