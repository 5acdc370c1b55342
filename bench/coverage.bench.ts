import { grid, robots } from 'tickwire/models';
import { sharesWithinBudget } from '../test/missions.ts';
import { heading } from './measure.ts';

const [MISSIONS, CONFIDENCES] = [100_000, [0.5, 0.95, 0.99]];
const obstacles = [
  [2, 2],
  [3, 2],
  [1, 4],
  [4, 4],
] as const;

heading(`The share of ${MISSIONS} simulated missions on 6×6 that end within the budget for ${CONFIDENCES.join(', ')}`);
for (const robot of [robots.create2, robots.rover]) {
  for (const [ground, policy, map] of [
    ['open', 'random-walk', grid({ size: 6, target: [5, 5] })],
    ['obstacles', 'no-step-back', grid({ size: 6, obstacles, target: [3, 4] })],
  ] as const) {
    const shares = await sharesWithinBudget({ robot, floor: undefined, map, policy }, CONFIDENCES, MISSIONS);
    const holds = CONFIDENCES.every((confidence, index) => {
      const noise = 3 * Math.sqrt((confidence * (1 - confidence)) / MISSIONS);
      return shares[index] >= confidence - noise && shares[index] <= confidence + 0.01;
    });
    const figures = shares.map((share) => share.toFixed(4).padStart(8)).join('');
    console.log(`  ${`${robot.name}, ${ground}, ${policy}`.padEnd(46)}${figures}${holds ? '' : '  MISSED'}`);
  }
}
