import { applyPatches } from 'immer';
import { lastValueFrom, of, Subject, tap, toArray } from 'rxjs';
import { fromFunction, run, scenario, simulate, start } from 'tickwire';
import { clock, gain, integrator, noise, saturation, sum } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, testWith } from '../support.ts';

const tunable = scenario({
  tick: 1,
  params: { speed: '1 m/s', k: 1, limit: 1000 },
  diagram: ({ params }) => ({
    distance: params.speed.pipe(gain(params.k), integrator({ method: 'backward' }), saturation({ max: params.limit })),
    noisy: sum(noise(), params.k).pipe(integrator()),
  }),
});
const framesOf = (stream) => lastValueFrom(stream.pipe(toArray()));

async function retunedLive() {
  const [retune, log] = [new Subject(), []];
  const turnKnobs = tap(({ tick }) => {
    if (tick === 1) for (const tuning of [{ speed: '50 cm/s' }, { limit: Infinity }]) retune.next(tuning);
    if (tick === 3) retune.next((draft) => (draft.params.k *= 4));
  });
  const frames = await framesOf(
    simulate(tunable, { ticks: 6, retune, onRetune: (each) => log.push(each) }).pipe(turnKnobs),
  );
  return { frames, log: JSON.parse(JSON.stringify(log)) };
}

test('a retune applies from the next tick, and is logged as patches to the scenario', async () => {
  const { frames, log } = await retunedLive();
  assert.equal(
    frames.map(({ values }) => values.distance),
    [1, 2, 2.5, 3, 5, 7],
  );
  assert.equal(
    frames.filter(({ patches }) => patches).map(({ tick, patches }) => ({ tick, patches })),
    log,
  );
  assert.equal(log[1], { tick: 4, patches: [{ op: 'replace', path: ['params', 'k'], value: 4 }] });
  assert.equal(applyPatches(tunable, log[0].patches).params, { speed: '50 cm/s', k: 1, limit: 'Infinity' });
});

testWith('cc')('the log replays the run on either back end, and from a snapshot', async () => {
  const { frames, log: retunes } = await retunedLive();
  for (const backend of ['js', 'native'])
    assert.equal(await framesOf(simulate(tunable, { ticks: 6, retunes, backend })), frames);
  const paused = start(tunable, { retunes });
  paused.advance(3);
  assert.equal((await run(tunable, { ticks: 6, retunes, from: paused.snapshot() })).final, frames[5].values);
});

test('a bad retune changes nothing', async () => {
  const simulation = start(tunable);
  await assertRefused(() => simulation.retune({ k: 5, sped: 1 }), /Did you mean "speed"/);
  await assertRefused(() => simulation.retune({ k: 5, speed: '2 A' }), /cannot be given in m\/s/);
  simulation.advance();
  assert.equal([simulation.values.distance, simulation.retunes], [1, []]);
  await assertRefused(() => framesOf(simulate(tunable, { ticks: 2, retune: of({ k: Number.NaN }) })), /"k" is NaN/);
  await assertRefused(
    () => start(tunable, { retunes: [{ tick: 1, patches: [{ op: 'replace', path: ['tick'], value: 2 }] }] }),
    /only set parameters/,
  );
});

test('a retune from inside a tick waits for the next', () => {
  const meddling = (time) => {
    if (time === 1) simulation.retune({ k: 10 });
    return 1;
  };
  const simulation = start(
    scenario({
      tick: 1,
      params: { k: 1 },
      diagram: ({ params }) => ({ y: clock().pipe(fromFunction(meddling), gain(params.k)) }),
    }),
  );
  const log = new Float64Array(3);
  simulation.advance(3, log);
  assert.equal([[...log], simulation.retunes[0].tick], [[1, 1, 10], 2]);
});

test('a charge is retuned in mAh, by a recipe or a bare number', () => {
  const simulation = start(
    scenario({ params: { capacity: '1 Ah' }, diagram: ({ params }) => ({ y: params.capacity }) }),
  );
  const seen = [(draft) => (draft.params.capacity *= 2), { capacity: 300 }, { capacity: '0.5 Ah' }].map((tuning) => {
    simulation.retune(tuning);
    simulation.advance();
    return simulation.values.y;
  });
  assert.equal(seen, [2000, 300, 500]);
});

test('retunes that a block asks for in one tick build on each other', () => {
  const ask = (k) => {
    for (const tuning of [{ k: 5 }, (draft) => (draft.params.k *= 2)]) simulation.retune(tuning);
    return k;
  };
  const simulation = start(
    scenario({ params: { k: 1 }, diagram: ({ params }) => ({ y: params.k.pipe(fromFunction(ask)) }) }),
  );
  simulation.advance(2);
  assert.is(simulation.values.y, 10);
});

test.run();
