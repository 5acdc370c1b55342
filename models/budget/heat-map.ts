import type { HeatMap } from './budget.ts';

export type Colour = readonly number[];

/** From pale yellow to dark red, falling steadily in lightness so that it also reads in grey. */
export const RAMP: readonly Colour[] = [
  [255, 247, 200],
  [253, 200, 100],
  [240, 125, 55],
  [200, 45, 45],
  [110, 10, 50],
];
export const BLOCKED: Colour = [70, 74, 82];
export const UNREACHABLE: Colour = [150, 190, 225];
/** Wider maps have no room for a figure in each cell. */
export const MOST_LABELLED = 16;

export function colourAt(heat: number): Colour {
  const lower = Math.min(RAMP.length - 2, Math.floor(heat * (RAMP.length - 1)));
  const share = heat * (RAMP.length - 1) - lower;
  return RAMP[lower].map((channel, index) => Math.round(channel + (RAMP[lower + 1][index] - channel) * share));
}

export interface Tile {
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
export function tilesOf({ rows, start, worst, mAh }: HeatMap): { tiles: Tile[][]; least: number; most: number } {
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

export const figureOf = ({ mAh, mark }: Tile): string => (mAh && mark !== 'S' ? String(Math.ceil(mAh)) : (mark ?? '0'));
