import { scenario } from 'tickwire';
import { optimize, sweep } from 'tickwire/batch';
import { integrator, noise } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

process.env.CC = 'no-such-compiler';
const drift = scenario({
  params: { gain: 1 },
  diagram: ({ params }) => ({ y: noise().pipe(integrator({ gain: params.gain })) }),
});

test('long work that cannot have the native back end says why, once', async () => {
  for (const [work, options] of [
    [sweep, { seeds: 1e7 }],
    [optimize, { seeds: 500, minimize: 'y', over: { gain: { from: 1, to: 2 } } }],
  ]) {
    const [controller, notices] = [new AbortController(), []];
    const onNotice = (message) => notices.push(message) && controller.abort();
    await work(drift, { ...options, ticks: 1000, workers: 1, signal: controller.signal, onNotice });
    assert.is(notices.length, 1);
    assert.match(notices[0], /^Running on js.*no-such-compiler.* is not a working C compiler/);
  }
});

test.run();
