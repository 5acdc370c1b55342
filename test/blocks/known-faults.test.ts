// Faults that users of other block-diagram engines have reported. The paced clock's are tested with the rig.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { lastValueFrom, toArray } from 'rxjs';
import { feedback, run, scenario, simulate, start, subsystem } from 'tickwire';
import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, firstTicks, folderWith } from '../support.ts';

const STATEFUL = {
  delay: b.delay({ ticks: 7 }),
  average: b.movingAverage(5),
  pid: b.pid({ p: 1, i: 2, d: 0.1, max: 1 }),
  relay: b.relay({ on: 0.5, off: -0.5 }),
  slow: (u) => subsystem('Slow', () => u.pipe(b.integrator()), { period: 4, offset: 1 }),
  triggered: (u) => subsystem('Triggered', () => b.series([1, 2, 3, 4, 5, 6, 7, 8, 9]), { trigger: u }),
  machine: (u) =>
    b.stateMachine({
      states: ['a', 'b'],
      transitions: [
        { to: 'b', when: b.risingEdge(u) },
        { to: 'a', after: 0.1 },
      ],
    }).elapsed,
};
const wiredInOrder = (names) =>
  scenario({
    diagram() {
      const input = b.sum(b.noise(), b.step({ at: 0.2 }));
      return Object.fromEntries(names.map((name) => [name, input.pipe(STATEFUL[name])]));
    },
  });
const everything = wiredInOrder(Object.keys(STATEFUL));
const rest = (simulation, ticks) => Array.from({ length: ticks }, () => simulation.advance() && simulation.values);

test('time does not drift: no event is early and no sample is missing', async () => {
  for (let tick = 0; tick < 120; tick++)
    assert.is(firstTicks(tick + 1, () => b.step({ at: (tick * 26) / 1000 })).indexOf(1), tick);
  const counting = scenario({
    tick: 0.1,
    diagram: () => ({
      time: b.clock(),
      pulses: b.pulse({ period: 0.3, width: 0.1 }).pipe(b.integrator({ method: 'backward', gain: 10 })),
      sampled: b.clock().pipe(b.zeroOrderHold({ period: '0.7 s' })),
    }),
  });
  const { ticks, final } = await run(counting, { duration: '210000 s' });
  assert.equal({ ticks, ...final }, { ticks: 2_100_000, time: 209_999.9, pulses: 700_000, sampled: 209_999.3 });
});

test('the order of wiring changes no result', () => {
  const names = Object.keys(STATEFUL);
  const expected = rest(start(everything), 40);
  const orders = fc.shuffledSubarray(names, { minLength: names.length });
  fc.assert(
    fc.property(orders, (order) => assert.equal(rest(start(wiredInOrder(order)), 40), expected)),
    { seed: 26, numRuns: 10 },
  );
});

test('a restored checkpoint loses no state', () => {
  const original = start(everything, { seed: 3 });
  original.advance(18);
  const restored = start(everything, { from: original.snapshot() });
  assert.equal(rest(restored, 30), rest(original, 30));
});

test('a second run equals the first', () => {
  const simulation = start(everything);
  const first = rest(simulation, 40);
  simulation.reset();
  assert.equal(rest(simulation, 40), first);
});

test('state updates at t = 0, so no delay drops u(0)', () => {
  for (const block of [b.unitDelay(), b.delay({ ticks: 1 }), b.transferFunction({ numerator: 1, denominator: [1, 0] })])
    assert.equal(
      firstTicks(3, () => b.series([7, 8, 9]).pipe(block)),
      [0, 7, 8],
    );
});

test('an algebraic loop names its blocks and the cure', () =>
  assertRefused(
    () => firstTicks(1, () => subsystem('Cruise', () => feedback((y) => b.subtract(1, y).pipe(b.pid({ p: 2 }))))),
    /Algebraic loop: .*Cruise\/PID → Cruise\/Subtract/,
    /Put a unitDelay\(\) in the loop/,
  ));

test('no loop is reported where there is none', () => {
  const closed = (block) => firstTicks(3, () => feedback((y) => b.subtract(1, y).pipe(block)), { tick: 1 });
  const strictlyProper = [
    b.delay({ ticks: 1 }),
    b.transferFunction({ numerator: 1, denominator: [1, 0] }),
    b.discreteFilter({ numerator: [0, 1] }),
    b.stateSpace({ A: 0, B: 1, C: 1, D: 0 }),
  ];
  for (const block of strictlyProper) assert.equal(closed(block), [0, 1, 0]);
  for (const block of [b.pid({ i: 1, max: 5 }), b.discretize({ numerator: 1, denominator: [1, 0] })])
    assert.equal(closed(block), [0, 1, 1]);
  // One output feeds through from the first input only, and closes a loop on the second.
  const twoWay = b.stateSpace({
    A: 0,
    B: [[0, 1]],
    C: [[1], [0]],
    D: [
      [1, 0],
      [0, 1],
    ],
  });
  assert.equal(
    firstTicks(3, () => feedback((y) => b.demux(b.mux(1, y).pipe(twoWay))[0])),
    [1, 2, 3],
  );
});

test('there are as many times as outputs, however a run is measured', async () => {
  const ramping = scenario({ tick: 0.1, diagram: () => ({ y: b.clock() }) });
  for (const [duration, rows] of [
    [0.3, 3],
    [0.7, 7],
    [0.71, 8],
    ['4100 ms', 41],
  ]) {
    const out = join(folderWith(), 'run.csv');
    await run(ramping, { duration, out });
    const frames = await lastValueFrom(simulate(ramping, { duration }).pipe(toArray()));
    const expected = Array.from({ length: rows }, (_, tick) => `${tick / 10},${tick / 10}`);
    assert.equal(readFileSync(out, 'utf8').trim().split(/\r?\n/).slice(1), expected);
    assert.equal(
      frames.map(({ time, values }) => `${time},${values.y}`),
      expected,
    );
  }
});

test.run();
