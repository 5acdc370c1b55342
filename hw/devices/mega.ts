import { type Acs712Variant, acs712Sensitivity } from '../../blocks/instruments.ts';
import { checkSettings, InputError, positive } from '../../engine/errors.ts';
import { inUnit, type Quantity } from '../../engine/index.ts';
import type { Device, DeviceHost, Driver } from '../device.ts';
import { emulateMega } from '../emulators/mega.ts';
import {
  COMMAND_TAG,
  decodeLine,
  encodeLine,
  FULL_DUTY,
  SAMPLE_MICROSECONDS,
  SAMPLE_TAG,
  STEPS_PER_VOLT,
} from './mega-frames.ts';
import { carryingRound, wrappedStep } from './numbers.ts';
import { odometer } from './odometer.ts';
import { quoted, splitLines } from './text.ts';
import { CURRENT, ODOMETRY, VOLTAGE, WHEEL_SPEEDS, WHEELS } from './wheels.ts';

export interface MegaSettings {
  /** The current sensor's range in amperes. It has no default, since a wrong one gives plausible, wrong values. */
  acs712: Acs712Variant;
  /** What flows through the sensor while the motors are off and its zero is measured. Default 0. */
  restCurrent?: Quantity;
  /** Encoder counts in a metre of travel. Without it, there is no odometry. */
  countsPerMetre?: number;
  /** The battery's voltage over that at pin A1. Default 3. */
  divider?: number;
  /** The commanded speed that means full duty. Default 0.58 m/s. */
  topSpeed?: Quantity;
}

export interface Calibration {
  readonly stepsPerAmpere: number;
  readonly restCurrent: number;
  readonly countsPerMetre?: number;
  readonly stepsPerBatteryVolt: number;
  readonly dutyPerSpeed: number;
}

function calibrate({
  acs712,
  restCurrent = 0,
  countsPerMetre,
  divider = 3,
  topSpeed = 0.58,
}: MegaSettings): Calibration {
  if (acs712 === undefined)
    throw new InputError("State the ACS712's variant, which is on its chip: --acs712 5, 20 or 30.");
  return {
    stepsPerAmpere: acs712Sensitivity(acs712) * STEPS_PER_VOLT,
    restCurrent: inUnit(restCurrent, 'A', 'The current at rest'),
    countsPerMetre: countsPerMetre === undefined ? undefined : positive('The counts per metre', countsPerMetre),
    stepsPerBatteryVolt: STEPS_PER_VOLT / positive('The divider', divider),
    dutyPerSpeed: FULL_DUTY / positive('The top speed', inUnit(topSpeed, 'm/s', 'The top speed')),
  };
}

/** The converter's range, less a count at each end. Beyond it the sensor is saturated or loose. */
const [LOWEST, HIGHEST] = [16, 1022 * 16];

function open(host: DeviceHost, calibration: Calibration): Driver {
  const { stepsPerAmpere, restCurrent, countsPerMetre, stepsPerBatteryVolt, dutyPerSpeed } = calibration;
  const travel = odometer(1 / (countsPerMetre ?? 1));
  const rounders = WHEELS.map(() => carryingRound(FULL_DUTY));
  let last: { sequence: number; micros: number; heard: number; counts: number[] } | undefined;
  let isReady = false;
  let damaged = 0;
  let commands = 0;
  let unanswered = { commands: 0, milliseconds: 0 };

  const reject = (problem: string): void => {
    damaged++;
    host.reject(problem, Number(isReady));
  };
  const onLine = (line: string): void => {
    if (line === '') return;
    const fields = decodeLine(SAMPLE_TAG, 8, line);
    if (fields) onSample(fields);
    else reject(`${quoted(line)} is no sound line of the tickwire_mega sketch`);
  };
  const onSample = (fields: readonly number[]): void => {
    const [sequence, micros, zero, current, battery, left, right, heard] = fields;
    const before = last;
    last = { sequence, micros, heard, counts: [left, right] };
    if (!before) return;
    // Both counters wrap, but only a restart puts them out of step with each other.
    const [samples, elapsed] = [wrappedStep(before.sequence, sequence, 16), wrappedStep(before.micros, micros, 32)];
    if (samples < 1 || Math.abs(elapsed / SAMPLE_MICROSECONDS - samples) > 2) {
      if (isReady)
        host.fail(
          'device restarted',
          'The Mega restarted in mid-run. Check that the motors do not pull its supply down.',
        );
      return;
    }
    if (isReady && samples - 1 > damaged) host.reject('lines were lost', samples - 1 - damaged);
    damaged = 0;
    if (!isReady) {
      isReady = true;
      travel(before.counts);
      host.offer([CURRENT, VOLTAGE, ...(countsPerMetre ? [...ODOMETRY, ...WHEEL_SPEEDS] : [])]);
    }

    if (heard !== before.heard) unanswered = { commands: 0, milliseconds: 0 };
    else if (unanswered.commands > 2) unanswered.milliseconds += elapsed / 1000;
    if (unanswered.milliseconds > host.hold && unanswered.commands > 4)
      host.fail(
        'commands lost',
        'The Mega sends but hears no commands, so it has stopped its motors. Check its RX line.',
      );

    const isInRange = current > LOWEST && current < HIGHEST;
    if (!isInRange) host.reject('the ACS712 reads at the end of its range. Check its wiring and its variant', 0);
    host.report({
      ...travel([left, right], elapsed / 1e6),
      ...(isInRange && { current: restCurrent + (current - zero) / stepsPerAmpere }),
      voltage: battery / stepsPerBatteryVolt,
    });
  };
  return {
    receive: splitLines(onLine, () => reject('a line had no end')),
    command(speeds) {
      unanswered.commands++;
      // Number 0 is kept for the stop command, which the sketch obeys however often it comes.
      const duties = speeds.map((speed, side) => rounders[side](speed * dutyPerSpeed));
      return encodeLine(COMMAND_TAG, [1 + (commands++ % 255), ...duties]);
    },
  };
}

/** An Arduino Mega that runs `hw/firmware/tickwire_mega`. Nothing is written until it speaks, to let its bootloader go. */
export function mega(settings: MegaSettings): Device {
  const calibration = calibrate(
    checkSettings('mega', settings ?? {}, 'acs712 restCurrent countsPerMetre divider topSpeed'),
  );
  return {
    name: 'mega',
    settings,
    baud: 115_200,
    advice: 'Upload the sketch in hw/firmware/tickwire_mega.',
    longestTick: 100,
    takes: () => WHEELS,
    halt: () => encodeLine(COMMAND_TAG, [0, 0, 0]),
    open: (host) => open(host, calibration),
    emulate: (board) => emulateMega(board, calibration),
  };
}
