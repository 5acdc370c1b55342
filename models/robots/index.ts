import type { Training } from '../training/index.ts';
import { create2 } from './create2.ts';
import { rover } from './rover.ts';

export type { Robot } from '../../blocks/index.ts';
export { defineRobot, type RobotSpec, type Wiring } from './define-robot.ts';

/** The robots of the two papers. */
export const robots = { create2, rover };

/** Rebuilds the rover's data set from the paper's figures, trains its seven networks, and writes all to `folder`. */
export const reconstructRover = async (
  folder: string,
  onProgress?: (done: number, total: number) => void,
): Promise<Record<string, Training>> => (await import('./reconstruction.ts')).reconstruct(folder, onProgress);
