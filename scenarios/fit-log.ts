import { scenario } from 'tickwire';
import { fromLog, rms, subtract } from 'tickwire/blocks';
import { robotSpeed } from './speed-control.ts';

/**
 * Drives a model with a log's voltage, and measures how far its speed is from the log's. The mass and drag that make
 * `misfit` least are the robot's. The log here is synthetic, from a run of speed-control.ts with a mass of 7 and a
 * drag of 8. Give one of your own with `--set log=PATH`.
 */
export default scenario({
  params: { mass: 10, drag: 1 },
  options: { log: './synthetic-drive.csv' },
  diagram({ params, options }) {
    const { volts, sensed } = fromLog(options.log);
    const modelled = robotSpeed(volts, params);
    return { sensed, modelled, misfit: subtract(sensed, modelled).pipe(rms()) };
  },
});
