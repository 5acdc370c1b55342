import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { budget, type Cell, grid, loadMap } from 'tickwire/models';
import { assertClose, bestSeconds, compare, heading, runPeer } from './measure.ts';

const published = resolve(process.env.TICKWIRE_DATA ?? '../shared/data', 'maps/warehouse-10-20-10-2-1.map');
const placement = { start: [1, 1], target: [80, 31] } as const;

/** The same size and kind of map, for when the published one is not at hand. */
function madeUpWarehouse() {
  const cells = Array.from({ length: 161 * 63 }, (_, cell): Cell => [cell % 161, Math.floor(cell / 161)]);
  const obstacles = cells.filter(([x, y]) => x > 25 && x < 135 && (x - 25) % 11 > 0 && y % 3 !== 1);
  return grid({ size: [161, 63], obstacles, ...placement });
}

const map = existsSync(published) ? loadMap(published, placement) : madeUpWarehouse();
heading(
  `One target in ${existsSync(published) ? 'the MovingAI' : 'a made-up'} warehouse: answers a second (ours, theirs, ratio)`,
);
for (const policy of ['random-walk', 'no-step-back']) {
  const { steps, confidence } = await budget({ map, policy });
  const seconds = await bestSeconds(() => budget({ map, policy }), 3);
  const scipy = runPeer('budget_scipy.py', 'scipy', { ...map, policy, confidence });
  if (scipy) assertClose('steps', steps, scipy.steps, 1e-5);
  compare(`${policy}: whole budget / SciPy's steps`, 1 / seconds, scipy && 1 / scipy.seconds, 2);
}

heading('Heat maps of steps and charge on open grids: seconds');
for (const [size, limit] of [
  [8, 0.2],
  [32, 30],
]) {
  const seconds = await bestSeconds(() => budget({ map: grid({ size }) }), size > 8 ? 1 : 3);
  console.log(
    `  ${`${size}×${size}`.padEnd(46)}${seconds.toPrecision(3).padStart(8)}  target ${limit} s${seconds <= limit ? '' : '  MISSED'}`,
  );
}
