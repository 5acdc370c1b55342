import type { Readings } from '../device.ts';
import { wrappedStep } from './numbers.ts';
import { ODOMETRY, WHEEL_SPEEDS } from './wheels.ts';

/**
 * Returns the function from two 16-bit encoder counts to odometry, which starts at 0, and wheel speeds. Where the
 * `seconds` since the last counts are not known, the speeds stay as they were.
 */
export function odometer(metresPerCount: number): (counts: readonly number[], seconds?: number) => Readings {
  const [totals, speeds] = [
    [0, 0],
    [0, 0],
  ];
  let last: readonly number[] | undefined;
  return (counts, seconds) => {
    const readings: Record<string, number> = {};
    for (const side of [0, 1]) {
      const step = wrappedStep((last ?? counts)[side], counts[side], 16);
      totals[side] += step;
      if (seconds) speeds[side] = (step * metresPerCount) / seconds;
      readings[ODOMETRY[side].name] = totals[side] * metresPerCount;
      readings[WHEEL_SPEEDS[side].name] = speeds[side];
    }
    last = counts;
    return readings;
  };
}
