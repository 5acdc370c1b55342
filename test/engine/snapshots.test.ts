import { deserialize, serialize } from 'node:v8';
import { run, scenario, start, stopWhen } from 'tickwire';
import { divide, equal, integrator, noise } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused } from '../support.ts';

const ramp = scenario({
  tick: 1,
  duration: 5,
  params: { slope: 1, goal: -1, divisor: 1 },
  diagram({ params }) {
    const y = params.slope.pipe(integrator());
    stopWhen(equal(y, params.goal), 'goal');
    return { y, share: divide(y, params.divisor), n: noise() };
  },
});

function snapshotAfter(ticks, options) {
  const simulation = start(ramp, options);
  simulation.advance(ticks);
  return simulation.snapshot();
}

test('set and seed branch a run from a snapshot, and leave the snapshot as it was', async () => {
  const from = snapshotAfter(2, { seed: 3, set: { slope: 2 } });
  const { final } = await run(ramp, { from, set: { slope: 10 }, seed: 9 });
  assert.is(final.y, 2 + 2 + 10 + 10);
  assert.is(final.n, (await run(ramp, { seed: 9 })).final.n);
  assert.equal((await run(ramp, { from })).final, { y: 8, share: 8, n: (await run(ramp, { seed: 3 })).final.n });
});

test("a run's own options, with a snapshot of it, give that run", async () => {
  const retunes = [{ tick: 1, patches: [{ op: 'replace', path: ['params', 'slope'], value: 5 }] }];
  const options = { set: { slope: 2 }, retunes };
  assert.is((await run(ramp, { ...options, from: snapshotAfter(2, options) })).final.y, 2 + 5 + 5 + 5);
});

test('a snapshot of a run that has ended gives its ending', async () => {
  for (const [set, expected] of [
    [{}, ['duration', 5, 4]],
    [{ goal: 2 }, ['goal', 3, 2]],
  ]) {
    const { stopped, ticks, final } = await run(ramp, { from: snapshotAfter(5, { set }) });
    assert.equal([stopped, ticks, final.y], expected);
  }
});

test('a tick that faulted is tried again from its snapshot', async () => {
  const from = snapshotAfter(5, { set: { divisor: 0 } });
  assert.is((await run(ramp, { from })).stopped, 'fault');
  assert.is((await run(ramp, { from, set: { divisor: 2 } })).final.share, 2);
});

test('a snapshot survives serialize, and one spoilt by JSON is refused', async () => {
  const from = snapshotAfter(2);
  assert.is((await run(ramp, { from: deserialize(serialize(from)) })).final.y, 4);
  await assertRefused(() => run(ramp, { from: JSON.parse(JSON.stringify(from)) }), /JSON loses/);
});

test.run();
