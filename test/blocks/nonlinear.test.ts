import fc from 'fast-check';
import { run, scenario } from 'tickwire';
import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, assertRefused, firstTicks } from '../support.ts';
import { through } from './through.ts';

test('saturation clips, and the dead zone gives what is clipped off', () => {
  assert.equal(through([-3, -1, 0, 2, 5], b.saturation({ min: -1, max: 2 })), [-1, -1, 0, 2, 2]);
  assert.equal(through([-3, -1, 0, 2, 5], b.deadZone({ min: -1, max: 2 })), [-2, 0, 0, 0, 3]);
});

test('a limit with a unit is converted to that of the signal', () => {
  assert.equal(
    firstTicks(1, () => b.constant(3000, { unit: 'mA' }).pipe(b.saturation({ max: '2 A' }))),
    [2000],
  );
  assert.equal(
    firstTicks(1, () => b.constant('3 m/s').pipe(b.rateLimiter({ rising: '50 cm/s^2' })), { tick: 1 }),
    [0.5],
  );
});

test('the rate limiter limits tick 0 too, and takes an infinite rate', () => {
  assert.equal(through([3, 3, 2.5, -9, -9], b.rateLimiter({ rising: 2, falling: -4 })), [1, 2, 2.5, 0.5, -1.5]);
  const free = ({ params }) => b.series([9, 0]).pipe(b.rateLimiter({ rising: params.rate, falling: -1, initial: 2 }));
  assert.equal(firstTicks(2, free, { tick: 1, params: { rate: Infinity } }), [9, 8]);
});

test('the relay switches at its thresholds and holds between them', () => {
  assert.equal(through([1.5, 2, 1.5, 1, 1.5], b.relay({ on: 2, off: 1 })), [0, 1, 1, 0, 0]);
  assert.equal(through([1.5, 0], b.relay({ on: 2, off: 1, high: 7, low: -7, initial: 1 })), [7, -7]);
  assert.equal(through([1, 0.9], b.relay({ on: 1, off: 1 })), [1, 0]);
});

test('the quantizer breaks ties away from zero', () =>
  assert.equal(
    through([0.25, -0.25, 0.74, -0.75, 0.24999999999999997], b.quantizer({ interval: 0.5 })),
    [0.5, -0.5, 0.5, -1, 0],
  ));

test('backlash moves only once the play is taken up', () =>
  assert.equal(through([0.5, 3, 2, 1, 0, 0.5], b.backlash({ width: 2 })), [0, 2, 2, 2, 1, 1]));

test('settings in the wrong order are refused, or fault if they are signals', async () => {
  await assertRefused(() => through([1], b.saturation({ min: 2, max: 1 })), /min 2 above max 1/);
  await assertRefused(() => through([1], b.rateLimiter({ rising: 1, falling: 1 })), /falling rate of 0 or less/);
  await assertRefused(() => through([1], b.relay({ on: 1, off: 2 })), /"off" above "on"/);
  await assertRefused(() => through([1], b.quantizer({ interval: 0 })), /interval above 0/);
  const crossed = scenario({
    params: { low: 2 },
    diagram: ({ params }) => ({ y: b.clock().pipe(b.saturation({ min: params.low, max: 1 })) }),
  });
  assert.match((await run(crossed, { ticks: 1 })).message, /Saturation.*min above max 1/);
});

test('lookup extrapolates unless told to clip', () => {
  const table = { breakpoints: [0, 1, 3], values: [10, 20, 0] };
  assert.equal(through([-1, 0, 0.5, 1, 2, 3, 4], b.lookup(table)), [0, 10, 15, 20, 10, 0, -10]);
  assert.equal(through([-1, 2, 4], b.lookup({ ...table, clip: true })), [10, 10, 0]);
  const tuned = ({ params }) =>
    b.constant([1, 3]).pipe(b.lookup({ breakpoints: [0, params.k, 4], values: [0, params.k, 0] }));
  assert.equal(firstTicks(1, tuned, { params: { k: 2 } }), [[1, 1]]);
});

test('lookup finds the interval that a plain search finds, in a table of any length', () => {
  const tables = fc.uniqueArray(fc.integer({ min: -50, max: 50 }), { minLength: 2, maxLength: 40, size: 'max' });
  const inputs = Array.from({ length: 221 }, (_, index) => index / 2 - 55);
  const agrees = fc.property(tables, (unsorted) => {
    const breakpoints = unsorted.toSorted((x, y) => x - y);
    const values = breakpoints.map(Math.sin);
    const plainly = (u) => {
      const i = Math.max(
        0,
        breakpoints.slice(0, -1).findLastIndex((point) => point <= u),
      );
      return values[i] + ((values[i + 1] - values[i]) * (u - breakpoints[i])) / (breakpoints[i + 1] - breakpoints[i]);
    };
    assertNear(through(inputs, b.lookup({ breakpoints, values })), inputs.map(plainly));
  });
  fc.assert(agrees, { seed: 26, numRuns: 40 });
});

test('lookup2d reproduces a bilinear function, inside and outside', () => {
  const [rows, columns, surface] = [[0, 1, 4], [-1, 0, 2, 3], (x, y) => 1 + 2 * x - y + x * y];
  const table = { breakpoints: [rows, columns], values: rows.map((x) => columns.map((y) => surface(x, y))) };
  const points = [
    [0.5, 1],
    [4, 3],
    [-2, 5],
    [3, -0.25],
  ];
  assertNear(
    through(points, b.lookup2d(table)),
    points.map(([x, y]) => surface(x, y)),
  );
  assertNear(
    firstTicks(1, () => b.lookup2d({ ...table, clip: true })(-2, 5)),
    [surface(0, 3)],
  );
});

test('a table that is out of order or ragged is refused', async () => {
  await assertRefused(
    () => through([1], b.lookup({ breakpoints: [0, 2, 2], values: [1, 2, 3] })),
    /number 2 is 2, after 2/,
  );
  await assertRefused(
    () => through([1], b.lookup({ breakpoints: [0, 2], values: [1] })),
    /2 breakpoints, but 1 values/,
  );
  await assertRefused(
    () =>
      through(
        [[1, 1]],
        b.lookup2d({
          breakpoints: [
            [0, 1],
            [0, 1],
          ],
          values: [[1, 2], [3]],
        }),
      ),
    /2 lists of 2/,
  );
});

test.run();
