import { choose } from '../../engine/errors.ts';
import type { Signal } from '../../engine/index.ts';
import type { BatterySpec } from '../battery.ts';

/** How a robot answers a command on one floor, as blocks. The command is [left, right] in m/s. */
export type Drivetrain = (command: Signal, robot: Robot) => Response;

export interface Response {
  /** The speeds that the wheels really reach, [left, right] in m/s. */
  wheels: Signal;
  /** In A. */
  current: Signal;
  /** For a robot with a dead zone: the commanded speed while that is too low to move it, and otherwise 0. */
  stalled?: Signal;
}

/** A differential-drive robot. Lengths are in metres and speeds in m/s. */
export interface Robot {
  readonly name: string;
  readonly wheelBase: number;
  /** The speed commanded when a scenario gives none. */
  readonly speed: number;
  /** The wheel speed in a turn on the spot, as a share of the driving speed. */
  readonly turnShare: number;
  readonly battery: BatterySpec;
  /** The first is the default. */
  readonly floors: Readonly<Record<string, Drivetrain>>;
}

export function drivetrainOn(robot: Robot, floor = Object.keys(robot.floors)[0]): (command: Signal) => Response {
  const drivetrain = choose(`floor for the ${robot.name}`, floor, robot.floors);
  return (command) => drivetrain(command, robot);
}
