import { defineBlock, op } from 'tickwire';
import { asciiMap, grid, robots } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sharesWithinBudget } from '../missions.ts';

/** Wheels that lag their command, and a current that rises with speed, with turning and with each change. */
const sluggish = defineBlock('Sluggish', {
  state: { wheels: [0, 0] },
  output(command, { wheels }) {
    const [[left, right], strain] = [wheels.elements(), op.abs(op.sub(command, wheels)).elements()];
    const current = op.add(0.2, op.abs(left), op.mul(4, op.abs(op.sub(left, right))), op.mul(9, op.add(...strain)));
    return { wheels, current: op.withUnit(current, 'A') };
  },
  update: (command, { wheels }) => ({ wheels: op.add(wheels, op.mul(0.25, op.sub(command, wheels))) }),
});
const homemade = { ...robots.create2, name: 'Homemade', speed: 0.2, floors: { tiles: (command) => sluggish(command) } };

const CONFIDENCES = [0.5, 0.95, 0.99];
const SEEDS = 10_000;
const walled = asciiMap('S . . . . .\n. # # . . .\n. . . . # .\n. . . T # .\n. # . . . .\n. . . . . .');

for (const [name, mission] of Object.entries({
  'a Create 2': { robot: robots.create2, map: grid({ size: 6, target: [1, 3] }), policy: 'random-walk' },
  'the rover': { robot: robots.rover, floor: 'hard-floor', map: walled, policy: 'no-step-back' },
  'a robot with inertia': { robot: homemade, map: walled, policy: 'random-walk' },
})) {
  test(`the budget covers its share of the missions of ${name}`, async () => {
    for (const [index, share] of (await sharesWithinBudget(mission, CONFIDENCES, SEEDS)).entries()) {
      const confidence = CONFIDENCES[index];
      const noise = 3 * Math.sqrt((confidence * (1 - confidence)) / SEEDS);
      assert.ok(share >= confidence - noise && share <= confidence + 0.01 + noise, `${share} for ${confidence}`);
    }
  });
}

test.run();
