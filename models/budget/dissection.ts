import { DIRECTIONS, exitsOf, type GridMap, strides } from '../../blocks/robot/grid-map.ts';

/** A robot on a cell, having arrived in a direction, as one number. */
export const stanceOf = (cell: number, arrival: number): number => cell * 4 + arrival;

/**
 * Every stance on these cells, in nested-dissection order: two halves of the map, then the moves between them.
 * Eliminating in this order keeps the factors of the chain sparse.
 */
export function dissect(map: GridMap, cells: readonly number[]): number[] {
  const [exits, steps, width] = [exitsOf(map), strides(map), map.rows[0].length];
  const stances: number[] = [];
  const partOf = new Int32Array(exits.length);
  const coordinates = [(cell: number) => cell % width, (cell: number) => Math.floor(cell / width)];
  let parts = 0;

  function split(part: readonly number[]): void {
    if (part.length < 2) return;
    const id = ++parts;
    for (const cell of part) partOf[cell] = id;
    const isJoined = (cell: number, axis: number): boolean =>
      ((exits[cell] >> axis) & 1) === 1 && partOf[cell + steps[axis]] === id;
    let best = { score: Infinity, axis: 0, line: 0 };
    for (const [axis, along] of coordinates.entries()) {
      const first = part.reduce((least, cell) => Math.min(least, along(cell)), Infinity);
      const lines = part.reduce((most, cell) => Math.max(most, along(cell)), 0) - first + 1;
      const [sizes, crossings] = [Array<number>(lines).fill(0), Array<number>(lines).fill(0)];
      for (const cell of part) {
        sizes[along(cell) - first]++;
        if (isJoined(cell, axis)) crossings[along(cell) - first]++;
      }
      for (let line = 0, before = sizes[0]; line < lines - 1; before += sizes[++line]) {
        const score = (crossings[line] + 0.5) / (before * (part.length - before));
        if (score < best.score) best = { score, axis, line: first + line };
      }
    }
    const { axis, line } = best;
    const along = coordinates[axis];
    const border = part.filter((cell) => along(cell) === line && isJoined(cell, axis));
    split(part.filter((cell) => along(cell) <= line));
    split(part.filter((cell) => along(cell) > line));
    for (const cell of border)
      stances.push(stanceOf(cell + steps[axis], axis), stanceOf(cell, axis + DIRECTIONS.length / 2));
  }

  split(cells);
  return stances;
}
