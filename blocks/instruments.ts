import { checkSettings, choose } from '../engine/errors.ts';
import {
  blockError,
  defineBlock,
  type Input,
  op,
  type Quantity,
  type Signal,
  subsystem,
  type Value,
} from '../engine/index.ts';
import { noise } from './noise.ts';

/** The sensor's range, in amperes either way. */
export type Acs712Variant = 5 | 20 | 30;

/** Volts for each ampere, from Allegro's data sheet. */
export const acs712Sensitivity = (variant: Acs712Variant): number =>
  choose('ACS712 variant', String(variant), { 5: 0.185, 20: 0.1, 30: 0.066 });

export interface Acs712Options {
  variant: Acs712Variant;
  /** The error of its zero, as a current. Default 0. */
  offset?: Quantity | Signal;
  /** The standard deviation of its noise, as a current. Default none. */
  noise?: Quantity | Signal;
}

const COUNTS_PER_VOLT = 1024 / 5;
const MIDDLE_COUNT = 512;

/**
 * A current in A as an ACS712 and a 10-bit converter on one 5 V rail report it. With s counts an ampere,
 * `counts` = clamp(⌊512 + s·(u + offset + noise)⌋, 0, 1023), and `current` = (counts − 512) / s.
 */
export function acs712(options: Acs712Options) {
  checkSettings('acs712', options, 'variant offset noise');
  const { variant, offset = 0, noise: deviation } = options;
  const converter = defineBlock('Converter', {
    output({ current, disturbance }: Record<'current' | 'disturbance', Value>) {
      const countsPerAmpere = acs712Sensitivity(variant) * COUNTS_PER_VOLT;
      const sensed = op.add(
        op.expectUnit(current, 'A', 'a current'),
        op.quantity(offset, 'A', 'offset'),
        op.mul(op.quantity(deviation ?? 0, 'A', 'noise'), disturbance),
      );
      const exact = op.withUnit(op.mul(sensed, countsPerAmpere), undefined);
      const counts = op.clamp(op.floor(op.add(MIDDLE_COUNT, exact)), 0, 1023);
      return { counts, current: op.withUnit(op.div(op.sub(counts, MIDDLE_COUNT), countsPerAmpere), 'A') };
    },
  });
  return (current: Input) =>
    subsystem('ACS712', () => converter({ current, disturbance: deviation === undefined ? 0 : noise() }));
}

export interface EncoderOptions {
  /** The travel of one count. */
  resolution: Quantity | Signal;
  /** The width of the counter, which then rolls over. Default: it never does. */
  bits?: number;
}

/**
 * A distance in m as an incremental encoder reports it: n = ⌊u / resolution⌋, `distance` = n·resolution, and `counts`
 * = n mod 2^bits. `speed` is the change of `distance` over the last tick, and 0 on the first.
 */
export function encoder(options: EncoderOptions) {
  checkSettings('encoder', options, 'resolution bits');
  const { resolution, bits } = options;
  return defineBlock('Encoder', {
    state: { before: 0, hasRun: 0 },
    output(input, { before, hasRun }, { dt }) {
      if (bits !== undefined && !(Number.isInteger(bits) && bits >= 1 && bits <= 52))
        throw blockError(`needs a whole number of bits from 1 to 52, not ${bits}.`);
      const given = op.quantity(resolution, 'm', 'resolution');
      const step = op.demand(given, op.gt(given, 0), 'the resolution is {} m. Set it above 0.');
      const whole = op.floor(op.withUnit(op.div(op.expectUnit(input, 'm', 'a distance'), step), undefined));
      const distance = op.withUnit(op.mul(whole, step), 'm');
      const cycle = 2 ** (bits ?? 0);
      return {
        distance,
        counts: bits === undefined ? whole : op.sub(whole, op.mul(cycle, op.floor(op.div(whole, cycle)))),
        speed: op.withUnit(op.select(hasRun, op.div(op.sub(distance, before), dt), 0), 'm/s'),
      };
    },
    update: (_input, _state, { output }) => ({ before: output.distance, hasRun: 1 }),
  });
}
