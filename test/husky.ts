import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { run, scenario } from 'tickwire';
import { battery, constant, fromLog, network, sum } from 'tickwire/blocks';
import { fitNetwork, logData } from 'tickwire/models';
import { meanOf } from '../models/vectors.ts';
import { dataFolder } from './support.ts';

export const HUSKY_FLOORS = ['asphalt', 'flooring', 'ice'];
export const SPEEDS = ['velL', 'velR'];
export const SPEEDS_AND_RATES = [...SPEEDS, 'rate(velL)', 'rate(velR)'];

/**
 * Leaves out each run on a floor in turn, trains on the others, and replays it through a diagram. Gives the errors of
 * the network and of a constant current, in percent of the measured charge: of the floor's sum, and run by run.
 */
export async function leaveOneRunOut(floor, inputs, options = {}) {
  const folder = join(dataFolder, 'logs/husky', floor);
  const files = readdirSync(folder).map((name) => join(folder, name));
  const charges = [];
  for (const file of files) {
    const data = logData(
      files.filter((other) => other !== file),
      { inputs, outputs: ['curL', 'curR'] },
    );
    const { network: net } = await fitNetwork(data, options);
    const used = (...currents) => sum(...currents).pipe(battery({ capacity: '20 Ah' })).used;
    const replay = scenario({
      diagram() {
        const log = fromLog(file);
        const model = network(net, { outside: 'extrapolate' })(log);
        const guess = data.outputs.map(({ values }) => constant(meanOf(values)));
        return { measured: used(log.curL, log.curR), network: used(model.curL, model.curR), constant: used(...guess) };
      },
    });
    charges.push((await run(replay)).final);
  }
  const percent = (error) => (100 * meanOf(charges.map(error))) / meanOf(charges.map(({ measured }) => measured));
  const errors = (name) => ({
    summed: percent((charge) => charge[name] - charge.measured),
    byRun: percent((charge) => Math.abs(charge[name] - charge.measured)),
  });
  return { network: errors('network'), constant: errors('constant') };
}
