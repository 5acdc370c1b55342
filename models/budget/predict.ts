import type { Cell, Network } from '../../blocks/index.ts';
import { checkSettings, InputError } from '../../engine/errors.ts';
import type { Quantity } from '../../engine/index.ts';
import { grid } from '../maps/grid.ts';
import { evaluateNetwork } from '../networks/evaluate.ts';
import { withAllowance } from './costs.ts';
import { feasibleSteps, PAPER_CONFIDENCE } from './paper.ts';
import noStepBack from './predictors/no-step-back.json';
import randomWalk from './predictors/random-walk.json';
import { ASKED, type Asked, type Basis, basisOf, paperCharge, type Verdict, verdictOn } from './question.ts';

const PREDICTORS = { 'random-walk': randomWalk, 'no-step-back': noStepBack } as Record<string, Network<'steps'>>;
const INSTEAD = 'For an exact budget, give the map itself.';

export interface PredictionOptions extends Asked {
  /** The side of a square grid, from 3 to 8. The robot starts at 0,0. */
  readonly size: number;
  /** How many cells are blocked, from 0 to 2. */
  readonly obstacles: number;
  /** Default: the cell with the highest prediction. */
  readonly target?: Cell;
  /** `random-walk`, the default, or `no-step-back`. */
  readonly policy?: string;
  readonly cellSize?: Quantity;
}

export interface Prediction extends Basis, Partial<Verdict> {
  readonly method: 'predicted';
  readonly policy: string;
  readonly size: number;
  readonly obstacles: number;
  /** The target that was given, or else the worst. */
  readonly target: Cell;
  /** The network's estimate of the 95% point, rounded to a number of steps that can end on the target. */
  readonly steps: number;
  /** The network does not predict it. */
  readonly meanSteps: null;
  /** Nor does it know of turns, so these two price every step as the dearest move. */
  readonly seconds: number;
  readonly mAh: number;
  readonly mAhIs: 'upper bound';
  readonly paperMAh?: number;
}

function predictorFor({ size, obstacles, policy = 'random-walk', confidence = PAPER_CONFIDENCE }: PredictionOptions) {
  if (typeof policy !== 'string' || !Object.hasOwn(PREDICTORS, policy))
    throw new InputError(`There are predictors only for ${Object.keys(PREDICTORS).join(' and ')}. ${INSTEAD}`);
  if (confidence !== PAPER_CONFIDENCE)
    throw new InputError(`The predictors know only a confidence of ${PAPER_CONFIDENCE}, not ${confidence}. ${INSTEAD}`);
  const network = PREDICTORS[policy];
  for (const [index, value] of [size, obstacles].entries()) {
    const { min = 0, max = 0 } = network.inputs[index];
    if (Number.isInteger(value) && value >= min && value <= max) continue;
    const range = index === 0 ? `grid sizes ${min} to ${max}` : `${min} to ${max} obstacles`;
    throw new InputError(`The predictor was trained on ${range}, not ${value}. ${INSTEAD}`);
  }
  return { network, policy };
}

export function predict(options: PredictionOptions): Prediction {
  const { size, obstacles } = checkSettings('prediction', options, `size obstacles target policy cellSize ${ASKED}`);
  const { network, policy } = predictorFor(options);
  const map = grid({ size, target: options.target, cellSize: options.cellSize });
  const { basis, driving, tariffs, charge } = basisOf({ ...options, confidence: PAPER_CONFIDENCE }, map.cellSize);
  const stepsTo = ([x, y]: Cell): number =>
    x + y === 0 ? 0 : feasibleSteps(evaluateNetwork(network, [size, obstacles, x, y]).steps, x, y);
  const cells = Array.from({ length: size * size }, (_, cell): Cell => [cell % size, Math.floor(cell / size)]);
  const target = map.target ?? cells.reduce((worst, cell) => (stepsTo(cell) > stepsTo(worst) ? cell : worst));
  const steps = stepsTo(target);
  const [seconds, mAh] = [tariffs.seconds, tariffs.mAh].map(
    (tariff) => steps && withAllowance(tariff, steps * Math.max(...tariff.moves)),
  );
  return {
    steps,
    meanSteps: null,
    seconds,
    mAh,
    mAhIs: 'upper bound',
    ...paperCharge(driving.robot, steps),
    method: 'predicted',
    policy,
    size,
    obstacles,
    target,
    ...basis,
    ...(charge !== undefined && verdictOn(charge, mAh)),
  };
}
