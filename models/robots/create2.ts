import { constant, type Drivetrain, type Robot, saturation } from '../../blocks/index.ts';

// From "Predicting the Energy Consumption of a Robot in an Exploration Task" (Electronics, 2021), equations 1 and 2.
const MAH_PER_SECOND = 0.112086;
/** Measured on a square route, with a quarter turn at every step. */
export const CREATE2_MAH_PER_STEP = 0.669792;
const STEP_METRES = 0.4;
const SPEED = 0.1;

// From iRobot's Open Interface specification.
const WHEEL_BASE = 0.235;
const TOP_SPEED = 0.5;

const quarterTurnSeconds = CREATE2_MAH_PER_STEP / MAH_PER_SECOND - STEP_METRES / SPEED;

/** The paper gives one current for all motion, and no dependence on the floor. */
const drivetrain: Drivetrain = (command) => ({
  wheels: command.pipe(saturation({ min: -TOP_SPEED, max: TOP_SPEED })),
  current: constant(MAH_PER_SECOND * 3.6, { unit: 'A' }),
});

export const create2: Robot = {
  name: 'Create 2',
  wheelBase: WHEEL_BASE,
  speed: SPEED,
  turnShare: (WHEEL_BASE * Math.PI) / 4 / quarterTurnSeconds / SPEED,
  battery: { capacity: '2699 mAh', voltage: 15 },
  floors: { 'hard-floor': drivetrain, carpet: drivetrain },
};
