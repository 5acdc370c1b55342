import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import reference from '../fixtures/linear-blocks.json' with { type: 'json' };
import { assertNear, assertRefused, firstTicks } from '../support.ts';
import { through } from './through.ts';

// fixtures/linear-blocks.py made these values.
for (const { name, block, args, isVector, y } of reference.cases) {
  test(`${name} matches ${reference.madeWith}`, () =>
    assertNear(through(isVector ? reference.u2 : reference.u, b[block](...args), reference.tick), y, 1e-12));
}

test('a short numerator lags in a transfer function, and acts at once in a filter', () => {
  const ratio = { numerator: [1], denominator: [1, -0.5] };
  assert.equal(through([1, 0, 0], b.transferFunction(ratio)), [0, 1, 0.5]);
  assert.equal(through([1, 0, 0], b.discreteFilter(ratio)), [1, 0.5, 0.25]);
});

test('coefficients may be signals, and a vector is filtered element by element', () => {
  const filtered = ({ params }) =>
    b.constant([2, 4]).pipe(b.transferFunction({ numerator: params.k, denominator: [params.k, -1] }));
  assert.equal(firstTicks(3, filtered, { params: { k: 2 } }), [
    [0, 0],
    [2, 4],
    [3, 6],
  ]);
  const summed = ({ params }) => b.constant(1).pipe(b.stateSpace({ A: params.k, B: 1, C: 1, initial: params.k }));
  assert.equal(firstTicks(3, summed, { params: { k: 2 } }), [2, 5, 11]);
});

test('a model whose every entry is a signal gives the same values', () => {
  const asSignals = (entry) => (Array.isArray(entry) ? entry.map(asSignals) : b.constant(entry));
  for (const { args, isVector, y } of reference.cases.filter(({ block }) => block === 'discretize')) {
    const model = () =>
      Object.fromEntries(Object.entries(args[0]).map(([name, entries]) => [name, asSignals(entries)]));
    assertNear(
      through(isVector ? reference.u2 : reference.u, (u) => u.pipe(b.discretize(model(), args[1])), reference.tick),
      y,
      1e-12,
    );
  }
});

test('a discretized model follows its parameters, element by element, however stiff', () => {
  const lag = ({ params }) => b.constant([1, 2]).pipe(b.discretize({ numerator: 1, denominator: [params.tau, 1] }));
  for (const tau of [2, 1e-6]) {
    const risen = 1 - Math.exp(-1 / tau);
    assertNear(
      firstTicks(2, lag, { tick: 1, params: { tau: '1 s' } }, { set: { tau } }),
      [
        [0, 0],
        [risen, 2 * risen],
      ],
      1e-14,
    );
  }
  assertNear(
    through(
      [0, 0],
      b.discretize(
        {
          A: [
            [4, 1],
            [1, 0],
          ],
          B: [0, 0],
          C: [1, 0],
          initial: [1, 2],
        },
        'tustin',
      ),
    )[0],
    1,
  );
});

test('a discretized model starts from its continuous state', () => {
  const decay = { A: -1, B: 0, C: 1, initial: 2 };
  assertNear(through([0, 0, 0], b.discretize(decay)), [2, 2 * Math.exp(-0.5), 2 * Math.exp(-1)]);
  assertNear(through([0, 0], b.discretize(decay, 'tustin')), [2, 1.2]);
});

test('models that make no sense are refused', async () => {
  await assertRefused(
    () => through([1], b.transferFunction({ numerator: [1, 2, 3], denominator: [0, 1, 2] })),
    /must be proper/,
  );
  await assertRefused(
    () => through([1], b.discreteFilter({ numerator: [1], denominator: [0, 1] })),
    /first coefficient/,
  );
  await assertRefused(
    () =>
      through(
        [1],
        b.stateSpace({
          A: [
            [1, 0],
            [0, 1],
          ],
          B: [1, 2, 3],
          C: [1, 0],
        }),
      ),
    /B to be 2×1, but it is 3×1/,
  );
  await assertRefused(() => through([1], b.discretize({ A: 4, B: 1, C: 1 }, 'tustin')), /pole at 2\/T/);
});

test('pid clamps its integral by default, or calculates it back', () => {
  const driven = (options) => through([4, 4, 4, -2, -2], b.pid({ p: 0.25, i: 1, min: -2, max: 2, ...options }));
  assert.equal(driven({}), [1, 2, 2, 1.5, 0.5]);
  assert.equal(driven({ antiWindup: 'none' }), [1, 2, 2, 2, 2]);
  // x goes 0, 2, 3, 3, 1.5.
  assert.equal(driven({ antiWindup: 'back-calculation', kb: 2 }), [1, 2, 2, 2, 1]);
});

test('pid starts again on a reset, and needs no filter', () => {
  assert.equal(
    through([1, 1, 1, 1], (u) => u.pipe(b.pid({ i: 2, initial: 5, reset: b.series([0, 0, 1, 0]) }))),
    [5, 6, 5, 6],
  );
  assert.equal(through([1, 3, 3], b.pid({ d: 1, n: Infinity })), [2, 4, 0]);
});

test('a misspelt setting is refused, not ignored', async () => {
  await assertRefused(() => b.pid({ kp: 1 }), /no PID setting "kp"/);
  await assertRefused(() => b.integrator({ inital: 1 }), /Did you mean "initial"/);
  await assertRefused(() => b.saturation(1), /as a record: \{ min, max \}/);
});

test.run();
