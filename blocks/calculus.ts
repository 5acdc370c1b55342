import { choose } from '../engine/errors.ts';
import { type Block, defineBlock, type Input, op, type Value } from '../engine/index.ts';
import { limited } from './nonlinear.ts';

export interface IntegratorOptions {
  method?: 'forward' | 'backward' | 'trapezoidal';
  gain?: Input;
  initial?: Input;
  min?: Input;
  max?: Input;
  /** While this is not 0, x is `initial` before the tick's output. */
  reset?: Input;
  unit?: string;
}

/**
 * Sums K·T·u. `forward` (the default): y = x, x⁺ = x + KTu. `backward`: y = x + KTu, x⁺ = y.
 * `trapezoidal`: y = x + KTu/2, x⁺ = y + KTu/2. x starts at `initial`, and the limits clip both y and x.
 */
export function integrator({
  method = 'forward',
  gain = 1,
  initial = 0,
  min,
  max,
  reset = 0,
  unit,
}: IntegratorOptions = {}): Block {
  const shareNow = choose('integration method', method, { forward: 0, backward: 1, trapezoidal: 0.5 });
  const advanced = (from: Value, input: Value, seconds: number): Value =>
    limited(seconds === 0 ? from : op.add(from, op.mul(gain, seconds, input)), min, max);
  return defineBlock('Integrator', {
    state: { total: initial },
    output(input, { total }, { dt }) {
      const output = advanced(op.select(reset, initial, total), input, dt * shareNow);
      return unit ? op.withUnit(output, unit) : output;
    },
    update: (input, _state, { output, dt }) => ({ total: advanced(output, input, dt * (1 - shareNow)) }),
  });
}
