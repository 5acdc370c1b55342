import { type BlockContext, blockError, type Memory, memory, type Operand, op, type Value } from '../engine/index.ts';
import { nanoseconds, wholeSamples } from '../engine/time.ts';

const LONGEST = 10_000_000;
const LONGEST_LINEARIZED = 500;

/** A length as a count of the block's samples. Text is a time, and must be a whole number of them. */
export function sampleCount(length: number | string, least: number, { dt }: BlockContext): number {
  if (typeof length === 'object')
    throw blockError('has a length that shapes the diagram, so it cannot be a signal. Make it an option.');
  const count = typeof length === 'string' ? nanoseconds(length, 'A length') / Math.round(dt * 1e9) : length;
  if (typeof length === 'string' && !Number.isInteger(count))
    throw blockError(`has a length of ${length}, which is not a whole number of its ${dt} s samples.`);
  return wholeSamples('A length', count, least, LONGEST);
}

type LineState = Record<string, Value | Memory>;

/** State that gives back what was put in `length` samples earlier. */
export interface DelayLine {
  readonly state: Record<string, Operand | Memory>;
  oldest(state: LineState): Value;
  pushed(state: LineState, input: Value): Record<string, never>;
}

/** One ring buffer for each element. */
function ring(length: number, width: number, initial: Value): DelayLine {
  const names = Array.from({ length: width }, (_, element) => `ring${element}`);
  return {
    state: { place: 0, isFull: 0, ...Object.fromEntries(names.map((name) => [name, memory(length)])) },
    oldest: (state) =>
      op.select(
        state.isFull as Value,
        names.map((name) => (state[name] as Memory).at(state.place as Value)),
        initial,
      ),
    pushed(state, input) {
      const place = state.place as Value;
      const wraps = op.ge(place, length - 1);
      const writes = names.map((name, element) => [name, (state[name] as Memory).set(place, input.at(element))]);
      return {
        place: op.select(wraps, 0, op.add(place, 1)),
        isFull: op.select(wraps, 1, state.isFull as Value),
        ...Object.fromEntries(writes),
      };
    },
  };
}

/** One state for each age. Unlike a ring's, its equations are the same on every tick, as a linear model's must be. */
function shiftRegister(length: number, initial: Value): DelayLine {
  if (length > LONGEST_LINEARIZED)
    throw blockError(`holds ${length} samples, and linearize() takes at most ${LONGEST_LINEARIZED}.`);
  const ages = Array.from({ length }, (_, age) => age);
  return {
    state: Object.fromEntries(ages.map((age) => [age, initial])),
    oldest: (state) => state[length - 1] as Value,
    pushed: (state, input) => Object.fromEntries(ages.map((age) => [age, (state[age - 1] ?? input) as never])),
  };
}

export const delayLine = (length: number, input: Value, initial: Value, { linearizing }: BlockContext): DelayLine =>
  linearizing ? shiftRegister(length, initial) : ring(length, input.width, initial);
