import { checkSettings } from '../engine/errors.ts';
import { type Block, defineBlock, type Input, op, type Value } from '../engine/index.ts';
import { extent, type Level, level, limited, ordered } from './settings.ts';

/** y = u, kept between `min` and `max`. Either may be left out. */
export function saturation(options: { min?: Level; max?: Level }): Block {
  const { min, max } = checkSettings('Saturation', options, 'min max');
  return defineBlock('Saturation', { output: (input) => limited(input, min, max) });
}

/** y = 0 from `min` to `max`, and outside them u less the limit that it crossed. A limit that is left out is 0. */
export function deadZone(options: { min?: Level; max?: Level }): Block {
  const { min = 0, max = 0 } = checkSettings('Dead Zone', options, 'min max');
  return defineBlock('Dead Zone', { output: (input) => op.sub(input, limited(input, min, max)) });
}

/**
 * y = clamp(u, y₋₁ + `falling`·T, y₋₁ + `rising`·T). The rates are per second, `falling` is negative, and one that is
 * left out is no limit. y₋₁ starts at `initial`, 0, so tick 0 is limited too.
 */
export function rateLimiter(options: { rising?: Level; falling?: Level; initial?: Level }): Block {
  checkSettings('Rate Limiter', options, 'rising falling initial');
  const { rising = Infinity, falling = -Infinity, initial = 0 } = options;
  return defineBlock('Rate Limiter', {
    state: (input: Value) => ({ last: level(initial, 'initial', input.units[0]) }),
    output(input, { last }, { dt }) {
      const perSecond = input.units[0] && `${input.units[0]}/s`;
      const [up, down] = [level(rising, 'rising', perSecond), level(falling, 'falling', perSecond)];
      const [change, most, least] = [op.sub(input, last), op.mul(up, dt), op.mul(down, dt)];
      const held = op.select(op.lt(change, least), op.add(last, least), input);
      const output = op.select(op.gt(change, most), op.add(last, most), held);
      const problem = 'needs a rising rate of 0 or more, and a falling rate of 0 or less.';
      return ordered(ordered(output, down, 0, problem), 0, up, problem);
    },
    update: (_input, _state, { output }) => ({ last: output }),
  });
}

export interface RelayOptions {
  on: Level;
  /** Default: the same as `on`. */
  off?: Level;
  /** The output while on. Default 1. */
  high?: Level;
  /** The output while off. Default 0. */
  low?: Level;
  /** 1 to start on. Default 0. */
  initial?: Input;
}

/** y = 1 if u ≥ `on`, else 0 if u ≤ `off`, else as before. It starts at 0. */
export function relay(options: RelayOptions): Block {
  const { on, off = on, high = 1, low = 0, initial = 0 } = checkSettings('Relay', options, 'on off high low initial');
  const isOn = (input: Value, wasOn: Value): Value => {
    const [upper, lower] = [level(on, 'on', input.units[0]), level(off, 'off', input.units[0])];
    const now = op.or(op.ge(input, upper), op.and(op.gt(input, lower), wasOn));
    return ordered(now, lower, upper, 'has "off" above "on". Swap them, and use { high: 0, low: 1 } to invert it.');
  };
  return defineBlock('Relay', {
    state: { wasOn: initial },
    output: (input, { wasOn }) => op.select(isOn(input, wasOn), level(high, 'high'), level(low, 'low')),
    update: (input, { wasOn }) => ({ wasOn: isOn(input, wasOn) }),
  });
}

/** y = q · round(u / q) for q = `interval`, with ties away from 0. */
export function quantizer(options: { interval: Level }): Block {
  const { interval } = checkSettings('Quantizer', options, 'interval');
  return defineBlock('Quantizer', {
    output(input) {
      const step = op.expectUnit(extent(interval, 'interval', input.units[0]), input.units[0], 'interval');
      const output = op.withUnit(op.mul(step, op.round(op.div(input, step))), input.units);
      return ordered(output, Number.MIN_VALUE, step, 'needs an interval above 0.');
    },
  });
}

/** Play in a gear: y = clamp(y₋₁, u − `width`/2, u + `width`/2). y₋₁ starts at `initial`, 0. */
export function backlash(options: { width: Level; initial?: Level }): Block {
  const { width, initial = 0 } = checkSettings('Backlash', options, 'width initial');
  return defineBlock('Backlash', {
    state: (input: Value) => ({ last: level(initial, 'initial', input.units[0]) }),
    output(input, { last }) {
      const play = op.expectUnit(extent(width, 'width', input.units[0]), input.units[0], 'width');
      const half = op.mul(play, 0.5);
      return ordered(op.clamp(last, op.sub(input, half), op.add(input, half)), 0, play, 'needs a width of 0 or more.');
    },
    update: (_input, _state, { output }) => ({ last: output }),
  });
}
