import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Network } from '../../blocks/neural.ts';
import { onFile, writeWhole } from '../../engine/files.ts';
import { csvHeader } from '../../engine/run/csv.ts';
import { saveNetwork } from '../networks/file.ts';
import { PRINTED, type PublishedName, publishedNetwork, RAMP } from '../networks/published.ts';
import { type DataSet, dataSet } from '../training/data.ts';
import { type Training, train } from '../training/train.ts';
import { meanOf } from '../vectors.ts';

/** Dead zones and gains that give the published means and deviations of linear speed on the ramp. */
const FLOORS = [
  { name: 'carpet', prefix: 'carpet', deadZone: 0.082, gain: 1.492 },
  { name: 'hard-floor', prefix: 'hardFloor', deadZone: 0.079, gain: 1.354 },
] as const;
type Floor = (typeof FLOORS)[number];

const UNITS = { time: 's', speed: 'm/s', current: 'A', voltage: 'V', linearSpeed: 'm/s', rotationalSpeed: 'rad/s' };
const QUANTITIES = ['current', 'voltage', 'linearSpeed', 'rotationalSpeed'] as const;
const GRID = { times: 7, speeds: 108 };
const GLOBAL_NEURONS = 12;
const PROVENANCE =
  'Trained on data reconstructed from the figures in "ANN Robot Energy Modeling" (Rios-Gutierrez, El-Shahat and Wahab, 2016). Not measured.';

type Row = Record<string, number>;

const evenly = (count: number, last: number): number[] =>
  Array.from({ length: count }, (_, index) => (last * index) / (count - 1));

/** The least-squares multiple of `x` in `y`, both taken about their means. */
function slopeOf(x: readonly number[], y: readonly number[]): number {
  const centre = meanOf(x);
  return meanOf(x.map((each, index) => (each - centre) * y[index])) / meanOf(x.map((each) => (each - centre) ** 2));
}

/** A floor's four quantities as functions of the commanded speed. */
function responseOn({ name, deadZone, gain }: Floor): (speed: number) => Row {
  const speeds = evenly(RAMP.samples, RAMP.topSpeed);
  const onRamp = (model: 1 | 2, output: string): number[] =>
    speeds.map(
      (speed, sample) => publishedNetwork(`${name}-${model}`, { unrounded: true })(sample * RAMP.step, speed)[output],
    );

  // A parabola is smooth enough to leave out the dips, which are noise. About the middle its terms are orthogonal.
  const currents = onRamp(1, 'current');
  const terms = [1, 2].map((power) => {
    const term = (speed: number): number => (speed - RAMP.topSpeed / 2) ** power;
    const [slope, mean] = [slopeOf(speeds.map(term), currents), meanOf(speeds.map(term))];
    return (speed: number): number => slope * (term(speed) - mean);
  });
  const rise = (speed: number): number => terms[0](speed) + terms[1](speed);
  const voltsAnAmpere = slopeOf(speeds.map(rise), onRamp(2, 'voltage'));
  const [, linear, rotational] = PRINTED[`${name}-3`].inputs;
  return (speed) => {
    const linearSpeed = gain * Math.max(0, speed - deadZone);
    return {
      current: meanOf(currents) + rise(speed),
      voltage: PRINTED[`${name}-2`].outputs[1].mean + voltsAnAmpere * rise(speed),
      linearSpeed,
      rotationalSpeed: (linearSpeed * rotational.mean) / linear.mean,
    };
  };
}

/** One ramp cannot tell time from speed, so every time on the grid gets the same response. */
function rowsOn(floor: Floor): Row[] {
  const response = responseOn(floor);
  const rows = evenly(GRID.times, RAMP.seconds).flatMap((time) =>
    evenly(GRID.speeds, RAMP.topSpeed).map((speed) => ({ time, speed, ...response(speed) })),
  );
  return rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Number(value.toFixed(7)) + 0])),
  );
}

/** The global network's data: time and speed in, and four quantities for each floor out. */
export function reconstructedData(): DataSet {
  const [carpet, hardFloor] = FLOORS.map((floor) => {
    const { inputs, outputs } = dataSet(rowsOn(floor), {
      inputs: ['time', 'speed'],
      outputs: QUANTITIES,
      units: UNITS,
    });
    const prefixed = outputs.map(({ name, ...column }) => ({
      name: floor.prefix + name[0].toUpperCase() + name.slice(1),
      ...column,
    }));
    return { inputs, outputs: prefixed };
  });
  return { inputs: carpet.inputs, outputs: [...carpet.outputs, ...hardFloor.outputs] };
}

/** The data for the shape of a published network. */
function dataFor(name: PublishedName): DataSet {
  const [inputs, outputs] = [PRINTED[name].inputs, PRINTED[name].outputs].map((channels) =>
    channels.map((each) => each.name),
  );
  const rows = rowsOn(FLOORS.find((floor) => name.startsWith(floor.name)) as Floor);
  // In the dead zone, the speeds that were reached say nothing about the current.
  return dataSet(inputs.includes('speed') ? rows : rows.filter(({ linearSpeed }) => linearSpeed > 0), {
    inputs,
    outputs,
    units: UNITS,
  });
}

function csvOf({ inputs, outputs }: DataSet): string {
  const columns = [...inputs, ...outputs];
  const lines = Array.from(columns[0].values, (_, row) => `${columns.map(({ values }) => values[row]).join(',')}\n`);
  return csvHeader(columns.map(({ name, unit }) => `${name} (${unit})`)) + lines.join('');
}

export function reconstruct(
  folder: string,
  onProgress?: (done: number, total: number) => void,
): Record<string, Training> {
  const data = reconstructedData();
  onFile('write', folder, () => mkdirSync(folder, { recursive: true }));
  writeWhole(join(folder, 'data.csv'), csvOf(data));
  const jobs = [
    ...(Object.keys(PRINTED) as PublishedName[]).map((name) => ({
      name,
      data: dataFor(name),
      neurons: PRINTED[name].layers[0].bias.length,
    })),
    { name: 'global', data, neurons: GLOBAL_NEURONS },
  ];
  return Object.fromEntries(
    jobs.map(({ name, data, neurons }, done) => {
      // No margin: nothing is known past the ramp's end, and a guess there would understate the energy.
      const training = train(data, { hidden: [neurons], margin: 0 });
      saveNetwork(resolve(folder, `${name}.json`), { ...training.network, source: PROVENANCE } as Network);
      onProgress?.(done + 1, jobs.length);
      return [name, training];
    }),
  );
}
