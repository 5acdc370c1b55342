import { defineBlock, type Input, op, type Quantity, type Signal } from '../engine/index.ts';

/** y = value, a number or a vector. */
export const constant = (value: Input, { unit }: { unit?: string } = {}): Signal =>
  defineBlock('Constant', { output: () => (unit ? op.withUnit(value, unit) : op.vector(value)) })();

/** y = t, the time in seconds. */
export const clock = (): Signal => defineBlock('Clock', { output: (_input, _state, { time }) => time })();

/** y = `from`, and `to` from the first tick with t ≥ `at`. */
export const step = ({ at, from = 0, to = 1 }: { at: Quantity | Signal; from?: Input; to?: Input }): Signal =>
  defineBlock('Step', {
    output(_input, _state, { tick, tickNs }) {
      const atNs = op.floor(op.add(op.mul(op.quantity(at, 's', 'at'), 1e9), 0.5));
      return op.select(op.ge(op.mul(tick, tickNs), atNs), to, from);
    },
  })();

/** y = `initial` + `slope` · max(0, t − `at`). */
export const ramp = ({
  slope = 1,
  at = 0,
  initial = 0,
}: {
  slope?: Input;
  at?: Quantity | Signal;
  initial?: Input;
} = {}): Signal =>
  defineBlock('Ramp', {
    output: (_input, _state, { time }) =>
      op.add(initial, op.mul(slope, op.max(op.sub(time, op.quantity(at, 's', 'at')), 0))),
  })();

export interface SineOptions {
  amplitude?: Input;
  /** In hertz. */
  frequency?: Quantity | Signal;
  /** In radians. */
  phase?: Quantity | Signal;
  bias?: Input;
}

/** y = `bias` + `amplitude` · sin(2π · `frequency` · t + `phase`). */
export const sine = ({ amplitude = 1, frequency = 1, phase = 0, bias = 0 }: SineOptions = {}): Signal =>
  defineBlock('Sine', {
    output(_input, _state, { time }) {
      const angle = op.add(
        op.mul(2 * Math.PI, op.quantity(frequency, 'Hz', 'frequency'), time),
        op.quantity(phase, 'rad', 'phase'),
      );
      return op.add(bias, op.mul(amplitude, op.sin(angle)));
    },
  })();

/** One value a tick, and then the last is held. */
export const series = (values: ArrayLike<number>, { unit }: { unit?: string } = {}): Signal =>
  defineBlock('Series', {
    state: { index: 0 },
    output: (_input, { index }) => op.withUnit(op.table(values, index), unit),
    update: (_input, { index }) => ({ index: op.add(index, 1) }),
  })();
