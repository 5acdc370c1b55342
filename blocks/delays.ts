import { checkSettings, InputError } from '../engine/errors.ts';
import { type Block, defineBlock, type Execution, op, type Signal, subsystem, type Value } from '../engine/index.ts';
import { type DelayLine, delayLine, sampleCount } from './delay-line.ts';
import { type Level, level } from './settings.ts';

/** Delays its input by one tick: y = x, x⁺ = u. x starts at `initial`, 0. */
export function unitDelay(options: { initial?: Level } = {}): Block {
  const { initial = 0 } = checkSettings('Unit Delay', options, 'initial');
  return defineBlock('Unit Delay', {
    state: (input: Value) => ({
      held: typeof initial === 'string' ? level(initial, 'initial', input.units[0]) : initial,
    }),
    output: (_input, { held }) => held,
    update: (input) => ({ held: input }),
  });
}

/**
 * y = `initial`, 0, for the first `ticks` ticks, and then u from `ticks` ticks before. `ticks` is a count up to
 * 10,000,000, or a time such as `'260 ms'`. It is a ring buffer, so a tick costs the same at any length.
 */
export function delay(options: number | { ticks: number | string; initial?: Level }): Block {
  const { ticks, initial = 0 } = checkSettings(
    'Delay',
    typeof options === 'number' ? { ticks: options } : options,
    'ticks initial',
  );
  let line: DelayLine | undefined;
  return defineBlock('Delay', {
    state(input: Value, context) {
      const length = sampleCount(ticks, 0, context);
      line = length > 0 ? delayLine(length, input, level(initial, 'initial', input.units[0]), context) : undefined;
      return (line?.state ?? {}) as Record<string, Value>;
    },
    output: (input, state) => (line ? op.withUnit(line.oldest(state), input.units) : input),
    update: (input, state) => line?.pushed(state, input) ?? {},
  });
}

/**
 * Samples u once every `period` and holds it. `period` and `offset` are counts of ticks, or times such as `'104 ms'`.
 * Until the first sample, y = `initial`, 0.
 */
export const zeroOrderHold = (options: Pick<Execution, 'period' | 'offset' | 'initial'>): Block => {
  if (checkSettings('Zero-Order Hold', options, 'period offset initial').period === undefined)
    throw new InputError("Zero-Order Hold needs a period, as in { period: '104 ms' }.");
  return (input) =>
    subsystem('Zero-Order Hold', () => defineBlock('Sample', { output: (u) => u })(input), options) as Signal;
};
