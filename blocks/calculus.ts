import { checkSettings, choose } from '../engine/errors.ts';
import { type Block, defineBlock, type Input, op, type Value } from '../engine/index.ts';
import { type Level, level, limited } from './settings.ts';
import { withDefaults } from './shapes.ts';

/** How much of a tick's input each method takes in on that same tick. */
export const SHARE_NOW = { forward: 0, backward: 1, trapezoidal: 0.5 };
export type Method = keyof typeof SHARE_NOW;

export interface IntegratorOptions {
  method?: Method;
  gain?: Input;
  initial?: Level;
  min?: Level;
  max?: Level;
  /** While this is not 0, x is `initial` before the tick's output. */
  reset?: Input;
  /** The unit of the output. */
  unit?: string;
}

/**
 * Sums K·T·u. `forward` (the default): y = x, x⁺ = x + KTu. `backward`: y = x + KTu, x⁺ = y.
 * `trapezoidal`: y = x + KTu/2, x⁺ = y + KTu/2. x starts at `initial`, and the limits clip both y and x.
 */
export function integrator(options: IntegratorOptions = {}): Block {
  checkSettings('Integrator', options, 'method gain initial min max reset unit');
  const { method = 'forward', gain = 1, initial = 0, min, max, reset = 0, unit } = options;
  const shareNow = choose('integration method', method, SHARE_NOW);
  const advanced = (from: Value, input: Value, seconds: number): Value =>
    limited(seconds === 0 ? from : op.add(from, op.mul(gain, seconds, input)), min, max);
  return defineBlock('Integrator', {
    state: () => ({ total: level(initial, 'initial', unit) }),
    output(input, { total }, { dt }) {
      const output = advanced(op.select(reset, level(initial, 'initial', unit), total), input, dt * shareNow);
      return unit ? op.withUnit(output, unit) : output;
    },
    update: (input, _state, { output, dt }) => ({ total: advanced(output, input, dt * (1 - shareNow)) }),
  });
}

/** The difference quotient: y = u/T − x, x⁺ = u/T. x starts at `initial`/T, and `initial` is 0. */
export const derivative = withDefaults('Derivative', 'initial', ({ initial = 0 }: { initial?: Input }) =>
  defineBlock('Derivative', {
    state: (_input, { dt }) => ({ scaled: typeof initial === 'number' ? initial / dt : op.div(initial, dt) }),
    output: (input, { scaled }, { dt }) => op.sub(op.div(input, dt), scaled),
    update: (input, _state, { dt }) => ({ scaled: op.div(input, dt) }),
  }),
);
