import type { Robot } from '../../blocks/index.ts';
import { choose, positive } from '../../engine/errors.ts';
import { InputError, inUnit } from '../../engine/index.ts';
import { CREATE2_MAH_PER_STEP } from '../robots/create2.ts';
import { robots } from '../robots/index.ts';
import { measureTariffs, type Tariffs } from './costs.ts';
import type { Driving } from './drive-route.ts';

const HIGHEST_CONFIDENCE = 0.999999;

/** What every kind of budget is asked with. */
export interface Asked extends Omit<Driving, 'robot'> {
  /** A shipped robot's name, or any robot. Default `create2`. */
  readonly robot?: string | Robot;
  /** The share of searches that the budget must cover. Default 0.99. */
  readonly confidence?: number;
  /** The charge at hand, such as `'300 mAh'`, for a go or no-go. */
  readonly charge?: string;
}

export const ASKED = 'robot floor speed tick confidence charge';

/** What a budget rests on. */
export interface Basis {
  readonly confidence: number;
  readonly robot: string;
  readonly floor: string;
  /** In m/s. */
  readonly speed: number;
  /** In metres. */
  readonly cellSize: number;
  /** What the robot's full battery holds, in mAh. */
  readonly capacity?: number;
  /** The cost of one step, with the turn before it. */
  readonly moves: Record<'straight' | 'quarterTurn' | 'aboutTurn', { seconds: number; mAh: number }>;
}

export interface Verdict {
  /** In mAh. */
  readonly charge: number;
  readonly go: boolean;
  /** The chance of finishing on that charge. */
  readonly chance?: number;
  /** The charge less the budget, in mAh. */
  readonly reserve: number;
}

export const verdictOn = (charge: number, budget: number, chance?: number): Verdict => ({
  charge,
  go: charge >= budget,
  chance,
  reserve: charge - budget,
});

export const paperCharge = (robot: Robot, steps: number): { paperMAh?: number } =>
  robot.name === robots.create2.name ? { paperMAh: steps * CREATE2_MAH_PER_STEP } : {};

/** Checks a question, and measures its robot. */
export function basisOf(
  { robot: given = 'create2', confidence = 0.99, tick, ...asked }: Asked,
  cellSize: number,
): { basis: Basis; driving: Driving; tariffs: Tariffs; charge?: number } {
  if (!(confidence > 0 && confidence <= HIGHEST_CONFIDENCE)) {
    const hint =
      confidence > 1 && confidence < 100
        ? ` For ${confidence}%, write ${Number((confidence / 100).toPrecision(12))}.`
        : '';
    throw new InputError(`The confidence must be above 0 and at most ${HIGHEST_CONFIDENCE}, not ${confidence}.${hint}`);
  }
  const charge = asked.charge === undefined ? undefined : inUnit(asked.charge, 'mAh', 'The charge at hand');
  if (charge !== undefined && !(charge >= 0 && charge < Infinity))
    throw new InputError(`The charge at hand must be 0 mAh or more, not ${asked.charge}.`);
  const robot: Robot = typeof given === 'string' ? choose('robot', given, robots) : given;
  if (!(robot?.floors && robot.battery && robot.wheelBase > 0 && robot.turnShare > 0))
    throw new InputError('A robot needs a name, a wheelBase, a speed, a turnShare, a battery and floors.');
  const { floor = Object.keys(robot.floors)[0] } = asked;
  const wanted = asked.speed ?? robot.speed;
  const speed = positive('The speed', inUnit(wanted, 'm/s', 'The speed'), wanted);
  const driving = { robot, floor, speed, tick };
  const tariffs = measureTariffs(cellSize, driving);
  const [straight, quarterTurn, aboutTurn] = [0, 1, 2].map((kind) => ({
    seconds: tariffs.seconds.moves[kind],
    mAh: tariffs.mAh.moves[kind],
  }));
  const { capacity } = robot.battery;
  const basis = {
    confidence,
    robot: robot.name,
    floor,
    speed,
    cellSize,
    ...(typeof capacity === 'string' && { capacity: inUnit(capacity, 'mAh', "The battery's capacity") }),
    moves: { straight, quarterTurn, aboutTurn },
  };
  return { basis, driving, tariffs, charge };
}
