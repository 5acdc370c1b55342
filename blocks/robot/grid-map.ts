import { InputError } from '../../engine/index.ts';

/** Column and row, from 0 at the upper left. */
export type Cell = readonly [x: number, y: number];

export interface GridMap {
  /** One string a row: `.` is free and `#` is blocked. */
  readonly rows: readonly string[];
  /** The side of a cell in metres. */
  readonly cellSize: number;
  readonly start: Cell;
  readonly target: Cell | undefined;
}

/** Directions 0 to 3, each a right turn from the one before as the map is drawn. A robot starts facing 0. */
export const DIRECTIONS: readonly Cell[] = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

const isFree = ({ rows }: GridMap, [x, y]: Cell): boolean => rows[y]?.[x] === '.';

/** Cells are numbered row by row. */
export const indexOf = ({ rows }: GridMap, [x, y]: Cell): number => y * rows[0].length + x;
export const cellAt = ({ rows }: GridMap, index: number): Cell => [
  index % rows[0].length,
  Math.floor(index / rows[0].length),
];

/** What each direction adds to a cell's number. */
export const strides = (map: GridMap): number[] => DIRECTIONS.map((direction) => indexOf(map, direction));

/** For each cell, bit d is set when it and its neighbour in direction d are free. */
export function exitsOf(map: GridMap): Uint8Array {
  const [width, { rows }] = [map.rows[0].length, map];
  const exits = new Uint8Array(width * rows.length);
  for (let y = 0; y < rows.length; y++) {
    for (let x = 0; x < width; x++) {
      if (rows[y][x] !== '.') continue;
      for (let direction = 0; direction < 4; direction++) {
        if (rows[y + DIRECTIONS[direction][1]]?.[x + DIRECTIONS[direction][0]] === '.')
          exits[y * width + x] |= 1 << direction;
      }
    }
  }
  return exits;
}

/** Gives the cells that are joined to a cell, nearest first. Each region is given only once. */
function regionFinder(map: GridMap): (first: number) => number[] {
  const [exits, steps] = [exitsOf(map), strides(map)];
  const seen = new Uint8Array(exits.length);
  return (first) => {
    const found = seen[first] ? [] : [first];
    seen[first] = 1;
    for (const cell of found) {
      for (let direction = 0; direction < 4; direction++) {
        const next = cell + steps[direction];
        if (!((exits[cell] >> direction) & 1) || seen[next]) continue;
        seen[next] = 1;
        found.push(next);
      }
    }
    return found;
  };
}

const freeCells = ({ rows }: GridMap): number[] => Array.from(rows.join('').matchAll(/\./g), ({ index }) => index);

/** The numbers of the cells that can be reached from the start, nearest first. */
export const reachableCells = (map: GridMap): number[] => regionFinder(map)(indexOf(map, map.start));

export function largestRegion(map: GridMap): number[] {
  const regionAround = regionFinder(map);
  return freeCells(map).reduce<number[]>((largest, cell) => {
    const region = regionAround(cell);
    return region.length > largest.length ? region : largest;
  }, []);
}

export function nearestOf(map: GridMap, candidates: readonly number[], [x, y]: Cell): Cell {
  const distance = (index: number): number => Math.hypot(cellAt(map, index)[0] - x, cellAt(map, index)[1] - y);
  return cellAt(
    map,
    candidates.reduce((best, index) => (distance(index) < distance(best) ? index : best)),
  );
}

function trouble(map: GridMap, what: string, cell: Cell): string | undefined {
  if (!Array.isArray(cell) || cell.length !== 2 || !cell.every(Number.isInteger)) {
    throw new InputError(`The ${what} must be two whole numbers, a column and a row, not ${JSON.stringify(cell)}.`);
  }
  if (isFree(map, cell)) return undefined;
  return map.rows[cell[1]]?.[cell[0]] ? 'is blocked' : `is outside the ${map.rows[0].length}×${map.rows.length} map`;
}

/** Refuses a blocked start and a target that cannot be reached, naming the nearest cell that would do. */
export function checkMission(map: GridMap): GridMap {
  const { start, target } = map;
  const badStart = trouble(map, 'start', start);
  if (badStart) {
    const free = freeCells(map);
    const hint =
      free.length > 0 ? `The nearest free cell is ${nearestOf(map, free, start)}.` : 'The map has no free cell.';
    throw new InputError(`The start ${start} ${badStart}. ${hint}`);
  }
  if (target === undefined) return map;
  const reachable = reachableCells(map);
  const badTarget =
    trouble(map, 'target', target) ??
    (reachable.includes(indexOf(map, target)) ? undefined : `cannot be reached from the start ${start}`);
  if (badTarget)
    throw new InputError(
      `The target ${target} ${badTarget}. The nearest free cell within reach is ${nearestOf(map, reachable, target)}.`,
    );
  return map;
}
