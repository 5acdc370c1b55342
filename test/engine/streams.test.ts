import {
  asapScheduler,
  BehaviorSubject,
  delay,
  filter,
  lastValueFrom,
  map,
  observeOn,
  of,
  range,
  Subject,
  scan,
  take,
  takeUntil,
  timer,
  toArray,
} from 'rxjs';
import {
  fromFunction,
  fromObservable,
  fromOperator,
  observe,
  RunFailed,
  run,
  scenario,
  simulate,
  start,
} from 'tickwire';
import { clock, divide, gain, integrator, mux, series, sum } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, firstTicks } from '../support.ts';

const all = (stream) => lastValueFrom(stream.pipe(toArray()));
const logging = (wire) => scenario({ diagram: () => ({ y: wire() }) });

test('each subscription is a fresh run of frames', async () => {
  const frames = simulate(
    logging(() => series([5, 6]).pipe(fromOperator(scan((a, b) => a + b)))),
    { ticks: 2 },
  );
  const expected = [
    { tick: 0, time: 0, values: { y: 5 } },
    { tick: 1, time: 0.026, values: { y: 11 } },
  ];
  assert.equal([await all(frames), await all(frames)], [expected, expected]);
});

test('a run stops when it is unsubscribed', async () => {
  let calls = 0;
  await all(simulate(logging(() => clock().pipe(fromFunction(() => ++calls)))).pipe(take(3)));
  await lastValueFrom(timer(5));
  assert.is(calls, 3);
});

test('an endless run leaves the event loop its turns', async () => {
  const started = new Subject();
  const nextTurn = started.pipe(take(1), delay(1));
  const ticks = simulate(logging(clock)).pipe(
    takeUntil(nextTurn),
    map(() => started.next(1)),
  );
  assert.is(await lastValueFrom(ticks.pipe(map(() => 'ended by a timer'))), 'ended by a timer');
});

test('any wire can be observed by its path', async () => {
  const diagram = logging(() => series([1, 2, 3]).pipe(gain(10), integrator()));
  assert.equal(await all(observe(diagram, 'Gain', { ticks: 3 })), [10, 20, 30]);
  await assertRefused(() => all(observe(diagram, 'Gian')), /Did you mean "Gain"/);
});

test('a failed run emits its last frame and then errors', async () => {
  const seen = [];
  const error = await all(
    observe(
      logging(() => divide(1, series([1, 0]))),
      'y',
    ).pipe(map((y) => seen.push(y))),
  ).catch((thrown) => thrown);
  assert.instance(error, RunFailed);
  assert.equal(seen, [1, Infinity]);
});

test('an Observable gives one value a tick, sync or async, and ends the run', async () => {
  for (const source of [of(1, 2, 3), of(1, 2, 3).pipe(observeOn(asapScheduler)), of(1, 2, 3).pipe(delay(1))]) {
    const diagram = logging(() =>
      sum(fromObservable(source, { take: 'each' }), fromObservable(range(10, 5), { take: 'each' })),
    );
    assert.equal(await all(observe(diagram, 'y')), [11, 13, 15]);
    assert.is((await run(diagram)).stopped, 'source ended');
  }
  assert.is(
    (
      await run(
        logging(() => fromObservable(range(0, Infinity), { take: 'each' })),
        { ticks: 50 },
      )
    ).final.y,
    49,
  );
});

test('an Observable gives its latest value, which a subscriber may set', async () => {
  const knob = new BehaviorSubject(1);
  const doubled = observe(
    logging(() => fromObservable(knob, { take: 'latest' })),
    'y',
    { ticks: 4 },
  ).pipe(map((y) => knob.next(y * 2) ?? y));
  assert.equal(await all(doubled), [1, 2, 4, 8]);
  assert.not(knob.observed);
});

test('functions and operators serve as blocks', () => {
  assert.equal(
    firstTicks(1, () => mux(3, 4).pipe(fromFunction(Math.hypot))),
    [5],
  );
  assert.equal(
    firstTicks(3, () =>
      series([1, 5, 2]).pipe(
        fromOperator(
          filter((x) => x > 3),
          { initial: 0 },
        ),
      ),
    ),
    [0, 5, 5],
  );
});

test('a JavaScript block that misbehaves is named', async () => {
  const message = async (block) =>
    (
      await run(
        logging(() => clock().pipe(block)),
        { ticks: 2 },
      )
    ).message;
  assert.match(await message(fromOperator(delay(1), { name: 'Late' })), /Late failed on tick 0: it emitted nothing/);
  assert.match(await message(fromFunction(() => JSON.parse('{'))), /Function failed on tick 0/);
  assert.match(await message(fromFunction(() => Number.NaN)), /Function .*gave NaN on tick 0/);
  await assertRefused(() => message(map((x) => x)), /fromOperator/);
});

test('native and snapshots refuse JavaScript blocks by name', async () => {
  const diagram = logging(() => clock().pipe(fromFunction(Math.cbrt, { name: 'Cube Root' })));
  await assertRefused(() => run(diagram, { ticks: 1, backend: 'native' }), /"Cube Root"/, /js back end only/);
  await assertRefused(() => start(diagram).snapshot(), /"Cube Root"/);
});

test('frames carry any name, and vectors as arrays', async () => {
  const name = '"}; a\\b\n`';
  const diagram = scenario({ diagram: () => ({ [name]: series([5, 6]), pair: mux(series([1, 2]), 3) }) });
  assert.equal((await all(simulate(diagram, { ticks: 2 })))[1].values, { [name]: 6, pair: [2, 3] });
  assert.equal((await all(observe(diagram, 'pair', { ticks: 2 }))).flat(), [1, 3, 2, 3]);
});

test('runs of the same code share no state, data or parameters, in turn or at once', async () => {
  const totalling = (values) =>
    scenario({
      tick: 1,
      params: { k: 1 },
      diagram: ({ params }) => ({ y: sum(series(values), params.k).pipe(integrator()) }),
    });
  const total = async (values, options) => (await run(totalling(values), { ticks: 3, ...options })).final.y;
  let kept;
  assert.is(await total([1, 2, 3], { onStart: (simulation) => (kept = simulation) }), 5);
  assert.is(await total([1, 2, 3], { set: { k: 10 } }), 23);
  assert.is(await total([1, 2, 3]), 5);
  assert.is(await total([4, 5, 6]), 11);
  assert.equal(await Promise.all([2, 3, 4].map((k) => total([1, 2, 3], { set: { k } }))), [7, 9, 11]);
  assert.equal(kept.values, { y: 5 });
});

test('a run never takes over code whose constants differ, if only in the sign of a zero', async () => {
  for (const k of [2, 3, 0, -0]) {
    const scaled = logging(() => series([1, 1]).pipe(gain(k)));
    assert.ok(Object.is((await run(scaled, { ticks: 1 })).final.y, k));
  }
});

test('a source may fill one array again and again', async () => {
  const buffer = [0, 0];
  const refilled = range(1, 3).pipe(map((value) => buffer.fill(value)));
  const paired = logging(() =>
    sum(fromObservable(refilled, { take: 'each', width: 2 }), fromObservable(of(10, 20, 30), { take: 'each' })),
  );
  assert.equal((await all(observe(paired, 'y'))).flat(), [11, 11, 22, 22, 33, 33]);
});

test.run();
