import { count, percent, readableTime, shortNumber } from '../engine/format.ts';
import { type Budget, heatMapText, type Prediction } from '../models/index.ts';
import { CREATE2_MAH_PER_STEP } from '../models/robots/create2.ts';
import { table } from './output.ts';

/** Rounded up, so that the figure shown is itself enough. */
function charge(mAh: number, round = Math.ceil): string {
  const [whole, decimals] = (Math.abs(mAh) < 1000 ? (round(mAh * 10) / 10).toFixed(1) : String(round(mAh))).split('.');
  return `${count(Number(whole))}${decimals ? `.${decimals}` : ''} mAh`;
}

const confidenceOf = ({ confidence }: { confidence: number }): string =>
  `${shortNumber(confidence * 100)}% confidence (${confidence})`;

const driver = ({ robot, floor, speed, cellSize, policy }: Budget | Prediction): string =>
  `${robot} on ${floor} at ${shortNumber(speed)} m/s, cells of ${shortNumber(cellSize)} m, ${policy}`;

function verdict({ charge: held, go, chance, reserve = 0, mAh, capacity = Infinity }: Budget | Prediction): string[] {
  if (held === undefined) return mAh > capacity ? ['', `A full battery, ${charge(capacity)}, is not enough.`] : [];
  const odds = chance === undefined ? '' : ` The chance of finishing is ${percent(chance)}.`;
  const margin = go ? `leaves a reserve of ${charge(reserve, Math.floor)}` : `is ${charge(-reserve)} short`;
  return ['', `${go ? 'GO' : 'NO-GO'}: ${shortNumber(held)} mAh ${margin}.${odds}`];
}

const paperRow = ({ paperMAh }: Budget | Prediction): string[][] =>
  paperMAh === undefined
    ? []
    : [["paper's rule", charge(paperMAh), `${CREATE2_MAH_PER_STEP} mAh a step of 0.4 m, whatever the turns`]];
const UPPER_BOUND = 'an upper bound: every step priced as the dearest move';

function figures(result: Budget): string[] {
  const { steps, meanSteps, seconds, mAh, meanMAh, mAhIs, interval } = result;
  const within = (range: readonly number[] | undefined, show: (value: number) => string): string =>
    range ? `95% interval ${show(range[0])} to ${show(range[1])}` : '';
  const notes = (...parts: string[]): string => parts.filter(Boolean).join('; ');
  const chargeNote = mAhIs === 'quantile' ? `mean ${charge(meanMAh, Math.round)}` : UPPER_BOUND;
  return table([
    ['steps', count(steps), notes(`mean ${shortNumber(meanSteps)}`, within(interval?.steps, count))],
    ['time', readableTime(seconds), within(interval?.seconds, readableTime)],
    ['charge', charge(mAh), notes(chargeNote, within(interval?.mAh, charge))],
    ...paperRow(result),
  ]);
}

function anywhere({
  heatMap,
  reachable = 0,
  unreachable = 0,
  chanceAnywhere = 0,
  charge: held,
  mAh,
}: Budget): string[] {
  if (!heatMap) return [];
  const { stdout } = process;
  return [
    '',
    'The budget in mAh for a target on each cell:',
    ...heatMapText(heatMap, { columns: stdout.columns || 100, colour: stdout.isTTY && stdout.hasColors(256) }),
    '',
    `${count(reachable, 'cell')} can be reached, and ${count(unreachable)} cannot.`,
    `With ${charge(held ?? mAh)}, the chance of finding a target anywhere within reach is ${percent(chanceAnywhere)}.`,
  ];
}

export function describeBudget(result: Budget): string[] {
  const { start, target, heatMap, runs } = result;
  const goal = target ? `to ${target}` : `to the worst cell, ${heatMap?.worst}`;
  const method = runs === undefined ? 'exact' : `from ${count(runs, 'simulated run')}`;
  return [
    `${driver(result)}.`,
    `From ${start} ${goal}, with ${confidenceOf(result)}, ${method}:`,
    '',
    ...figures(result),
    ...anywhere(result),
    ...verdict(result),
  ];
}

export function describePrediction(result: Prediction): string[] {
  const { size, obstacles, target, steps, seconds, mAh } = result;
  return [
    `${driver(result)}.`,
    `From 0,0 to ${target} on ${size}×${size} with ${count(obstacles, 'obstacle')} anywhere, with ${confidenceOf(result)}, predicted:`,
    '',
    ...table([
      ['steps', count(steps), "a network's estimate"],
      ['time', readableTime(seconds), UPPER_BOUND],
      ['charge', charge(mAh), UPPER_BOUND],
      ...paperRow(result),
    ]),
    ...verdict(result),
  ];
}
