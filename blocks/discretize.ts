import { checkSettings, choose, InputError } from '../engine/errors.ts';
import { type Block, blockError } from '../engine/index.ts';
import { linearSystem, listOf, type Matrices, matricesOf, proper, type Ratio, type StateSpace } from './linear.ts';
import {
  added,
  type Entry,
  exponential,
  identity,
  inverse,
  multiplied,
  over,
  plus,
  scaled,
  times,
} from './matrix-algebra.ts';

type Rule = (model: Matrices, dt: number, initial: readonly Entry[]) => StateSpace;

/** e to the power [[A, B], [0, 0]]·T holds both discrete matrices, also when A is singular. */
const zeroOrderHold: Rule = ({ A, B, C, D }, dt, initial) => {
  const top = A.map((row, index) => [...row, ...B[index]]);
  const held = exponential(scaled([...top, ...B[0].map(() => top[0].map(() => 0))], dt)).slice(0, A.length);
  return { A: held.map((row) => row.slice(0, A.length)), B: held.map((row) => row.slice(A.length)), C, D, initial };
};

const tustin: Rule = ({ A, B, C, D }, dt, initial) => {
  const [behind, ahead] = [-dt / 2, dt / 2].map((step) => added(identity(A.length), scaled(A, step)));
  const undone = inverse(behind);
  if (!undone) throw blockError(`has a pole at 2/T, which Tustin's method cannot map. Use 'zoh'.`);
  const input = multiplied(undone, scaled(B, dt));
  return {
    A: multiplied(undone, ahead),
    B: input,
    C: multiplied(C, undone),
    D: added(D, scaled(multiplied(C, input), 0.5)),
    initial: multiplied(
      behind,
      initial.map((start) => [start]),
    ).flat(),
  };
};

/** The controllable canonical form, with time counted in samples, which keeps its entries of like size. */
function realized(ratio: Ratio, dt: number): StateSpace {
  const sides = proper('Discretize', ratio);
  const [[direct, ...above], [, ...below]] = sides.map((side) =>
    side.map((each, power) => times(over(each, sides[1][0]), dt ** power)),
  );
  if (below.length === 0) return { A: 0, B: 0, C: 0, D: direct };
  const fedBack = below.map((each) => times(each, -1));
  return {
    A: [fedBack, ...identity(below.length).slice(0, -1)],
    B: below.map((_, row) => [Number(row === 0)]),
    C: [above.map((each, index) => plus(each, times(direct, fedBack[index])))],
    D: direct,
  };
}

const [MOST_STATES, MOST_TUNABLE_STATES] = [150, 16];

/**
 * Runs a continuous-time model at the block's sample time. The model is `{ A, B, C, D, initial }`, or
 * `{ numerator, denominator }` in descending powers of s. `method` is `'zoh'`, the default, which is exact for an input
 * that is held between ticks, or `'tustin'`. It may have 150 states, or 16 if any entry is a signal.
 */
export function discretize(model: StateSpace | Ratio, method: 'zoh' | 'tustin' = 'zoh'): Block {
  if (Array.isArray(model) || (typeof model === 'object' && 'num' in model))
    throw new InputError('Discretize takes its model as { numerator, denominator } or { A, B, C, D }.');
  const rule = choose('discretization method', method, { zoh: zeroOrderHold, tustin });
  const isRatio = typeof model === 'object' && ('numerator' in model || 'denominator' in model);
  checkSettings('Discretize', model, isRatio ? 'numerator denominator' : 'A B C D initial');
  return linearSystem('Discretized', (dt) => {
    const continuous = isRatio ? realized(model as Ratio, dt) : (model as StateSpace);
    const whole = matricesOf(continuous);
    const [start, states] = [listOf(continuous.initial ?? 0), whole.A.length];
    const most = [whole.A, whole.B].flat(2).some((entry) => typeof entry === 'object')
      ? MOST_TUNABLE_STATES
      : MOST_STATES;
    if (states > most) throw blockError(`has ${states} states, and the limit is ${most}.`);
    if (start.length !== 1 && start.length !== states)
      throw blockError(`has ${states} states, but ${start.length} initial values.`);
    return rule(
      whole,
      isRatio ? 1 : dt,
      whole.A.map((_, index) => start[index % start.length]),
    );
  });
}
