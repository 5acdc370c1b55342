import { checkSettings } from '../../engine/errors.ts';
import { count } from '../../engine/format.ts';
import type { HeatMap } from './budget.ts';
import { BLOCKED, type Colour, figureOf, MOST_LABELLED, RAMP, type Tile, tilesOf } from './heat-map.ts';

const SHADES = '·░▒▓█';

/** A heat map as lines for a terminal: figures where they fit in `columns`, and otherwise shades. */
export function heatMapText(heatMap: HeatMap, options: { columns?: number; colour?: boolean } = {}): string[] {
  const { columns = 100, colour = false } = checkSettings('heat map', options, 'columns colour');
  const { tiles, least, most } = tilesOf(heatMap);
  const [wide, margin] = [tiles[0].length, String(tiles[tiles.length - 1][0].y).length];
  const figureWidth = Math.max(String(Math.ceil(most)).length, String(tiles[0][wide - 1].x).length) + 2;
  const hasFigures = wide <= MOST_LABELLED && margin + 3 + wide * figureWidth <= columns;
  const width = hasFigures ? figureWidth : Number(margin + 3 + wide * 2 <= columns) + 1;
  const shade = (heat: number): string => (colour ? ' ' : SHADES[Math.min(4, Math.floor(heat * SHADES.length))]);
  const paint = (text: string, fill: Colour, ink: Colour = fill): string =>
    colour ? `\x1b[48;2;${fill.join(';')};38;2;${ink.join(';')}m${text}\x1b[0m` : text;
  const draw = (tile: Tile): string => {
    if (hasFigures) return `${figureOf(tile)} `.padStart(width);
    return (tile.mark === '#' && colour ? ' ' : (tile.mark ?? shade(tile.heat))).repeat(width);
  };
  const ruler = hasFigures
    ? tiles[0].map(({ x }) => `${x} `.padStart(width))
    : tiles[0].flatMap(({ x }, index) => (index % 5 === 0 ? String(x).padEnd(5 * width) : []));
  const scale = RAMP.map((fill, index) => paint(shade(index / 4).repeat(2), fill)).join('');
  const key = hasFigures ? '' : `${count(Math.ceil(least))} ${scale} ${count(Math.ceil(most))} mAh, W worst cell, `;
  return [
    `  ${' '.repeat(margin)} ${ruler.join('')}`.trimEnd(),
    ...tiles.map((row) =>
      `  ${String(row[0].y).padStart(margin)} ${row.map((tile) => paint(draw(tile), tile.fill, tile.ink)).join('')}`.trimEnd(),
    ),
    `  ${key}S start, ${colour && !hasFigures ? paint('  ', BLOCKED) : '#'} blocked, ? cannot be reached`,
  ];
}
