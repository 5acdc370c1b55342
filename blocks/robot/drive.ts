import { defineBlock, type Input, op, subsystem, type Value } from '../../engine/index.ts';
import type { GridMap } from './grid-map.ts';
import { drivetrainOn, type Robot } from './robot.ts';

const { add, sub, mul } = op;

const wheelCommand = defineBlock('Command', {
  output: (input) =>
    op.withUnit(op.expectUnit(op.expectWidth(input, 2, 'the wheel speeds'), 'm/s', 'the wheel speeds'), 'm/s'),
});

/**
 * Integrates wheel speeds, [left, right] in m/s, into `odometry` and a pose. `x` and `y` are metres from the centre of
 * the upper-left cell, and `heading` is in radians from +x towards +y: clockwise, as the map is drawn.
 */
export const kinematics = ({ wheelBase, map }: { wheelBase: number; map?: GridMap }) =>
  defineBlock('Kinematics', {
    state: {
      odometry: [0, 0],
      x: map ? map.start[0] * map.cellSize : 0,
      y: map ? map.start[1] * map.cellSize : 0,
      heading: 0,
    },
    output(_wheels, { odometry, x, y, heading }) {
      const offset = map?.target && op.abs(sub([x, y], mul(map.target, map.cellSize)));
      return {
        odometry: op.withUnit(odometry, 'm'),
        x: op.withUnit(x, 'm'),
        y: op.withUnit(y, 'm'),
        heading: op.withUnit(heading, 'rad'),
        onTarget: offset ? op.and(...op.lt(offset, map.cellSize / 2).elements()) : 0,
      };
    },
    update(wheels, { odometry, x, y, heading }, { dt }) {
      const rolled = mul(op.expectWidth(wheels, 2), dt);
      const [left, right] = rolled.elements();
      const [distance, halfSwing] = [mul(add(left, right), 0.5), mul(sub(left, right), 0.5 / wheelBase)];
      const midway = add(heading, halfSwing);
      return {
        odometry: add(odometry, rolled),
        x: add(x, mul(distance, op.cos(midway))),
        y: add(y, mul(distance, op.sin(midway))),
        heading: add(midway, halfSwing),
      };
    },
  });

const STALL_SECONDS = 10;

/** A mission in the dead zone would otherwise stand still until its battery is flat. A ramp through it is fine. */
const stallWatch = ({ name }: Robot) =>
  defineBlock('Stall Watch', {
    state: { seconds: 0 },
    output({ wheels, stalled }: { wheels: Value; stalled: Value }, { seconds }) {
      const message = `the ${name} has not moved for ${STALL_SECONDS} s: {} m/s lies in its dead zone on this floor. Command a higher speed.`;
      const isStuck = op.and(stalled, op.ge(seconds, STALL_SECONDS));
      return op.select(isStuck, op.demand(stalled, op.not(isStuck), message), wheels);
    },
    update: ({ stalled }, { seconds }, { dt }) => ({ seconds: op.select(stalled, add(seconds, dt), 0) }),
  });

/**
 * A differential-drive robot on a floor. It takes commanded wheel speeds, [left, right] in m/s, and gives the
 * `current` drawn, the `wheels`' real speeds, `odometry`, the pose `x`, `y` and `heading`, and `onTarget`.
 * On a map, a robot that is held in its dead zone fails the run.
 */
export const drive =
  ({ robot, floor, map }: { robot: Robot; floor?: string; map?: GridMap }) =>
  (command: Input) =>
    subsystem('Drive', () => {
      const { stalled, ...response } = drivetrainOn(robot, floor)(wheelCommand(command));
      const wheels = stalled && map ? stallWatch(robot)({ wheels: response.wheels, stalled }) : response.wheels;
      return { ...response, ...wheels.pipe(kinematics({ wheelBase: robot.wheelBase, map })) };
    });
