import { changesOf, compile, defineBlock, feedback, op, scenario, sensor, start, subsystem, vary } from 'tickwire';
import {
  battery,
  clock,
  constant,
  convert,
  demux,
  gain,
  integrator,
  mux,
  noise,
  saturation,
  series,
  step,
  subtract,
  sum,
  unitDelay,
} from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, assertRefused, firstTicks } from '../support.ts';

const refused = (wire, ...patterns) => assertRefused(() => firstTicks(1, wire, { params: { k: 1 } }), ...patterns);

test('a loop adds no delay of its own', () => {
  assert.equal(
    firstTicks(4, () => feedback((y) => sum(y, 1).pipe(unitDelay()))),
    [0, 1, 2, 3],
  );
});

test('a loop learns its width', () => {
  const rotate = () =>
    feedback((x) =>
      sum(
        x.pipe(
          gain([
            [0, 1],
            [-1, 0],
          ]),
        ),
        mux(series([1, 0]), 0),
      ).pipe(unitDelay()),
    );
  assertNear(
    firstTicks(4, rotate),
    [
      [0, 0],
      [1, 0],
      [0, -1],
      [-1, 0],
    ],
    0,
  );
});

test('loops close through records and arrays', () => {
  const fibonacci = () => feedback(([a, b]) => [b.pipe(unitDelay()), sum(a, b).pipe(unitDelay({ initial: 1 }))])[0];
  assert.equal(firstTicks(7, fibonacci), [0, 1, 1, 2, 3, 5, 8]);
  assert.equal(
    firstTicks(3, () => feedback(({ inner }) => ({ inner: { n: sum(inner.n, 2).pipe(unitDelay()) } })).inner.n),
    [0, 2, 4],
  );
});

test('feedthrough is judged element by element', () => {
  const chain = () => feedback((pair) => mux(clock(), demux(pair, 2)[0].pipe(gain(2))));
  assert.equal(firstTicks(2, chain), [
    [0, 0],
    [0.026, 0.052],
  ]);
});

test('an algebraic loop is reported as its cycle, with the cure', () =>
  refused(
    () => subsystem('speed', () => feedback((y) => subtract(1, y).pipe(gain(1)))),
    /Algebraic loop: speed\/Subtract → speed\/Gain → speed\/Subtract/,
    /unitDelay/,
  ));

test('unconnected feedback is refused', async () => {
  await refused(() => feedback((y) => void y.pipe(gain(2))), /Unconnected feedback/, /Return the signal/);
  await refused(() => feedback((y) => y), /Unconnected feedback/, /its own input/);
  await refused(() => feedback(({ sped }) => ({ speed: sped.pipe(unitDelay()) })).speed, /reads "sped"/, /only speed/);
});

test('widths and units must match, also round a loop', async () => {
  await refused(() => sum(constant([1, 2]), constant([1, 2, 3])), /Sum.*widths 2 and 3/);
  await refused(
    () => constant(400, { unit: 'mA' }).pipe(battery({ capacity: '1 Ah' })).used,
    /Battery.* in A, but gets mA/,
    /convert\('A'\)/,
  );
  await refused(
    () =>
      feedback((y) => ({ late: sum(y.late, constant(1, { unit: 'V' })).pipe(gain(1, { unit: 'A' }), unitDelay()) }))
        .late,
    /combines A with V/,
  );
  await refused(() => feedback((y) => mux(y, 1).pipe(unitDelay())), /grows wider/);
  assert.equal(
    firstTicks(1, () => constant(400, { unit: 'mA' }).pipe(convert('A'))),
    [0.4],
  );
});

