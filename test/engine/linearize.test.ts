import { actuator, defineBlock, feedback, linearize, memory, scenario, subsystem } from 'tickwire';
import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import reference from '../fixtures/linear-blocks.json' with { type: 'json' };
import { assertNear, assertRefused, firstTicks } from '../support.ts';

const pairs = (values) => values.map(({ re, im }) => [re, im]);
const driving = (block, u = 0) =>
  scenario({ tick: 0.5, params: { u }, diagram: ({ params }) => ({ y: params.u.pipe(block) }) });

const loop = scenario({
  params: { target: 1 },
  diagram: ({ params }) => ({
    y: feedback((y) =>
      actuator('error', b.subtract(params.target, y)).pipe(
        b.pid({ p: 1.2, i: 0.8 }),
        b.delay({ ticks: 3 }),
        b.discretize({ numerator: 4, denominator: [1, 1.5, 4] }),
      ),
    ),
  }),
});

test(`poles and frequency responses match ${reference.madeWith}`, () => {
  const { hertz, open, closed, poles } = reference.loop;
  const model = linearize(loop, { at: '1 s' });
  assertNear(pairs(model.frequencyResponse(hertz)), closed, 1e-11);
  assertNear(
    pairs(model.poles),
    poles.toSorted((p, q) => Math.hypot(...q) - Math.hypot(...p) || q[1] - p[1]),
    1e-10,
  );
  assert.ok(model.isStable);
  const cut = linearize(loop, { inputs: ['error'], open: true });
  assertNear(pairs(cut.frequencyResponse(hertz)), open, 1e-10);
  assert.not(cut.isStable);
});

test('a state-space block gives its own matrices back, also from an initial signal', () => {
  const system = {
    A: [
      [0.5, 0.1],
      [-0.2, 0.9],
    ],
    B: [[1], [2]],
    C: [[3, 4]],
    D: [[5]],
  };
  const { A, B, C, D, x, y, states } = linearize(driving((u) => u.pipe(b.stateSpace({ ...system, initial: u })), 2));
  assert.equal(
    { A, B, C, D, x, y, states },
    { ...system, x: [2, 2], y: [24], states: ['State Space[0]', 'State Space[1]'] },
  );
});

test('a pendulum swings when it hangs, and falls when it stands', () => {
  const pendulum = scenario({
    tick: 0.01,
    diagram: () => ({ angle: feedback((angle) => b.sin(angle).pipe(b.gain(-4), b.integrator(), b.integrator())) }),
  });
  assertNear(pairs(linearize(pendulum).poles), [
    [1, 0.02],
    [1, -0.02],
  ]);
  assertNear(pairs(linearize(pendulum, { states: { 'Integrator 2': Math.PI } }).poles), [
    [1.02, 0],
    [0.98, 0],
  ]);
});

test('slopes agree with central differences', () => {
  const weights = Array.from({ length: 9 }, (_, row) => [Math.sin(row + 1)]);
  const blocks = [
    ...'sqrt cbrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh atanh abs negate floor'
      .split(' ')
      .map((name) => b[name]),
    ...['atan2', 'pow', 'hypot', 'mod', 'rem', 'divide', 'min', 'max'].map(
      (name) => (u) => b[name](b.exp(u), b.sin(u)),
    ),
    ...['logsig', 'tansig', 'relu'].map((activation) =>
      b.neuronLayer({ activation, weights, bias: Array(9).fill(0.1) }),
    ),
    (u) => b.acosh(b.exp(u)),
    b.lookup({ breakpoints: [0, 0.3, 1], values: [1, 5, 2] }),
    b.saturation({ max: 0.2 }),
  ];
  for (const block of blocks) {
    const [below, above] = [0.4 - 1e-6, 0.4 + 1e-6].map((u) => firstTicks(1, () => b.constant(u).pipe(block)).flat());
    assertNear(
      linearize(driving(block, 0.4)).D,
      above.map((y, index) => (y - below[index]) / 2e-6),
      1e-7,
    );
  }
});

test('a moving average has only its true poles, and counters are left out', () => {
  const model = linearize(
    driving((u) => b.sum(u, b.noise(), b.series([1, 2])).pipe(b.movingAverage(4))),
    { ticks: 3 },
  );
  assertNear(pairs(model.poles), Array(6).fill(0));
  const [still, moving] = model.frequencyResponse([0, '250 mHz']);
  assertNear([still.decibels, moving.phase], [0, -67.5]);
});

test('several rates give one model at their common period', () => {
  const sampled = (u) =>
    feedback((y) => subsystem('Slow', () => b.subtract(u, y).pipe(b.gain(0.5)), { period: 3 }).pipe(b.integrator()));
  const { A, B, dt } = linearize(driving(sampled), { ticks: 4 });
  assert.equal({ A, B, dt }, { A: [[0.25]], B: [[0.75]], dt: 1.5 });
});

test('what has no linear model is refused by name', async () => {
  const echo = defineBlock('Echo', {
    state: { kept: memory(2) },
    output: (_u, { kept }) => kept.at(0),
    update: (u, { kept }) => ({ kept: kept.set(0, u) }),
  });
  await assertRefused(() => linearize(driving(echo)), /memory\(\) of Echo/);
  await assertRefused(() => linearize(driving(b.sqrt)), /slope by u is Infinity/);
  await assertRefused(() => linearize(driving(b.log, -1)), /Log.*gave NaN/);
  await assertRefused(() => linearize(driving(b.delay(501))), /at most 500/);
  await assertRefused(() => linearize(loop, { inputs: ['eror'] }), /Did you mean "error"/);
});

test('an enabled subsystem has its dynamics at the start, also if it resets or starts from a signal', () => {
  for (const states of ['held', 'reset']) {
    const lag = (u) => u.pipe(b.stateSpace({ A: 0.5, B: 2, C: 3, initial: u }));
    const model = linearize(driving((u) => subsystem('Part', () => lag(u), { enabled: b.constant(1), states }), 4));
    assert.equal(
      [model.A, model.B, model.C, model.D, model.x, model.states],
      [[[0.5]], [[2]], [[3]], [[0]], [4], ['Part/State Space']],
    );
  }
});

test.run();
