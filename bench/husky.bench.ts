import { existsSync } from 'node:fs';
import { HUSKY_FLOORS, leaveOneRunOut, SPEEDS, SPEEDS_AND_RATES } from '../test/husky.ts';
import { dataFolder } from '../test/support.ts';
import { heading } from './measure.ts';

const show = (label: string, errors: { summed: number; byRun: number }[]): void =>
  console.log(
    `  ${label.padEnd(30)}${errors.map(({ summed, byRun }) => `${summed.toFixed(1)}% (${byRun.toFixed(1)}%)`.padStart(18)).join('')}`,
  );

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
} else {
  console.log('  Skipped: it needs the BorealTC logs, in the folder that TICKWIRE_DATA names.');
}
