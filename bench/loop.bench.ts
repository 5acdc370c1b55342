import { run } from 'tickwire';
import { linspace, sweep } from 'tickwire/batch';
import { toolchain } from '../engine/backends/toolchain.ts';
import { loopInC, loopInRxjs } from './loop-baselines.ts';
import { loopWith, madeUpNetwork } from './loop-scenario.ts';
import { assertClose, bestSeconds, compare, heading, runC, runPeer } from './measure.ts';

const [RUNS, TICKS, LONG] = [2048, 10_000, 5_000_000];
const first = (totals: number | number[]): number => [totals].flat()[0];

for (const sizes of [
  [2, 20, 8],
  [2, 7, 1],
  [2, 19, 19, 1],
]) {
  const net = madeUpNetwork(sizes);
  const loop = loopWith(net);
  heading(`PI loop and a ${sizes.join('-')} network: million ticks a second on one core (ours, theirs, ratio)`);
  const expected = first((await run(loop, { ticks: TICKS })).final.totals);

  const vary = { target: linspace(0.3, 0.6, RUNS) };
  const native =
    (RUNS * TICKS) / (await bestSeconds(() => sweep(loop, { vary, ticks: TICKS, workers: 1, backend: 'native' })));
  const c = runC(loopInC(net, 128, TICKS));
  assertClose('scalar C', expected, c.total, 1e-10);
  compare('native sweep / scalar C, gcc -O2', native / 1e6, c.rate / 1e6, toolchain().width === 8 ? 5 : 2.2);
  const jax = runPeer('loop_jax.py', 'jax', { net, ticks: TICKS });
  if (jax) assertClose('JAX', expected, jax.total, 1e-10);
  compare(`native sweep / JAX${jax ? `, batch ${jax.batch}` : ''}`, native / 1e6, jax && jax.rate / 1e6, 2);

  const js = LONG / (await bestSeconds(() => run(loop, { ticks: LONG, backend: 'js' }), 3));
  assertClose('RxJS', expected, loopInRxjs(net, TICKS), 1e-10);
  const rxjs = LONG / 10 / (await bestSeconds(() => loopInRxjs(net, LONG / 10), 3));
  compare('js single run / RxJS zip', js / 1e6, rxjs / 1e6, 6);
}
