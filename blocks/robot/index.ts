export { drive, kinematics } from './drive.ts';
export { type ExplorerOptions, gridExplorer } from './explorer.ts';
export type { Cell, GridMap } from './grid-map.ts';
export type { Drivetrain, Robot } from './robot.ts';
export type { Policy, Situation } from './walks.ts';
