import { setTimeout as sleep } from 'node:timers/promises';
import { run, scenario } from 'tickwire';
import { clock } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

const endless = scenario({ diagram: () => ({ now: clock() }) });

test('a paced run goes only as far as it is let, and a signal ends it', async () => {
  const ending = new AbortController();
  let [allowed, simulation] = [5.5, undefined];
  const running = run(endless, { pace: () => allowed, signal: ending.signal, onStart: (own) => (simulation = own) });
  for (const ticks of [5, 1000]) {
    while (simulation.ticks < ticks) await sleep(1);
    await sleep(20);
    assert.is(simulation.ticks, ticks);
    allowed = 1000;
  }
  ending.abort();
  const { stopped, failed, ticks } = await running;
  assert.equal([stopped, failed, ticks], ['interrupted', false, 1000]);
});

test.run();
