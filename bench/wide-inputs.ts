import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { VirtualTimeScheduler } from 'rxjs';
import { loadScenario } from 'tickwire';
import { clockOn, create2, rig } from 'tickwire/hw';
import { parseNetwork } from 'tickwire/models';
import { scratch } from './measure.ts';

export const inScratch = (name: string): string => join(scratch, name);

function saved(name: string, content: string | Uint8Array): string {
  writeFileSync(inScratch(name), content);
  return inScratch(name);
}

const listOf = <T>(length: number, item: (index: number) => T): T[] => Array.from({ length }, (_, at) => item(at));

/** A row of heated rooms, each with a thermostat and warmed by the one before. Each is ten blocks and one logged signal. */
export const rooms = (count: number): string =>
  saved(
    `rooms-${count}.ts`,
    `import { feedback, scenario } from 'tickwire';
import { gain, integrator, saturation, sine, subtract, sum } from 'tickwire/blocks';
export default scenario({
  params: { target: 20 },
  diagram({ params }) {
    const logged = {};
    let beside = sine({ amplitude: 8 });
    for (let room = 0; room < ${count}; room++) {
      logged['room' + room] = beside = feedback((own) => {
        const heat = subtract(params.target, own).pipe(gain(2 + room / ${count}), saturation({ min: 0, max: 30 }));
        return sum(heat, subtract(beside, own).pipe(gain(3))).pipe(gain(0.9), integrator({ initial: room % 7 }));
      });
    }
    return logged;
  },
});`,
  );

/** A drive's log at 100 Hz, with a current that depends on the speeds and on some noise. */
export function driveLog(rows: number): string {
  const line = (row: number): string => {
    const [left, right] = [0.3 * Math.sin(row / 83), 0.3 * Math.sin(row / 131)];
    const current = 0.4 + Math.hypot(left, right) + left * right + 0.01 * Math.sin(row * row);
    return `${[row / 100, left, right, current].map((number) => number.toFixed(4))}\n`;
  };
  return saved(`drive-${rows}.csv`, `time (s),left (m/s),right (m/s),current (A)\n${listOf(rows, line).join('')}`);
}

export const onLog = (rows: number): string =>
  saved(
    `on-log-${rows}.ts`,
    `import { scenario } from 'tickwire';
import { fromLog, integrator } from 'tickwire/blocks';
const log = ${JSON.stringify(driveLog(rows))};
export default scenario({ diagram: () => ({ charge: fromLog(log).current.pipe(integrator()) }) });`,
  );

export const caseTable = (rows: number): string =>
  saved(`cases-${rows}.csv`, `kp,ki\n${listOf(rows, (row) => `${5 + (row % 997) / 100},${row / rows}\n`).join('')}`);

/** A network with one input and two equal hidden layers. */
export function wideNetwork(weights: number) {
  const side = Math.round(Math.sqrt(weights));
  const layer = (inputs: number, neurons: number, activation: string) => ({
    weights: listOf(neurons, (neuron) => listOf(inputs, (input) => Math.sin(neuron * inputs + input) / inputs)),
    bias: listOf(neurons, Math.cos),
    activation,
  });
  const layers = [layer(1, side, 'tansig'), layer(side, side, 'tansig'), layer(side, 1, 'linear')];
  const plain = (name: string) => [{ name, mean: 0, std: 1 }];
  return parseNetwork({ format: 'tickwire-network', version: 1, inputs: plain('x'), layers, outputs: plain('y') });
}

const isPillar = (x: number, y: number): boolean => x % 5 === 3 && y % 4 === 2;

/** A hall with pillars, drawn in ASCII. */
export function hall(cells: number): string {
  const side = Math.round(Math.sqrt(cells));
  const rows = listOf(side, (y) => listOf(side, (x) => (isPillar(x, y) ? '#' : '.')).join(''));
  return saved(`hall-${cells}.txt`, rows.join('\n'));
}

/** The same hall as a ROS map, with eight pixels to a cell's side. */
function rosHall(pixels: number): string {
  const side = Math.round(Math.sqrt(pixels));
  const image = new Uint8Array(side * side).map((_, at) => (isPillar((at % side) >> 3, (at / side) >> 3) ? 0 : 254));
  saved(`hall-${pixels}.pgm`, Buffer.concat([Buffer.from(`P5\n${side} ${side}\n255\n`), image]));
  const fields = 'resolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196';
  return saved(`hall-${pixels}.yaml`, `image: hall-${pixels}.pgm\n${fields}\n`);
}

export const onMap = (pixels: number): string =>
  saved(
    `on-map-${pixels}.ts`,
    `import { loadMap } from 'tickwire/models';
import search from ${JSON.stringify(join(process.cwd(), 'scenarios/create2-search.ts'))};
export default { ...search, map: loadMap(${JSON.stringify(rosHall(pixels))}, { start: [1, 1], target: [9, 9] }) };`,
  );

/** A slow search on an emulated Create 2, recorded in virtual time. */
export async function recording(ticks: number): Promise<string> {
  const [scheduler, record] = [new VirtualTimeScheduler(), inScratch(`search-${ticks}.rec`)];
  rmSync(record, { force: true });
  const options = { emulate: true, set: { speed: 0.003 }, clock: clockOn(scheduler), ticks, record };
  const live = rig(await loadScenario('scenarios/create2-search.ts'), { ...options, devices: [{ device: create2() }] });
  scheduler.flush();
  const ended = await live;
  if (ended.ticks !== ticks) throw new Error(`The recorded search ended early: ${ended.message ?? ended.stopped}`);
  return record;
}
