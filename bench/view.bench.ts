import { statSync } from 'node:fs';
import { join } from 'node:path';
import { loadScenario, run, scenario, withSettings } from 'tickwire';
import { clock, gain, sum } from 'tickwire/blocks';
import { draw, reportRun, Sparklines } from 'tickwire/view';
import { bestSeconds, compare, heading, scratch } from './measure.ts';

const search = withSettings(await loadScenario('scenarios/create2-search.ts'), {
  speed: 1e-5,
  'robot.battery.capacity': '1e9 mAh',
});
const report = join(scratch, 'run.html');

heading('Looking at a search mission, in million ticks a second: with it, plain, and their ratio');
for (const ticks of [1e6, 1e7]) {
  const options = { ticks, backend: 'native' } as const;
  const rate = async (work: () => unknown): Promise<number> => ticks / 1e6 / (await bestSeconds(work, 3));
  if ((await run(search, options)).ticks !== ticks) throw new Error('The mission ended early.');
  await run(search, { ...options, ...new Sparklines().taps });
  const plain = await rate(() => run(search, options));
  compare(
    `terminal plots, ${ticks / 1e6} million ticks`,
    await rate(() => run(search, { ...options, ...new Sparklines().taps })),
    plain,
  );
  const reported = await rate(() => reportRun(search, { ...options, report }));
  compare(`report of ${(statSync(report).size / 1e6).toFixed(1)} MB, ${ticks / 1e6} million ticks`, reported, plain);
}

/** Ten chains side by side, each block also fed by the neighbouring chain. */
const mesh = (blocks: number) =>
  scenario({
    diagram() {
      let layer = Array.from({ length: 10 }, (_, chain) => clock().pipe(gain(chain)));
      for (let placed = 30; placed < blocks; placed += 10)
        layer = layer.map((own, chain, all) => sum(own, all[(chain + 1) % 10]));
      return { ...layer };
    },
  });

heading('Drawing, in seconds');
for (const blocks of [50, 500])
  console.log(`  ${blocks} blocks: ${(await bestSeconds(() => draw(mesh(blocks)), 2)).toFixed(3)}`);
