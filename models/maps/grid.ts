import { type Cell, checkMission, type GridMap } from '../../blocks/robot/grid-map.ts';
import { checkSettings, InputError, wholeNumber } from '../../engine/errors.ts';
import { inUnit, type Quantity } from '../../engine/index.ts';

export const LONGEST_SIDE = 4096;

export interface Placement {
  /** Default `[0, 0]`, the upper-left cell. */
  start?: Cell;
  target?: Cell;
  /** Default 0.4 m, as in the exploration paper. */
  cellSize?: Quantity;
}

export const PLACEMENT = 'start target cellSize';

export function cellSizeOf({ cellSize = 0.4 }: Placement): number {
  const metres = inUnit(cellSize, 'm', 'The cell size');
  if (!(metres > 0 && metres < Infinity))
    throw new InputError(`The cell size must be a positive length, not ${cellSize}.`);
  return metres;
}

/** A map from rows of `.` and `#`. Its start and target are not checked. */
export function mapOf(rows: readonly string[], { start = [0, 0], target, cellSize }: Placement): GridMap {
  wholeNumber("The map's height", rows.length, 1, LONGEST_SIDE);
  wholeNumber("The map's width", rows[0].length, 1, LONGEST_SIDE);
  return { rows, cellSize: cellSizeOf({ cellSize }), start, target };
}

/** An open grid with obstacles. `size` is a side, or `[width, height]`. */
export function grid(options: Placement & { size: number | Cell; obstacles?: readonly Cell[] }): GridMap {
  const { size, obstacles = [], ...placement } = checkSettings('grid', options, `size obstacles ${PLACEMENT}`);
  if (!(Array.isArray(obstacles) && obstacles.every(Array.isArray)))
    throw new InputError(
      "A grid's obstacles are a list of cells, as in [[2, 2], [0, 3]]. If only their number is known, use predictBudget().",
    );
  const [width, height] = (Array.isArray(size) ? size : [size, size]).map((side) =>
    wholeNumber("The grid's size", side, 1, LONGEST_SIDE),
  );
  const cells = Array.from({ length: height }, () => Array<string>(width).fill('.'));
  for (const [x, y] of obstacles) {
    if (!cells[y]?.[x])
      throw new InputError(`The obstacle ${x},${y} is outside the ${width}×${height} grid. Cells count from 0.`);
    cells[y][x] = '#';
  }
  return checkMission(
    mapOf(
      cells.map((row) => row.join('')),
      placement,
    ),
  );
}