test('convert needs to know its unit, which may come from round a loop', async () => {
  await refused(() => constant('2 m/s').pipe(integrator(), convert('km')), /cannot tell the unit/, /gain\(1, /);
  const doubling = (metres) => metres.pipe(convert('cm'), gain(0.02, { unit: 'm' }), unitDelay({ initial: 1 }));
  assert.equal(
    firstTicks(3, () => feedback(doubling)),
    [1, 2, 4],
  );
});

test('a misspelt option is not taken for one left out', () =>
  assertRefused(
    () =>
      firstTicks(1, ({ options }) => constant(5).pipe(saturation({ min: 0, max: options.limt })), {
        options: { limit: 1 },
      }),
    /no option "limt".*Did you mean "limit"/,
  ));

test("a scenario's options may serve as a block's settings", () => {
  const limited = ({ options }) => series([-5, 5]).pipe(saturation(options));
  assert.equal(firstTicks(2, limited, { options: { max: 1 } }), [-5, 1]);
});

test('slips in wiring name their cure', async () => {
  await refused(({ params }) => constant(params.k * 2), /used as a plain number/, /gain\(2\)/);
  await refused(({ params }) => params.kk, /no parameter "kk"/, /Did you mean "k"/);
  await refused(() => clock().pipe(unitDelay), /signal\.pipe\(unitDelay\(\)\)/);
  await refused(() => integrator()(), /has no input/);
  await refused(() => clock().pipe(gain(undefined)), /Gain.*given undefined/);
  await refused(() => clock().pipe(defineBlock('Mine', { output: (u) => u + 1 })), /op.add/);
  await refused(() => sum(sensor('a', 1), sensor('a', 2)), /second time/);
  await assertRefused(() => constant(1), /outside a scenario/);
});

test('a parameter is a signal, read in its working unit', () => {
  const spec = { params: { speed: '18 cm/s', start: 2 } };
  assert.equal(
    firstTicks(1, ({ params }) => params.speed, spec),
    [0.18],
  );
  assert.equal(
    firstTicks(2, ({ params }) => constant(7).pipe(unitDelay({ initial: params.start })), spec, {
      set: { start: '5' },
    }),
    [5, 7],
  );
});

test('a parameter changes between ticks without a recompile', () => {
  const simulation = start(scenario({ params: { k: 1 }, diagram: ({ params }) => ({ y: params.k.pipe(gain(3)) }) }));
  simulation.advance();
  simulation.setParam('k', 2);
  simulation.advance();
  assert.is(simulation.values.y, 6);
});

test('charge needs its unit', async () => {
  await refused(() => constant(1).pipe(battery({ capacity: 2600 })).used, /needs its unit/);
  await assertRefused(
    () => firstTicks(1, ({ params }) => params.q, { params: { q: '1 Ah' } }, { set: { q: 5 } }),
    /needs its unit/,
  );
});

test('time is the nearest double to k · 26 ms, and a step fires on time', () => {
  assert.equal(
    firstTicks(2000, clock),
    Array.from({ length: 2000 }, (_, k) => Number(`${k * 26}e-3`)),
  );
  assert.is(firstTicks(12, () => step({ at: 0.234 })).indexOf(1), 9);
});

test('a scenario is frozen, and a variant says what changed', () => {
  const base = scenario({ params: { k: 1 }, floor: 'carpet', diagram: () => ({}) });
  const variant = vary(base, (draft) => (draft.floor = 'hard-floor'));
  assert.ok(Object.isFrozen(base.params) && Object.isFrozen(variant));
  assert.equal([base.floor, changesOf(variant)], ['carpet', [{ op: 'replace', path: ['floor'], value: 'hard-floor' }]]);
});

test('noise depends on the seed and the path, and two noise blocks are never merged', () => {
  const alone = firstTicks(3, () => noise());
  assert.equal(
    firstTicks(3, () => [subsystem('Other', () => noise()), noise()][1]),
    alone,
  );
  assert.not.equal(
    firstTicks(3, () => noise(), {}, { seed: 1 }),
    alone,
  );
  assert.ok(firstTicks(3, () => subtract(noise(), noise())).every((difference) => difference !== 0));
});

test('blocks in a disabled subsystem keep their state, and its output is held', () => {
  const count = defineBlock('Count', {
    state: { n: 0 },
    output: (_u, { n }) => n,
    update: (_u, { n }) => ({ n: op.add(n, 1) }),
  });
  assert.equal(
    firstTicks(5, () => subsystem('Sometimes', count, { enabled: series([1, 0, 0, 1, 1]) })),
    [0, 0, 0, 1, 2],
  );
});

test('constants fold, equal work is shared and dead work is dropped', () => {
  const { program } = compile(
    scenario({
      diagram() {
        noise().pipe(integrator());
        return { y: sum(clock(), clock(), constant(2).pipe(gain(3))) };
      },
    }),
  );
  const count = (name) => program.nodes.filter(({ op }) => op === name).length;
  assert.equal([count('div'), count('call'), program.stateSize], [1, 0, 2]);
  assert.equal(structuredClone(program), program);
});

test('a fed sensor takes its value from outside, and can still be watched as modelled', () => {
  const { program } = compile(scenario({ diagram: () => ({ y: sensor('pair', constant([1, 2], { unit: 'm' })) }) }), {
    feed: ['pair'],
    watch: ['pair'],
  });
  assert.equal([program.inputs[0].units, program.probes[0].name], [['m', 'm'], 'pair']);
});

test.run();
