import { join } from 'node:path';
import { feedback, op, run, scenario, start, vary } from 'tickwire';
import { sweep } from 'tickwire/batch';
import { battery, drive, gridExplorer, sum } from 'tickwire/blocks';
import { asciiMap, grid, loadMap, robots } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import search from '../../scenarios/create2-search.ts';
import { assertNear, dataFolder, testWithData } from '../support.ts';

const on = (map) => vary(search, (draft) => Object.assign(draft, { map }));
const endless = { 'robot.battery.capacity': '1e9 mAh' };

const roaming = (map, policy, odometryZero = 0) =>
  scenario({
    diagram() {
      const robot = robots.create2;
      const { body, explorer } = feedback(({ body }) => {
        const explorer = gridExplorer({ robot, map, policy, odometry: sum(body.odometry, odometryZero), onTarget: 0 });
        return { explorer, body: explorer.wheels.pipe(drive({ robot, map })) };
      });
      return { ...explorer, x: body.x, y: body.y, used: body.current.pipe(battery(robot.battery)).used };
    },
  });

/** The mean within four standard errors of the exact one, and the exact 95% point covering 95% of the runs. */
async function assertSteps(mission, options, mean, point95) {
  let within = 0;
  const { runs, failed, signals } = await sweep(mission, {
    ...options,
    onRow: ({ final }) => (within += Number(final.steps <= point95)),
  });
  assert.is(failed, 0);
  assertNear(signals.steps.mean, mean, (4 * signals.steps.std) / Math.sqrt(runs));
  assertNear(within / runs, 0.95, 0.001 + 4 * Math.sqrt((0.95 * 0.05) / runs));
}

// The means and 95% points are those of each walk's Markov chain, computed with SciPy.
test('a random walk on 6×6 has the exact distribution of steps', () =>
  assertSteps(search, { seeds: 20_000 }, 141.939, 388));
test('so has no-step-back', () => assertSteps(search, { seeds: 10_000, set: { policy: 'no-step-back' } }, 72.554, 200));

testWithData('so has no-step-back in the 32×32 rooms', () => {
  const rooms = on(loadMap(join(dataFolder, 'maps/room-32-32-4.map'), { start: [1, 1], target: [30, 30] }));
  return assertSteps(rooms, { seeds: 400, set: { ...endless, policy: 'no-step-back' } }, 2803.13, 7592);
});

test("the paper's square route costs 0.6698 mAh a step and 0.1121 mAh a second", async () => {
  const clockwise = { choose: ({ steps }) => ({ direction: op.sub(steps, op.mul(4, op.floor(op.div(steps, 4)))) }) };
  const { final, time } = await run(roaming(grid({ size: 2 }), clockwise), { duration: '2 h' });
  assertNear([final.used / final.steps / 0.6698, final.used / time / 0.1121], [1, 1], 0.01);
});

test('the robot stays within 2 cm of the free cells for 5,000 steps, from any odometry zero', () => {
  const map = asciiMap('S . . #\n. # . .\n. . . #');
  const simulation = start(roaming(map, 'random-walk', [12.3, -4.5]));
  while (simulation.values.steps < 5000) {
    simulation.advance(20);
    const [column, row] = [simulation.values.x / 0.4, simulation.values.y / 0.4];
    assert.is(map.rows[Math.round(row)]?.[Math.round(column)], '.');
    assert.ok(Math.min(Math.abs(column - Math.round(column)), Math.abs(row - Math.round(row))) < 0.05);
  }
});

test('a seed gives the same route at any speed', async () => {
  const routes = await Promise.all(
    [0.05, 0.1, 0.45].map(async (speed) => (await run(search, { seed: 3, set: { speed } })).final),
  );
  assert.is(new Set(routes.map(({ steps, turns }) => `${steps} ${turns}`)).size, 1);
});

test('a target at the start takes no step, and a flat battery fails the mission', async () => {
  assert.is((await run(on(grid({ size: 1, target: [0, 0] })))).final.steps, 0);
  const { stopped, failed } = await run(search, { set: { 'robot.battery.capacity': '2 mAh' } });
  assert.equal([stopped, failed], ['battery empty', true]);
  assert.match((await run(search, { set: { speed: 0 } })).message, /never arrive/);
});

test.run();
