import { checkSettings } from '../engine/errors.ts';
import { blockError, defineBlock, type Input, op, type Quantity, type Signal } from '../engine/index.ts';
import { extent, hasReached, inNanoseconds, type Level, level, ordered, type Time } from './settings.ts';
import { type Entries, reader } from './tables.ts';

/** y = `value`: a number, a vector, or text with a unit. */
export function constant(value: Level, options: { unit?: string } = {}): Signal {
  const { unit } = checkSettings('Constant', options, 'unit');
  return defineBlock('Constant', {
    output: () => (unit ? op.withUnit(level(value, 'value', unit), unit) : level(value, 'value')),
  })();
}

/** y = t, the time in seconds. */
export const clock = (): Signal => defineBlock('Clock', { output: (_input, _state, { time }) => time })();

/** y = `from`, 0, and then `to`, 1, from the first tick with t ≥ `at`, 1 s. */
export function step(options: { at?: Time; from?: Level; to?: Level } = {}): Signal {
  const { at = 1, from = 0, to = 1 } = checkSettings('Step', options, 'at from to');
  return defineBlock('Step', {
    output: (_input, _state, { tick, tickNs }) =>
      op.select(hasReached(op.mul(tick, tickNs), at, 'at'), level(to, 'to'), level(from, 'from')),
  })();
}

/** y = `initial` + `slope` · max(0, t − `at`). By default y = t. */
export function ramp(options: { slope?: Level; at?: Time; initial?: Level } = {}): Signal {
  const { slope = 1, at = 0, initial = 0 } = checkSettings('Ramp', options, 'slope at initial');
  return defineBlock('Ramp', {
    output: (_input, _state, { time }) =>
      op.add(
        level(initial, 'initial'),
        op.mul(level(slope, 'slope'), op.max(op.sub(time, op.quantity(at, 's', 'at')), 0)),
      ),
  })();
}

export interface SineOptions {
  /** Default 1. */
  amplitude?: Level;
  /** In hertz, where Simulink takes rad/s. Default 1. */
  frequency?: Quantity | Input;
  /** In radians. Default 0. */
  phase?: Quantity | Input;
  bias?: Level;
}

/** y = `bias` + `amplitude` · sin(2π · `frequency` · t + `phase`). */
export function sine(options: SineOptions = {}): Signal {
  const {
    amplitude = 1,
    frequency = 1,
    phase = 0,
    bias = 0,
  } = checkSettings('Sine', options, 'amplitude frequency phase bias');
  return defineBlock('Sine', {
    output(_input, _state, { time }) {
      const cycles = op.mul(op.quantity(frequency, 'Hz', 'frequency'), time);
      // Without its whole cycles the angle stays small, so a late tick costs no more than an early one.
      const angle = op.add(op.mul(2 * Math.PI, op.sub(cycles, op.trunc(cycles))), op.quantity(phase, 'rad', 'phase'));
      const middle = level(bias, 'bias');
      return op.add(middle, op.mul(extent(amplitude, 'amplitude', middle.units[0]), op.sin(angle)));
    },
  })();
}

export interface PulseOptions {
  /** Default 1. */
  amplitude?: Level;
  /** Default 1 s. */
  period?: Time;
  /** How long each pulse lasts, as a time. */
  width?: Time;
  /** The same as a share of the period. Default 0.5. */
  duty?: Input;
  /** When the first pulse starts. Default 0. */
  at?: Time;
}

/** y = `amplitude` for the first `width` of each `period` from `at` on, and otherwise 0. It never drifts. */
export function pulse(options: PulseOptions = {}): Signal {
  const {
    amplitude = 1,
    period = 1,
    width,
    duty,
    at = 0,
  } = checkSettings('Pulse', options, 'amplitude period width duty at');
  return defineBlock('Pulse', {
    output(_input, _state, { tick, tickNs }) {
      if (width !== undefined && duty !== undefined) throw blockError('takes a width or a duty, not both.');
      const seconds = op.quantity(period, 's', 'period');
      const cycle = ordered(inNanoseconds(period, 'period'), 1e-9, seconds, 'needs a period above 0.');
      const share = ordered(op.vector(duty ?? 0.5), duty ?? 0.5, 1, 'needs a duty from 0 to 1, not a percentage.');
      const length = width === undefined ? op.round(op.mul(cycle, share)) : inNanoseconds(width, 'width');
      const since = op.sub(op.mul(tick, tickNs), inNanoseconds(at, 'at'));
      const within = op.sub(since, op.mul(op.floor(op.div(since, cycle)), cycle));
      return op.select(op.and(op.ge(since, 0), op.lt(within, length)), level(amplitude, 'amplitude'), 0);
    },
  })();
}

export interface ChirpOptions {
  /** The frequency at t = 0, in hertz. Default 0.1. */
  from?: Quantity | Input;
  /** The frequency at t = `duration`. Default 1. */
  to?: Quantity | Input;
  /** Default 100 s. The frequency goes on rising after it. */
  duration?: Time;
  amplitude?: Level;
}

/** A sine whose frequency changes linearly: y = `amplitude` · sin(2π(`from` + (`to` − `from`) · t / (2 · `duration`)) · t). */
export function chirp(options: ChirpOptions = {}): Signal {
  const {
    from = 0.1,
    to = 1,
    duration = 100,
    amplitude = 1,
  } = checkSettings('Chirp', options, 'from to duration amplitude');
  return defineBlock('Chirp', {
    output(_input, _state, { time }) {
      const [start, end] = [op.quantity(from, 'Hz', 'from'), op.quantity(to, 'Hz', 'to')];
      const rate = op.div(op.sub(end, start), op.mul(2, op.quantity(duration, 's', 'duration')));
      return op.mul(
        level(amplitude, 'amplitude'),
        op.sin(op.mul(2 * Math.PI, op.add(start, op.mul(rate, time)), time)),
      );
    },
  })();
}

/** One of `values` a tick, and then the last is held. A list of lists gives a vector a tick. */
export function series(
  values: Entries | readonly (readonly (number | Signal)[])[],
  options: { unit?: string } = {},
): Signal {
  const { unit } = checkSettings('Series', options, 'unit');
  return defineBlock('Series', {
    state: { index: 0 },
    output(_input, { index }) {
      if (!Array.isArray(values?.[0])) return op.withUnit(reader(values as Entries)(index), unit);
      const rows = values as readonly (readonly number[])[];
      const odd = rows.findIndex((row) => row?.length !== rows[0].length);
      if (odd >= 0) throw blockError(`needs rows of one length, but row ${odd} differs from row 0.`);
      return op.withUnit(
        rows[0].map((_, column) => reader(rows.map((row) => row[column]))(index)),
        unit,
      );
    },
    update: (_input, { index }) => ({ index: op.add(index, 1) }),
  })();
}
