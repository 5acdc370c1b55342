import { InputError, wholeNumber } from './errors.ts';
import { inUnit, type Quantity } from './units.ts';

export const NS_PER_SECOND = 1e9;

/** A duration rounded, once, to whole nanoseconds, so that durations compare as integers. */
export function nanoseconds(duration: Quantity, what: string): number {
  const ns = Math.round(inUnit(duration, 's', what) * NS_PER_SECOND);
  if (!(ns >= 1 && Number.isFinite(ns))) throw new InputError(`${what} must be a positive time, not "${duration}".`);
  return ns;
}

/** How many ticks have t < duration. */
export function ticksWithin(duration: Quantity, tickNs: number, what: string): number {
  const tick = BigInt(tickNs);
  return Number((BigInt(nanoseconds(duration, what)) + tick - 1n) / tick);
}

export const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** The tick in seconds as a reduced fraction: `k * numerator / denominator` then rounds only once. */
export function tickFraction(tickNs: number): { numerator: number; denominator: number } {
  const shared = gcd(tickNs, NS_PER_SECOND);
  return { numerator: tickNs / shared, denominator: NS_PER_SECOND / shared };
}

/** Returns the function from a tick count to seconds. */
export function tickClock(tickNs: number): (tick: number) => number {
  const { numerator, denominator } = tickFraction(tickNs);
  return (tick) => (tick * numerator) / denominator;
}

/** Checks a count of samples. A fraction was most likely meant as seconds. */
export function wholeSamples(what: string, count: number, least: number, most?: number): number {
  if (count % 1 > 0)
    throw new InputError(`${what} is ${count}, but a number counts samples. For a time, write '${count} s'.`);
  return wholeNumber(`${what}, as a count of samples,`, count, least, most);
}
