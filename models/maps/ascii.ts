import { type Cell, checkMission, type GridMap } from '../../blocks/robot/grid-map.ts';
import { checkSettings, encodingHint, InputError } from '../../engine/errors.ts';
import { LONGEST_SIDE, mapOf, PLACEMENT, type Placement } from './grid.ts';

/** A line of a drawing, with its number in the text for messages. */
export interface Line {
  readonly text: string;
  readonly number: number;
}

/** The lines that are not blank, with no white space in them. */
export function linesOf(drawing: string, origin: string): Line[] {
  // Room for a header, and for blank lines between rows.
  const most = 4 * LONGEST_SIDE;
  const all = drawing.split(/\r\n|\r|\n/, most).map((line) => line.replace(/\s+/g, ''));
  if (all.length === most || all.some(({ length }) => length > LONGEST_SIDE))
    throw new InputError(`${origin} is too large. The limit for a map's side is ${LONGEST_SIDE} cells.`);
  return all.flatMap((text, index) => (text ? { text: text.toUpperCase(), number: index + 1 } : []));
}

/** Turns lines of symbols into rows of `.` and `#`. */
export function rowsOf(
  lines: readonly Line[],
  width: number,
  { free, blocked }: { free: string; blocked: string },
  origin: string,
): string[] {
  return lines.map(({ text, number }) => {
    const stray = new RegExp(`[^${free}${blocked}]`, 'u').exec(text)?.[0];
    if (stray)
      throw new InputError(
        `${origin}, line ${number}: "${stray}" is no cell. Free cells are ${[...free].join(' ')}, and blocked ones ${[...blocked].join(' ')}.${encodingHint(stray)}`,
      );
    if (text.length !== width)
      throw new InputError(
        `${origin}, line ${number}: this row has ${text.length} cells, and the map is ${width} wide. A space is no cell: a free one is ".".`,
      );
    return text.replace(new RegExp(`[${blocked}]`, 'g'), '#').replace(/[^#]/g, '.');
  });
}

export function parseAscii(lines: readonly Line[], placement: Placement, origin: string): GridMap {
  if (lines.length === 0) throw new InputError(`${origin} is empty.`);
  const rows = rowsOf(lines, lines[0].text.length, { free: '.ST', blocked: '#@X' }, origin);
  const marked = (symbol: string): Cell | undefined => {
    const cells = lines.flatMap(({ text }, y) =>
      [...text.matchAll(new RegExp(symbol, 'g'))].map(({ index }): Cell => [index, y]),
    );
    if (cells.length > 1) throw new InputError(`${origin} has ${cells.length} cells marked ${symbol}. Keep one.`);
    return cells[0];
  };
  return mapOf(rows, { ...placement, start: placement.start ?? marked('S'), target: placement.target ?? marked('T') });
}

/**
 * A map from a drawing: `.` is free, `#`, `@` and `X` are blocked, `S` is the start and `T` the target. White space is ignored.
 *
 * @example
 * asciiMap(`
 *   S . #
 *   . . T`)
 */
export const asciiMap = (drawing: string, placement: Placement = {}): GridMap =>
  checkMission(parseAscii(linesOf(drawing, 'The map'), checkSettings('map', placement, PLACEMENT), 'The map'));
