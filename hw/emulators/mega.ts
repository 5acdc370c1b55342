import type { Board, Emulator } from '../device.ts';
import type { Calibration } from '../devices/mega.ts';
import {
  COMMAND_TAG,
  COMMAND_TIMEOUT_MILLISECONDS,
  decodeLine,
  encodeLine,
  SAMPLE_MICROSECONDS,
  SAMPLE_TAG,
} from '../devices/mega-frames.ts';
import { splitLines } from '../devices/text.ts';
import { CURRENT, ODOMETRY, VOLTAGE, WHEELS } from '../devices/wheels.ts';

/** A little off the middle of the converter's range, as a real sensor's zero is. */
const ZERO = 509 * 16;
/** The first paper's mean, for a scenario with no voltage sensor. */
const BATTERY_VOLTS = 7.62;

/** What the sketch sends and obeys, its command timeout included. */
export function emulateMega(board: Board, calibration: Calibration): Emulator {
  const { stepsPerAmpere, restCurrent, countsPerMetre = 0, stepsPerBatteryVolt, dutyPerSpeed } = calibration;
  const converted = (steps: number): number => Math.max(0, Math.min(1023 * 16, Math.round(steps)));
  const drive = (duties: readonly number[]): void => {
    for (const [side, wheel] of WHEELS.entries()) board.drive(wheel, duties[side] / dutyPerSpeed);
  };
  let [sequence, heard, heardAt] = [0, 0, Infinity];
  return {
    period: SAMPLE_MICROSECONDS / 1000,
    step() {
      if (board.time - heardAt > COMMAND_TIMEOUT_MILLISECONDS) drive([0, 0]);
      const fields = [
        sequence++ & 0xffff,
        Math.round(board.time * 1000) >>> 0,
        ZERO,
        converted(ZERO + ((board.read(CURRENT) ?? restCurrent) - restCurrent) * stepsPerAmpere),
        converted((board.read(VOLTAGE) ?? BATTERY_VOLTS) * stepsPerBatteryVolt),
        ...ODOMETRY.map((wheel) => Math.round((board.read(wheel, true) ?? 0) * countsPerMetre) & 0xffff),
        heard,
      ];
      board.send(encodeLine(SAMPLE_TAG, fields));
    },
    receive: splitLines((line) => {
      const [number, ...duties] = decodeLine(COMMAND_TAG, 3, line) ?? [];
      if (number === undefined || (number === heard && number !== 0)) return;
      [heard, heardAt] = [number, board.time];
      drive(duties);
    }),
  };
}
