import { existsSync } from 'node:fs';
import { HUSKY_FLOORS, leaveOneRunOut, SPEEDS, SPEEDS_AND_RATES } from '../test/husky.ts';
import { dataFolder } from '../test/support.ts';
import { heading } from './measure.ts';

const show = (label: string, errors: { summed: number; byRun: number }[]): void =>
  console.log(
    `  ${label.padEnd(30)}${errors.map(({ summed, byRun }) => `${summed.toFixed(1)}% (${byRun.toFixed(1)}%)`.padStart(18)).join('')}`,
  );

const SEEDS = 10;

async function spreadOnIce(inputs: string[], neurons: number): Promise<string> {
  const errors = [];
  for (let seed = 0; seed < SEEDS; seed++)
    errors.push((await leaveOneRunOut('ice', inputs, { seed, hidden: [neurons] })).network.summed);
  const within = errors.filter((error) => Math.abs(error) <= 10).length;
  return `${Math.min(...errors).toFixed(1)}% to ${Math.max(...errors).toFixed(1)}% (${within})`;
}

heading(`Husky runs, each left out in turn: error in summed charge (and run by run) on ${HUSKY_FLOORS.join(', ')}`);
if (existsSync(dataFolder)) {
  for (const inputs of [SPEEDS, SPEEDS_AND_RATES]) {
    const floors = await Promise.all(HUSKY_FLOORS.map((floor) => leaveOneRunOut(floor, inputs)));
    if (inputs === SPEEDS)
      show(
        'constant current',
        floors.map(({ constant }) => constant),
      );
    show(
      inputs === SPEEDS ? 'wheel speeds' : 'wheel speeds and their rates',
      floors.map(({ network }) => network),
    );
  }
  heading(`Ice, from the lowest to the highest of ${SEEDS} seeds, and how many are within 10%`);
  for (const neurons of [10, 3]) {
    for (const inputs of [SPEEDS, SPEEDS_AND_RATES])
      console.log(`  ${`${inputs.length}-${neurons}-2`.padEnd(8)}${await spreadOnIce(inputs, neurons)}`);
  }
} else {
  console.log('  Skipped: it needs the BorealTC logs, in the folder that TICKWIRE_DATA names.');
}
