import { count, shortNumber } from '../../engine/format.ts';
import type { HeatMap } from './budget.ts';

type Colour = readonly number[];

/** From pale yellow to dark red, falling steadily in lightness so that it also reads in grey. */
const RAMP: readonly Colour[] = [
  [255, 247, 200],
  [253, 200, 100],
  [240, 125, 55],
  [200, 45, 45],
  [110, 10, 50],
];
const BLOCKED: Colour = [70, 74, 82];
const UNREACHABLE: Colour = [150, 190, 225];
const SHADES = '·░▒▓█';
/** Wider maps have no room for a figure in each cell. */
const MOST_LABELLED = 16;

function colourAt(heat: number): Colour {
  const lower = Math.min(RAMP.length - 2, Math.floor(heat * (RAMP.length - 1)));
  const share = heat * (RAMP.length - 1) - lower;
  return RAMP[lower].map((channel, index) => Math.round(channel + (RAMP[lower + 1][index] - channel) * share));
}

interface Tile {
  readonly x: number;
  readonly y: number;
  readonly mAh: number | null;
  /** From 0 for the cheapest cell to 1 for the dearest. */
  readonly heat: number;
  readonly mark?: '#' | '?' | 'S' | 'W';
  readonly fill: Colour;
  readonly ink: Colour;
}

/** The rows and columns that hold a free cell, and one more on each side: a ROS map is mostly unknown ground. */
function tilesOf({ rows, start, worst, mAh }: HeatMap): { tiles: Tile[][]; least: number; most: number } {
  const values = mAh.flatMap((row) => row.filter((value): value is number => Boolean(value)));
  const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const used = rows.flatMap((row, y) =>
    row.includes('.') ? { y, from: row.indexOf('.'), to: row.lastIndexOf('.') } : [],
  );
  const [left, right] = [
    Math.max(0, Math.min(...used.map(({ from }) => from)) - 1),
    Math.max(...used.map(({ to }) => to)) + 1,
  ];
  const [top, bottom] = [Math.max(0, used[0].y - 1), used[used.length - 1].y + 1];
  const tileAt = (x: number, y: number): Tile => {
    const value = mAh[y][x];
    const heat = value ? (value - least) / (most - least || 1) : 0;
    const ink = heat > 0.6 || rows[y][x] === '#' ? [255, 255, 255] : [0, 0, 0];
    const tile = { x, y, mAh: value, heat, ink };
    if (rows[y][x] === '#') return { ...tile, mark: '#', fill: BLOCKED };
    if (value === null) return { ...tile, mark: '?', fill: UNREACHABLE };
    if (x === start[0] && y === start[1]) return { ...tile, mark: 'S', fill: [255, 255, 255] };
    return { ...tile, mark: x === worst[0] && y === worst[1] ? 'W' : undefined, fill: colourAt(heat) };
  };
  const tiles = rows
    .slice(top, bottom + 1)
    .map((row, y) => Array.from(row.slice(left, right + 1), (_, x) => tileAt(left + x, top + y)));
  return { tiles, least, most };
}

const figureOf = ({ mAh, mark }: Tile): string => (mAh && mark !== 'S' ? String(Math.ceil(mAh)) : (mark ?? '0'));

/** A heat map as lines for a terminal: figures where they fit in `columns`, and otherwise shades. */
export function heatMapText(heatMap: HeatMap, { columns = 100, colour = false } = {}): string[] {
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

const css = (colour: Colour): string => `rgb(${colour})`;
const MEANINGS = { '#': 'blocked', '?': 'cannot be reached', S: 'the start' };

/** A heat map as an SVG picture. Its captions take the colour of the page's text. */
export function heatMapSvg(heatMap: HeatMap): string {
  const { tiles, least, most } = tilesOf(heatMap);
  const [{ x: firstX, y: firstY }, wide, high] = [tiles[0][0], tiles[0].length, tiles.length];
  const hasFigures = Math.max(wide, high) <= MOST_LABELLED;
  const side = hasFigures ? 52 : Math.max(6, Math.floor(900 / Math.max(wide, high)));
  const [margin, every] = [36, hasFigures ? 1 : 5 * Math.ceil(8 / side)];
  const [width, keyTop] = [Math.max(480, wide * side + 2 * margin), high * side + margin + 14];
  const text = (x: number, y: number, words: string | number, more = ''): string =>
    `<text x="${x}" y="${y}" dy="0.35em"${more}>${words}</text>`;
  const box = (x: number, y: number, across: number, down: number, fill: Colour, title = ''): string =>
    `<rect x="${x}" y="${y}" width="${across}" height="${down}" fill="${css(fill)}">${title && `<title>${title}</title>`}</rect>`;
  const [leftOf, topOf] = [(x: number) => margin + (x - firstX) * side, (y: number) => margin + (y - firstY) * side];
  const cells = tiles.flat().flatMap((tile) => {
    const { x, y, mark, mAh, fill, ink } = tile;
    if (mark === '#') return [];
    const meaning =
      mark && mark !== 'W'
        ? MEANINGS[mark]
        : `${count(Math.ceil(mAh ?? 0))} mAh, ${count(heatMap.steps[y][x] ?? 0, 'step')}`;
    const label = hasFigures ? figureOf(tile) : mark;
    const style = ` fill="${css(ink)}" font-size="${Math.min(12, side)}" pointer-events="none"${mark ? ' font-weight="bold"' : ''}`;
    return [
      box(leftOf(x), topOf(y), side, side, fill, `${x},${y}: ${meaning}`),
      label ? text(leftOf(x) + side / 2, topOf(y) + side / 2, label, style) : '',
    ].join('');
  });
  const [atStart, atEnd] = [' text-anchor="start"', ' text-anchor="end"'];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${keyTop + 66}" width="${width}" role="img" font-family="system-ui, sans-serif" font-size="12" text-anchor="middle" fill="currentColor" shape-rendering="crispEdges">`,
    '<title>The charge that is enough for a target on each cell, in mAh</title>',
    box(margin, margin, wide * side, high * side, BLOCKED),
    ...cells,
    ...tiles[0].flatMap(({ x }) => (x % every === 0 ? text(leftOf(x) + side / 2, margin - 12, x) : [])),
    ...tiles.flatMap(([{ y }]) => (y % every === 0 ? text(margin - 6, topOf(y) + side / 2, y, atEnd) : [])),
    ...Array.from({ length: 50 }, (_, index) => box(margin + index * 6, keyTop, 6, 12, colourAt(index / 49))),
    text(margin, keyTop + 24, `${count(Math.ceil(least))} mAh`, atStart),
    text(margin + 300, keyTop + 24, `${count(Math.ceil(most))} mAh at ${heatMap.worst}`, atEnd),
    box(margin, keyTop + 42, 12, 12, BLOCKED) + text(margin + 18, keyTop + 48, MEANINGS['#'], atStart),
    box(margin + 90, keyTop + 42, 12, 12, UNREACHABLE) + text(margin + 108, keyTop + 48, MEANINGS['?'], atStart),
    text(margin + 250, keyTop + 48, `S start; ${shortNumber(100 * heatMap.confidence)}% confidence`, atStart),
    '</svg>\n',
  ].join('\n');
}
