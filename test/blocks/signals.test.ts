import { run, scenario } from 'tickwire';
import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, assertRefused, firstTicks } from '../support.ts';
import { through } from './through.ts';

const once = (wire) => firstTicks(1, wire)[0];

test('a step fires on the first tick at or after its time', () => {
  assert.is(firstTicks(12, () => b.step({ at: 0.234 })).indexOf(1), 9);
  assert.equal(
    firstTicks(2, () => b.step({ at: 0, from: 4, to: '500 mA' })),
    [0.5, 0.5],
  );
  assert.equal(
    firstTicks(2, ({ params }) => b.step({ at: params.at }), { params: { at: Infinity } }),
    [0, 0],
  );
});

test('pulse and chirp follow their equations', () => {
  assert.equal(
    firstTicks(9, () => b.pulse({ amplitude: 2, period: '78 ms', width: '26 ms', at: '52 ms' })),
    [0, 0, 2, 0, 0, 2, 0, 0, 2],
  );
  assert.equal(
    firstTicks(6, () => b.pulse({ period: 0.4, duty: 0.75 }), { tick: 0.1 }),
    [1, 1, 1, 0, 1, 1],
  );
  assertNear(
    firstTicks(5, () => b.chirp({ from: 0.2, to: '1 Hz', duration: 4 }), { tick: 0.5 }),
    [0, 0.5, 1, 1.5, 2].map((t) => Math.sin(2 * Math.PI * (0.2 * t + 0.1 * t * t))),
  );
});

test('delay gives its initial value for as many ticks, for scalars, vectors and times', () => {
  assert.equal(through([1, 2, 3, 4, 5, 6], b.delay({ ticks: 2, initial: 9 })), [9, 9, 1, 2, 3, 4]);
  assert.equal(through([1, 2], b.delay({ ticks: 0 })), [1, 2]);
  assert.equal(
    through(
      [
        [1, 2],
        [3, 4],
        [5, 6],
      ],
      b.delay({ ticks: '500 ms', initial: [7, 8] }),
    ),
    [
      [7, 8],
      [1, 2],
      [3, 4],
    ],
  );
});

test('a length that is no whole number of ticks, or too long, is refused', async () => {
  await assertRefused(() => through([1], b.delay({ ticks: '700 ms' })), /not a whole number/);
  await assertRefused(() => through([1], b.delay({ ticks: 1e9 })), /from 0 to 10000000/);
  await assertRefused(() => through([1], (u) => u.pipe(b.delay({ ticks: u }))), /Make it an option/);
});

test('the derivative starts from 0, or from its initial input', () => {
  assert.equal(through([1, 3, 2], b.derivative), [2, 4, -2]);
  assert.equal(through([1, 3, 2], b.derivative({ initial: 1 })), [0, 4, -2]);
});

test("statistics include this tick's value", () => {
  const values = [3, -1, 4, -10];
  assert.equal(through(values, b.runningMin), [3, -1, -1, -10]);
  assert.equal(through([-3, -4, 2, 1], b.runningMax()), [-3, -3, 2, 2]);
  assert.equal(through(values, b.runningMean()), [3, 1, 2, -1]);
  assertNear(through(values, b.rms), [9, 5, 26 / 3, 31.5].map(Math.sqrt));
  assert.equal(through(values, b.movingAverage(2)), [1.5, 1, 1.5, -3]);
  const resetting = (block) => through(values, (u) => u.pipe(block({ reset: b.series([0, 0, 1, 0]) })));
  assert.equal([b.runningMin, b.runningMean].map(resetting), [
    [3, -1, 4, -10],
    [3, 1, 4, -3],
  ]);
});

test('means neither drift nor remember a spike', async () => {
  assert.equal(through([1e17, 1, 1, 1], b.movingAverage({ window: '1 s' })).slice(2), [1, 1]);
  const steady = scenario({ diagram: () => ({ mean: b.constant(0.1, { unit: 'A' }).pipe(b.runningMean) }) });
  const { final, units } = await run(steady, { ticks: 1e6 });
  assert.equal([final.mean, units.mean], [0.1, 'A']);
});

test('edge detectors compare with the tick before', () => {
  const seen = (block) => through([1, 1, 0, 2, 3, -1], block).join('');
  assert.equal([b.risingEdge, b.fallingEdge(), b.changed, b.increased, b.decreased].map(seen), [
    '100100',
    '001001',
    '101111',
    '100110',
    '001001',
  ]);
  assert.is(seen(b.risingEdge({ initial: 1 })), '000100');
});

