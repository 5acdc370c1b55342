import type { GridMap } from '../../blocks/robot/grid-map.ts';
import { InputError } from '../../engine/errors.ts';
import { type Line, rowsOf } from './ascii.ts';
import { mapOf, type Placement } from './grid.ts';

/** Swamp (S) can be driven on, and water (W) cannot be entered from land. */
const TERRAIN = { free: '.GS', blocked: '@OTW' };

/** Sturtevant's MovingAI format: `type`, `height` and `width` lines, the word `map`, and then the rows. */
export function parseMovingAi(lines: readonly Line[], placement: Placement, origin: string): GridMap {
  const bodyStart = lines.findIndex(({ text }) => text === 'MAP') + 1;
  const [height, width] = ['HEIGHT', 'WIDTH'].map((key) => {
    const size = Number(
      lines
        .slice(0, bodyStart)
        .find(({ text }) => text.startsWith(key))
        ?.text.slice(key.length),
    );
    if (!Number.isInteger(size))
      throw new InputError(`${origin} needs a "${key.toLowerCase()} N" line, and then "map", before its rows.`);
    return size;
  });
  const rows = rowsOf(lines.slice(bodyStart), width, TERRAIN, origin);
  if (rows.length !== height) throw new InputError(`${origin} has ${rows.length} rows, and its header says ${height}.`);
  return mapOf(rows, placement);
}
