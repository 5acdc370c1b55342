import { choose } from '../engine/errors.ts';
import { type Block, blockError } from '../engine/index.ts';
import { matrices } from '../engine/math/load.ts';
import { linearSystem, listOf, type Matrices, matricesOf, proper, type Ratio, type StateSpace } from './linear.ts';
import { checkSettings } from './settings.ts';

type Rule = (model: Matrices<number>, dt: number, initial: number[]) => StateSpace<number>;

/** e to the power [[A, B], [0, 0]]·T holds both discrete matrices, also when A is singular. */
const zeroOrderHold: Rule = ({ A, B, C, D }, dt, initial) => {
  const top = A.map((row, index) => [...row, ...B[index]].map((entry) => entry * dt));
  const held = matrices()
    .exponential([...top, ...B[0].map(() => top[0].map(() => 0))])
    .slice(0, A.length);
  return { A: held.map((row) => row.slice(0, A.length)), B: held.map((row) => row.slice(A.length)), C, D, initial };
};

const tustin: Rule = (model, dt, initial) => {
  const { Matrix, LuDecomposition } = matrices();
  const [A, B, C, D] = [model.A, model.B, model.C, model.D].map((rows) => new Matrix(rows as number[][]));
  const [identity, half] = [Matrix.eye(A.rows), Matrix.mul(A, dt / 2)];
  const behind = Matrix.sub(identity, half);
  const factors = new LuDecomposition(behind);
  if (factors.isSingular()) throw blockError(`has a pole at 2/T, which Tustin's method cannot map. Use 'zoh'.`);
  const input = factors.solve(B.mul(dt));
  return {
    A: factors.solve(Matrix.add(identity, half)).to2DArray(),
    B: input.to2DArray(),
    C: C.mmul(factors.solve(identity)).to2DArray(),
    D: D.add(C.mmul(input).mul(0.5)).to2DArray(),
    initial: behind.mmul(Matrix.columnVector(initial)).to1DArray(),
  };
};

/** The controllable canonical form, with time counted in samples, which keeps its entries of like size. */
function realized(ratio: Ratio<number>, dt: number): StateSpace<number> {
  const sides = proper('Discretize', ratio);
  const [[direct, ...above], [, ...below]] = sides.map((side) =>
    side.map((each, power) => (each / sides[1][0]) * dt ** power),
  );
  if (below.length === 0) return { A: 0, B: 0, C: 0, D: direct };
  return {
    A: below.map((_, row) => below.map((each, column) => (row === 0 ? -each : Number(column === row - 1)))),
    B: below.map((_, row) => [Number(row === 0)]),
    C: [above.map((each, index) => each - direct * below[index])],
    D: direct,
  };
}

/**
 * Runs a continuous-time model at the block's sample time. The model is `{ A, B, C, D, initial }`, or
 * `{ numerator, denominator }` in descending powers of s. `method` is `'zoh'`, the default, which is exact for an input
 * that is held between ticks, or `'tustin'`. The entries are plain numbers, so vary them as options.
 */
export function discretize(model: StateSpace<number> | Ratio<number>, method: 'zoh' | 'tustin' = 'zoh'): Block {
  const rule = choose('discretization method', method, { zoh: zeroOrderHold, tustin });
  const isRatio = typeof model === 'object' && ('numerator' in model || 'denominator' in model);
  checkSettings('Discretize', model, isRatio ? 'numerator denominator' : 'A B C D initial');
  return linearSystem('Discretized', (dt) => {
    if (
      !Object.values(model)
        .flat(2)
        .every((entry) => entry === undefined || Number.isFinite(entry))
    )
      throw blockError('needs a model of plain, finite numbers. To vary one, make it an option, not a parameter.');
    const continuous = isRatio ? realized(model as Ratio<number>, dt) : (model as StateSpace<number>);
    const whole = matricesOf(continuous);
    const start = listOf(continuous.initial ?? 0);
    if (start.length !== 1 && start.length !== whole.A.length)
      throw blockError(`has ${whole.A.length} states, but ${start.length} initial values.`);
    return rule(
      whole,
      isRatio ? 1 : dt,
      whole.A.map((_, index) => start[index % start.length]),
    );
  });
}