test('comparisons and logic give 1 or 0', () => {
  const compared = (block) => once(() => block([1, 2, 3], 2)).join('');
  assert.equal([b.lessThan, b.atMost, b.greaterThan, b.atLeast, b.equal, b.notEqual].map(compared), [
    '100',
    '110',
    '001',
    '011',
    '010',
    '101',
  ]);
  const combined = (block) => once(() => block([0, 0, 2, -1], [0, 3, 0, 1])).join('');
  assert.equal([b.and, b.or, b.xor].map(combined), ['0001', '0111', '0110']);
  assert.equal(
    once(() => b.mux(b.not([0, 5]), b.select([1, 0], 7, [8, 9]), b.demux([4, 5])[1])),
    [1, 0, 7, 9, 5],
  );
});

test('arithmetic takes several inputs, one vector, or a pipe', () => {
  assert.equal(
    once(() =>
      b.mux(
        b.sum([1, 2, 4]),
        b.product(2, 3, 4),
        b.product([2, 5]),
        b.dot([1, 2], [3, 4]),
        b.negate(2),
        b.hypot([2, 3, 6]),
      ),
    ),
    [7, 24, 10, 11, -2, 7],
  );
  assert.equal(
    once(() => b.constant(7).pipe(b.subtract(1), b.divide(2), b.pow(2), b.mod(5))),
    4,
  );
  assert.equal(
    once(() => b.constant('2 A').pipe(b.convert('mA'))),
    2000,
  );
});

test('each elementary block is the function of its name', () => {
  const names = 'sqrt cbrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh atanh'.split(
    ' ',
  );
  for (const name of names) assertNear(through([0.1, 0.9], b[name]), [0.1, 0.9].map(Math[name]), 1e-14);
  assertNear(
    once(() => b.mux(b.acosh(2), b.atan2(1, -2), b.pow(2, 0.3))),
    [Math.acosh(2), Math.atan2(1, -2), 2 ** 0.3],
    1e-14,
  );
  const values = [-2.5, -0.2, 0, 0.5, 1.7, 2 ** 52 + 1];
  for (const name of ['floor', 'ceil', 'trunc', 'sign'])
    assert.equal(through(values, b[name]()), values.map(Math[name]));
  assert.equal(through(values, b.round), [-3, 0, 0, 1, 2, 2 ** 52 + 1]);
});

test('mod takes the sign of the divisor, and rem that of the dividend', () => {
  assert.equal(
    once(() => b.mod([7, -7, 7, -7, 5, 0.3, -6], [3, 3, -3, -3, 0, 0.1, 3])),
    [1, 2, -2, -1, 5, 0, 0],
  );
  assert.equal(
    once(() => b.rem([7, -7, 5.5, 100.25], [-3, 3, 2, 0.3])),
    [1, -1, 1.5, 100.25 % 0.3],
  );
});

test('an expression computes what the same JavaScript does', () => {
  const value = (formula) =>
    once(() => b.expression(formula, { a: b.constant(2), b: 0.5, z: 0, v: [1, 2, 6], pose: { x: 4 } }));
  assertNear(
    [
      'a * sin(b)',
      '-a ^ 2 + 2 a / b',
      'log(8, a) + cos(pi) * e',
      'max(v) + mean(v) + v[2] + pose.x',
      '7 % a',
      'clamp(a, 0,\n b)',
      '[a, b] * 2',
    ].map(value),
    [2 * Math.sin(0.5), 4, 3 - Math.E, 15, 1, 0.5, [4, 1]],
  );
  assert.equal(
    ['0 < b < a <= 2', 'z != 0 and a / z > 1', 'z == 0 or 1 / z', 'not z xor true', 'z ? 1 / z : 5'].map(value),
    [1, 0, 1, 0, 5],
  );
});

test('a faulty expression is refused with its cause', async () => {
  const refused = (formula, pattern) => assertRefused(() => once(() => b.expression(formula, { speed: 1 })), pattern);
  await refused('sped * 2', /Did you mean "speed"/);
  await refused('sine(speed)', /Did you mean "sin"/);
  await refused('atan2(speed)', /1 argument\(s\), but it takes 2/);
  await refused('speed && 1', /Write and, or/);
  await refused('speed = 2', /cannot compile "speed = 2"/);
  await refused('speed[0]', /counts from 1/);
  await refused('constructor', /no input of the expression "constructor"/);
  await refused('1+'.repeat(3000), /limit is 4000/);
  assert.is(
    once(() => b.expression(`${'1+'.repeat(1999)}1`)),
    2000,
  );
});

test.run();
