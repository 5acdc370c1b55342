import { type Block, blockError, defineBlock, type Input, op, type Value } from '../engine/index.ts';

/** Clips a value. A missing limit is infinite. */
export function limited(value: Value, min: Input = -Infinity, max: Input = Infinity): Value {
  if (typeof min === 'number' && typeof max === 'number' && min > max)
    throw blockError(`has min ${min} above max ${max}. Swap them.`);
  return op.clamp(value, min, max);
}

/** y = u, kept between `min` and `max`. Either may be left out. */
export const saturation = ({ min, max }: { min?: Input; max?: Input }): Block =>
  defineBlock('Saturation', { output: (input) => limited(input, min, max) });
