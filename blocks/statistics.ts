import { checkSettings } from '../engine/errors.ts';
import { type Block, defineBlock, type Input, op, type Value } from '../engine/index.ts';
import { type DelayLine, delayLine, sampleCount } from './delay-line.ts';
import { withDefaults } from './shapes.ts';

export interface RunningOptions {
  /** While this is not 0, the ticks before are forgotten. */
  reset?: Input;
}

/** Adds a term to a sum that carries what rounding has lost so far (Knuth's two-sum), so that long runs do not drift. */
function added({ total, lost }: Record<string, Value>, term: Value): { total: Value; lost: Value } {
  const sum = op.add(total, term);
  const taken = op.sub(sum, total);
  return { total: sum, lost: op.add(lost, op.add(op.sub(total, op.sub(sum, taken)), op.sub(term, taken))) };
}

const meanOf = ({ total, lost }: Record<string, Value>, count: Value | number): Value =>
  op.div(op.add(total, lost), count);

const extreme = (kind: string, pick: typeof op.min) =>
  withDefaults(kind, 'reset', ({ reset = 0 }: RunningOptions) =>
    defineBlock(kind, {
      state: { best: 0, hasRun: 0 },
      output: (input, { best, hasRun }) => op.select(op.and(hasRun, op.not(reset)), pick(best, input), input),
      update: (_input, _state, { output }) => ({ best: output, hasRun: 1 }),
    }),
  );

/** The least u so far, this tick's included. `reset` starts it again. */
export const runningMin = extreme('Running Min', op.min);
/** The greatest u so far, this tick's included. `reset` starts it again. */
export const runningMax = extreme('Running Max', op.max);

const averaging = (kind: string, before: (input: Value) => Value, after: (mean: Value) => Value) =>
  withDefaults(kind, 'reset', ({ reset = 0 }: RunningOptions) => {
    const next = (input: Value, state: Record<string, Value>) => {
      const [total, lost, count] = [state.total, state.lost, state.count].map((part) => op.select(reset, 0, part));
      return { ...added({ total, lost }, before(input)), count: op.add(count, 1) };
    };
    return defineBlock(kind, {
      state: { total: 0, lost: 0, count: 0 },
      output(input, state) {
        const sums = next(input, state);
        return op.withUnit(after(meanOf(sums, sums.count)), input.units);
      },
      update: next,
    });
  });

const same = (value: Value): Value => value;
/** The mean of u so far, this tick's included. `reset` starts it again. */
export const runningMean = averaging('Running Mean', same, same);
/** The root mean square of u so far, this tick's included. `reset` starts it again. */
export const rms = averaging('RMS', (input) => op.mul(input, input), op.sqrt);

/**
 * The mean of the last `ticks` values of u, this tick's included. The values before tick 0 count as 0. `ticks`, also
 * called `window`, is a count or a time such as `'260 ms'`. A tick costs the same at any length.
 */
export function movingAverage(options: number | { ticks?: number | string; window?: number | string }): Block {
  const settings = typeof options === 'number' ? { ticks: options } : options;
  const { window, ticks = window } = checkSettings('Moving Average', settings, 'ticks window');
  let [length, line] = [0, undefined as unknown as DelayLine];
  const slid = (input: Value, state: Record<string, Value>) => added(added(state, input), op.neg(line.oldest(state)));
  return defineBlock('Moving Average', {
    state(input: Value, context) {
      length = sampleCount(ticks as number, 1, context);
      line = delayLine(length, input, op.vector(0), context);
      return { ...line.state, total: 0, lost: 0 } as unknown as Record<string, Value>;
    },
    output(input, state, { linearizing }) {
      // A running sum would show as a pole at 1 that the block does not have.
      const recent = linearizing && Array.from({ length: length - 1 }, (_, age) => state[age]);
      return op.withUnit(
        recent ? op.div(op.add(input, ...recent), length) : meanOf(slid(input, state), length),
        input.units,
      );
    },
    update: (input, state) => ({ ...line.pushed(state, input), ...slid(input, state) }),
  });
}
