export type { Cell, GridMap } from '../../blocks/index.ts';
export { asciiMap } from './ascii.ts';
export { grid, type Placement } from './grid.ts';
export { loadMap } from './load.ts';
