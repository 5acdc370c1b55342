import { observe, run, scenario, simulate, start } from 'tickwire';
import { evaluator, optimize, serveQueue, sweep } from 'tickwire/batch';
import { test } from 'uvu';
import { assertRefused } from './support.ts';

test('a misspelt option of a library call is refused, with the nearest name', async () => {
  const echo = scenario({ params: { x: 0 }, diagram: ({ params }) => ({ y: params.x }) });
  const over = { x: { from: 0, to: 1 } };
  const calls = {
    seed: () => start(echo, { sed: 1 }),
    duration: () => run(echo, { ticks: 1, duraton: '1 s' }),
    retune: () => simulate(echo, { retun: [] }),
    ticks: () => observe(echo, 'y', { tick: 1 }),
    seeds: () => sweep(echo, { ticks: 1, seedss: 10 }),
    count: () => sweep(echo, { ticks: 1, samples: 4, vary: { x: { ...over.x, cuont: 3 } } }),
    require: () => optimize(echo, { ticks: 1, minimize: 'y', over, requires: 'y > 0.5' }),
    outputs: () => evaluator(echo, { ticks: 1, output: ['y'] }),
    workers: () => serveQueue('', { worker: 1 }),
  };
  for (const [meant, call] of Object.entries(calls)) await assertRefused(call, new RegExp(`Did you mean "${meant}"`));
});

test.run();
