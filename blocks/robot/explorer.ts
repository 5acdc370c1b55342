import {
  type BlockContext,
  blockError,
  defineBlock,
  type Input,
  type Operand,
  op,
  type Quantity,
  type Signal,
  type Value,
} from '../../engine/index.ts';
import { checkMission, type GridMap, indexOf, reachableCells, strides } from './grid-map.ts';
import { policyOf } from './policies.ts';
import type { Robot } from './robot.ts';
import { hosted } from './walker.ts';
import type { Policy } from './walks.ts';

const { add, sub, mul, select, when } = op;

export interface ExplorerOptions {
  robot: Robot;
  map: GridMap;
  /** A policy's name, or your own. Default `random-walk`. */
  policy?: string | Policy;
  /** The commanded speed. Default: the robot's. */
  speed?: Quantity | Signal;
  /** How far each wheel has rolled, [left, right] in metres, from any zero. */
  odometry: Input;
  /** Not 0 while the robot stands on the target. It is read at each cell's centre. */
  onTarget: Input;
}

type Senses = { odometry: Value; onTarget: Value };

/**
 * Searches a grid cell by cell: it turns on the spot, drives to the next centre, and looks for the target. It steers
 * by odometry alone, so it drives a real robot as it does a simulated one. Gives `wheels` ([left, right] in m/s),
 * `found`, the `cell` it is bound for, and the `steps` and quarter `turns` begun so far.
 */
export function gridExplorer({
  robot,
  map,
  policy = 'random-walk',
  speed = robot?.speed,
  odometry,
  onTarget,
}: ExplorerOptions) {
  if (!robot || !map) throw blockError('has a gridExplorer, which needs a robot and a map. Add both to the scenario.');
  if (checkMission(map).target === undefined && reachableCells(map).length === 1)
    throw blockError(`has its robot walled in at ${map.start}. Choose another start.`);
  const guest = hosted(policyOf(policy), map);

  const sensed = ({ odometry }: Senses) => {
    const [left, right] = op.expectUnit(op.expectWidth(odometry, 2, 'odometry'), 'm', 'odometry').elements();
    return { distance: mul(add(left, right), 0.5), heading: mul(sub(left, right), 1 / robot.wheelBase) };
  };
  const initialState = {
    distance: 0,
    heading: 0,
    /** The heading of the present leg, and the robot's place before the leg's end and to the right of it. */
    axis: 0,
    remaining: 0,
    aside: 0,
    /** 1 while turning right, −1 while turning left, else 0. */
    turning: 0,
    cell: indexOf(map, map.start),
    facing: 0,
    steps: 0,
    turns: 0,
    found: 0,
  };
  type State = Record<keyof typeof initialState, Value>;

  /** Dead reckoning in the frame of the present leg. */
  function reckon(senses: Senses, state: State) {
    const { distance, heading } = sensed(senses);
    const [moved, swung] = [sub(distance, state.distance), sub(heading, state.heading)];
    const error = sub(heading, state.axis);
    const angle = sub(error, mul(swung, 0.5));
    const square = mul(angle, angle);
    // The robot nearly always drives close to its axis, where short series do for the cosine and sine.
    const series = [add(1, mul(square, sub(mul(square, 1 / 24), 0.5))), mul(angle, sub(1, mul(square, 1 / 6)))];
    const rollsAskew = op.and(op.gt(square, 0.04), op.gt(op.abs(moved), 1e-9));
    const [along, across] = mul(moved, when(rollsAskew, [op.cos(angle), op.sin(angle)], series)).elements();
    const [remaining, aside] = [sub(state.remaining, along), add(state.aside, across)];
    // Each move ends on the tick that comes closest. A decision takes effect one tick after it is made.
    const turning = select(op.lt(mul(state.turning, add(error, mul(swung, 0.5))), 0), state.turning, 0);
    const arrived = op.or(op.not(state.steps), op.le(remaining, mul(moved, 1.5)));
    return {
      distance,
      heading,
      error,
      remaining,
      aside,
      turning,
      arrived,
      found: op.or(state.found, op.and(arrived, senses.onTarget)),
    };
  }

  function steer(
    { error, aside, turning, found }: ReturnType<typeof reckon>,
    steps: Value,
    { dt }: BlockContext,
  ): Value {
    const pace = op.quantity(speed, 'm/s', 'speed');
    const cruise = op.demand(
      pace,
      op.gt(pace, 0),
      'the speed is {} m/s, so the robot would never arrive. Set it above 0.',
    );
    // A heading error dies away over this distance, and a sideways one over four times it.
    const settling = op.max(mul(cruise, 4 * dt), map.cellSize / 8);
    const drift = op.clamp(
      mul(add(error, mul(aside, op.div(0.25, settling))), op.div(robot.wheelBase / 2, settling)),
      -0.2,
      0.2,
    );
    const moving = select(op.and(steps, op.not(found)), cruise, 0);
    const forward = select(turning, 0, moving);
    const spin = mul(moving, select(turning, mul(turning, robot.turnShare), op.neg(drift)));
    return op.withUnit([add(forward, spin), sub(forward, spin)], 'm/s');
  }

  return defineBlock('Grid Explorer', {
    state: { ...initialState, ...guest.state },
    output(senses: Senses, state, context) {
      const now = reckon(senses, state);
      return {
        wheels: steer(now, state.steps, context),
        found: now.found,
        cell: state.cell,
        steps: state.steps,
        turns: state.turns,
      };
    },
    update(senses, state, { random }) {
      const { distance, heading, remaining, aside, turning, arrived, found } = reckon(senses, state);
      const { cell, facing, steps, turns, axis } = state;
      const goesOn = op.and(arrived, op.not(found));
      const { direction, next } = guest.decide({ cell, facing, steps, random: random(steps) }, state, goesOn);
      const change = add(sub(direction, facing), 4);
      const quarters = op.table([0, 1, 2, -1, 0, 1, 2, -1], change);
      const [cosine, sine] = [sub(1, op.abs(quarters)), mul(quarters, sub(2, op.abs(quarters)))];
      // The first leg starts from wherever the odometry stands.
      const [before, beside] = select(steps, [remaining, aside], 0).elements();
      const decided = (value: Operand, otherwise: Operand): Value => when(goesOn, value, otherwise);
      return {
        distance,
        heading,
        found,
        axis: decided(add(select(steps, axis, heading), mul(quarters, Math.PI / 2)), axis),
        remaining: decided(add(map.cellSize, sub(mul(before, cosine), mul(beside, sine))), remaining),
        aside: decided(add(mul(beside, cosine), mul(before, sine)), aside),
        turning: decided(op.min(quarters, 1), turning),
        cell: decided(add(cell, op.table(strides(map), direction)), cell),
        facing: decided(direction, facing),
        steps: decided(add(steps, 1), steps),
        turns: decided(add(turns, op.abs(quarters)), turns),
        ...next,
      };
    },
  })({ odometry, onTarget });
}
