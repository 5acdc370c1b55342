import { feedback, subsystem } from 'tickwire';
import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, firstTicks } from '../support.ts';
import { through } from './through.ts';

const seconds = (ticks, wire) => firstTicks(ticks, wire, { tick: 1 });
const counter = () => b.constant(1).pipe(b.integrator({ method: 'backward' }));

test('an enabled subsystem holds or resets its outputs and its states', () => {
  const counted = (execution, body = counter) =>
    seconds(6, () => subsystem('Count', body, { enabled: b.series([0, 1, 1, 0, 1, 1]), initial: 9, ...execution }));
  assert.equal(counted({}), [9, 1, 2, 2, 3, 4]);
  assert.equal(counted({ outputs: 'reset' }), [9, 1, 2, 9, 3, 4]);
  assert.equal(counted({ states: 'reset' }), [9, 1, 2, 2, 1, 2]);
  assert.equal(
    counted({ states: 'reset' }, () => b.clock().pipe(b.delay({ ticks: 1, initial: 7 }))),
    [9, 7, 1, 1, 7, 4],
  );
});

test('a triggered subsystem runs once an edge, and never on tick 0', () => {
  const counted = (edge, values) =>
    seconds(values.length, () => subsystem('Count', counter, { trigger: b.series(values), edge })).join('');
  assert.is(counted('rising', [1, 0, 1, 1, 0, 2]), '001112');
  assert.is(counted('falling', [1, 0, 1, 1, 0, 2]), '011122');
  assert.is(counted('either', [1, 0, 1, 1, 0, 2]), '012234');
  assert.is(counted('rising', [-1, 0, 1, -1, 0, 0, 1]), '0111223');
});

test('a slower subsystem samples, holds, and has its own sample time', () => {
  assert.equal(
    seconds(7, () => subsystem('Slow', counter, { period: 3 })),
    [3, 3, 3, 6, 6, 6, 9],
  );
  assert.equal(
    through([1, 2, 3, 4, 5, 6], b.zeroOrderHold({ period: '1.5 s', offset: '500 ms', initial: -1 })),
    [-1, 2, 2, 2, 5, 5],
  );
  const nested = () =>
    subsystem('Slow', () => subsystem('Slower', b.clock, { period: 2, offset: 1 }), { period: 2, offset: 1 });
  assert.equal(seconds(9, nested), [0, 0, 0, 3, 3, 3, 3, 7, 7]);
});

test('the enable of a slower subsystem is sampled at its rate', () =>
  assert.equal(
    seconds(6, () =>
      subsystem('Slow', counter, { period: 2, enabled: b.series([1, 0, 0, 1, 1, 0]), outputs: 'reset' }),
    ),
    [2, 2, 0, 0, 4, 4],
  ));

test("a pulse of the enable between a slower subsystem's samples resets nothing", () =>
  assert.equal(
    seconds(7, () =>
      subsystem('Slow', counter, { period: 2, enabled: b.series([1, 0, 0, 1, 0, 0, 1]), states: 'reset', initial: 9 }),
    ),
    [2, 2, 2, 2, 2, 2, 2],
  ));

test('an initial signal is read when its block first runs, and cannot fault before', () => {
  const from = (initial) => () => b.constant(1).pipe(b.integrator({ initial: initial() }));
  const tenfold = from(() => b.clock().pipe(b.gain(10)));
  assert.equal(
    seconds(5, () => subsystem('Late', tenfold, { enabled: b.step({ at: 2 }) })),
    [0, 0, 20, 21, 22],
  );
  assert.equal(
    seconds(4, () => subsystem('Slow', tenfold, { period: 2, offset: 1 })),
    [0, 10, 10, 12],
  );
  const inner = () => subsystem('Inner', tenfold, { enabled: b.notEqual(b.clock(), 3) });
  assert.equal(
    seconds(6, () => subsystem('Outer', inner, { enabled: b.series([1, 1, 0, 1]), states: 'reset' })),
    [0, 1, 1, 0, 40, 41],
  );
  const inverse = from(() => b.divide(1, b.clock()));
  assert.equal(
    seconds(4, () => subsystem('Late', inverse, { enabled: b.step({ at: 2 }) })),
    [0, 0, 0.5, 1.5],
  );
});

test("a subsystem's own initial signal is read on tick 0", () =>
  assert.equal(
    seconds(3, () => subsystem('Late', counter, { enabled: b.step({ at: 2 }), initial: b.ramp({ initial: 5 }) })),
    [5, 5, 1],
  ));

test('buses pass through a subsystem, each with its own initial value', () => {
  const wire = () => {
    const body = () => ({ pose: { x: b.clock(), y: b.constant([1, 2]) }, count: counter() });
    const { pose, count } = subsystem('Late', body, {
      enabled: b.step({ at: 1 }),
      initial: { pose: { x: 5 }, count: -1 },
    });
    return b.mux(pose.x, pose.y, count);
  };
  assert.equal(seconds(2, wire), [
    [5, 0, 0, -1],
    [1, 1, 2, 1],
  ]);
});

test('a loop closes through a slower subsystem', () =>
  assert.equal(
    seconds(5, () =>
      feedback((y) =>
        subsystem('Control', () => b.subtract(8, y).pipe(b.gain(0.25)), { period: 2 }).pipe(b.integrator()),
      ),
    ),
    [0, 2, 4, 5, 6],
  ));

test('a rate that does not fit the tick is refused', async () => {
  await assertRefused(
    () => firstTicks(1, () => subsystem('Slow', counter, { period: '100 ms' })),
    /not a whole multiple of the 26 ms/,
  );
  await assertRefused(
    () => firstTicks(1, () => subsystem('Slow', counter, { period: 2, offset: 2 })),
    /offset of Slow.*from 0 to 1/,
  );
  await assertRefused(() => firstTicks(1, () => subsystem('Slow', counter, { enable: 1 })), /Did you mean "enabled"/);
});

test('a state machine takes the first transition that holds, one a tick', () => {
  const wire = () => {
    const machine = b.stateMachine({
      states: { idle: {}, moving: { speed: 2 }, stuck: { speed: -1 } },
      transitions: [
        { to: 'stuck', when: b.series([0, 0, 0, 0, 1, 1, 0]) },
        { from: 'idle', to: 'moving', when: b.series([0, 1]) },
        { from: ['moving', 'stuck'], to: 'idle', after: '2 s' },
      ],
    });
    return b.mux(machine.state, machine.elapsed, machine.is.moving, machine.outputs.speed);
  };
  assert.equal(
    seconds(7, wire).map((row) => row.join(' ')),
    ['0 0 0 0', '1 0 1 2', '1 1 1 2', '0 0 0 0', '2 0 0 -1', '2 1 0 -1', '0 0 0 0'],
  );
});

test('a guard counts only in its own state, and a misspelt state is refused', async () => {
  const machine = (to) => () =>
    b.stateMachine({
      states: ['on', 'off'],
      initial: 'off',
      transitions: [{ from: 'on', to, when: b.divide(1, b.clock()) }],
    }).state;
  assert.equal(seconds(2, machine('off')), [1, 1]);
  await assertRefused(() => seconds(1, machine('of')), /no state "of". Did you mean/);
});

test.run();
