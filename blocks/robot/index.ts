export { depthFirst } from './depth-first.ts';
export { drive, kinematics } from './drive.ts';
export { type ExplorerOptions, gridExplorer } from './explorer.ts';
export type { Cell, GridMap } from './grid-map.ts';
export { type QLearningOptions, qLearning } from './q-learning.ts';
export type { Drivetrain, Robot } from './robot.ts';
export { isExit, type Policy, type Situation, turned } from './walks.ts';
