import { failWhen, run, scenario, start, stopWhen, subsystem } from 'tickwire';
import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, firstTicks } from '../support.ts';

const outcome = (wire, ticks = 10) =>
  run(scenario({ params: { top: Infinity }, diagram: (context) => ({ y: wire(context) }) }), { ticks });
const zeroOnTick2 = () => b.series([2, 1, 0, 1]);

test('a fault names the block, the tick and the value', async () => {
  const { stopped, failed, ticks, fault } = await outcome(() =>
    b.divide(1, zeroOnTick2()).pipe(b.gain(2), b.integrator()),
  );
  assert.equal(
    [stopped, failed, ticks, fault.block, fault.tick, fault.value],
    ['fault', true, 3, 'Divide', 2, Infinity],
  );
  assert.match(fault.message, /Divide .*gave Infinity on tick 2 \(t = 0.052 s\), from 1 and 0/);
});

test('no block hides a NaN or an infinity', async () => {
  const hiders = [
    b.saturation({ min: 0, max: 1 }),
    b.tanh,
    (x) => b.greaterThan(x, 0),
    (x) => b.min(3, x),
    (x) => b.divide(1, x),
    (x) => b.select(x, 1, 2),
  ];
  for (const hide of hiders) {
    assert.is((await outcome(() => b.log(zeroOnTick2()).pipe((x) => b.sum(x, 5), hide))).fault?.block, 'Log');
    assert.is((await outcome(() => b.sqrt(b.series([1, -1])).pipe(hide))).fault?.block, 'Sqrt');
  }
  assert.is((await outcome(() => b.divide(1, 0).pipe(hiders[0]))).fault?.block, 'Divide');
  assert.is((await outcome(() => b.series([1, 1e200]).pipe(b.gain(1e200), hiders[0]))).fault?.block, 'Gain');
  assert.is((await outcome(() => b.series([1, Number.NaN]).pipe(hiders[0]))).fault?.block, 'Series');
});

test('only a selected, enabled path can fault', async () => {
  const safe = () => {
    const x = zeroOnTick2();
    return b.select(b.notEqual(x, 0), b.divide(1, x).pipe(b.saturation({ max: 0.75 })), 0);
  };
  assert.equal(firstTicks(4, safe), [0.5, 0.75, 0, 0.75]);
  const x = zeroOnTick2;
  assert.is(
    (await outcome(() => subsystem('Off', () => b.divide(1, 0).pipe(b.integrator()), { enabled: b.lessThan(x(), 0) })))
      .stopped,
    'duration',
  );
  assert.is(
    (await outcome(() => b.select(b.equal(x(), 0), b.divide(1, x()).pipe(b.saturation({ max: 1 })), 0))).fault?.tick,
    2,
  );
});

test('an infinite limit is legal, and an infinite signal is not', async () => {
  assert.is(
    (await outcome(({ params }) => b.clock().pipe(b.saturation({ min: -Infinity, max: params.top.pipe(b.gain(2)) }))))
      .stopped,
    'duration',
  );
  assert.is((await outcome(({ params }) => b.max(b.clock(), params.top))).stopped, 'fault');
});

test('the tick that stops a run is logged, and failing wins', async () => {
  const race = scenario({
    diagram() {
      const n = b.series([0, 1, 2, 3]);
      stopWhen(b.atLeast(n, 2), 'done');
      failWhen(b.atLeast(n, 2), 'broke');
      return { n };
    },
  });
  const { stopped, failed, ticks, final } = await run(race);
  assert.equal({ stopped, failed, ticks, final }, { stopped: 'broke', failed: true, ticks: 3, final: { n: 2 } });
});

test('a length in time runs the ticks before it', async () => {
  const clock = scenario({ duration: '3 s', diagram: () => ({ t: b.clock() }) });
  assert.equal(
    await Promise.all(
      [{}, { duration: '52 ms' }, { duration: 0.053 }].map(async (length) => (await run(clock, length)).ticks),
    ),
    [116, 2, 3],
  );
});

test('a snapshot is refused by another diagram', () => {
  const gained = (k) => start(scenario({ diagram: () => ({ y: b.clock().pipe(b.gain(k)) }) }));
  return assertRefused(() => gained(2).restore(gained(3).snapshot()), /another diagram/);
});

test.run();
