import { createRequire } from 'node:module';
import { basename, dirname, resolve } from 'node:path';
import { type Cell, type GridMap, largestRegion, nearestOf } from '../../blocks/robot/grid-map.ts';
import { choose, InputError, messageOf } from '../../engine/errors.ts';
import { parseNumber } from '../../engine/units.ts';
import { cellSizeOf, LONGEST_SIDE, mapOf, type Placement } from './grid.ts';
import { type Picture, readPicture } from './image.ts';

/** How likely a pixel of this shade is to be occupied. In `raw` mode a grey level is that chance in percent. */
const byDarkness = (shade: number, negate: boolean): number => (negate ? shade : 1 - shade);
const MODES = { trinary: byDarkness, scale: byDarkness, raw: (shade: number) => Math.round(shade * 255) / 100 };
const FLAGS: Record<string, boolean> = { 0: false, 1: true, false: false, true: true };
/** Keeps 0.4 / 0.05 from reaching into a ninth pixel. */
const SLACK = 1e-6;

function readDescription(text: string, name: string) {
  const { parse }: typeof import('yaml') = createRequire(import.meta.url)('yaml');
  let keys: Record<string, unknown>;
  try {
    keys = Object(parse(text, { logLevel: 'error' }));
  } catch (error) {
    throw new InputError(`${name} is not valid YAML: ${messageOf(error).split(':\n')[0]}.`);
  }
  const refuse = (key: string, wanted: string): never => {
    const given = keys[key] === undefined ? 'has none' : `has ${JSON.stringify(keys[key])}`;
    throw new InputError(`A ROS map needs "${key}", ${wanted}, and ${name} ${given}.`);
  };
  const number = (key: string, wanted: string, isValid: (value: number) => boolean): number => {
    const value = parseNumber(String(keys[key]));
    return value !== undefined && isValid(value) ? value : refuse(key, wanted);
  };
  const threshold = (key: string): number => number(key, 'a number from 0 to 1', (value) => value >= 0 && value <= 1);
  const { image, origin = [0, 0, 0], negate = 0, mode = 'trinary' } = keys;
  const pose = Array.isArray(origin) ? origin.map((part) => parseNumber(String(part)) ?? Number.NaN) : [];
  return {
    image: typeof image === 'string' && image ? image : refuse('image', 'the name of a PGM or PNG file'),
    resolution: number('resolution', 'the metres in a pixel', (value) => value > 0 && value < Infinity),
    pose: pose.length >= 2 && pose.every(Number.isFinite) ? pose : refuse('origin', 'as [x, y, yaw]'),
    negate: Object.hasOwn(FLAGS, String(negate)) ? FLAGS[String(negate)] : refuse('negate', '0 or 1'),
    occupancyOf: choose(`mode for ${name}`, String(mode).toLowerCase(), MODES),
    occupied: threshold('occupied_thresh'),
    free: threshold('free_thresh'),
  };
}

/** A cell is free only if every pixel that it touches is. Cells that hang over the right or lower edge are left out. */
function coarsen({ width, height }: Picture, pixelsACell: number, isFree: (pixel: number) => boolean): string[] {
  const spansAlong = (pixels: number): [from: number, to: number][] =>
    Array.from({ length: Math.floor(pixels / pixelsACell + SLACK) }, (_, cell) => [
      Math.floor(cell * pixelsACell + SLACK),
      Math.min(pixels, Math.ceil((cell + 1) * pixelsACell - SLACK)),
    ]);
  const isClear = ([left, right]: number[], [top, bottom]: number[]): boolean => {
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) if (!isFree(y * width + x)) return false;
    return true;
  };
  const columns = spansAlong(width);
  return spansAlong(height).map((row) => columns.map((column) => (isClear(column, row) ? '.' : '#')).join(''));
}

/**
 * A `map_server` map: a YAML file that describes an image. The default start is the cell nearest the world's origin,
 * where mapping usually began, in the largest connected area.
 */
export function parseRos(text: string, file: string, placement: Placement): GridMap {
  const name = basename(file);
  const { image, resolution, pose, negate, occupancyOf, occupied, free } = readDescription(text, name);
  const picture = readPicture(resolve(dirname(file), image));
  const cellSize = cellSizeOf(placement);
  const [across, down] = [picture.width, picture.height].map((pixels) => (pixels * resolution) / cellSize + SLACK);
  if (Math.min(across, down) < 1 || Math.max(across, down) > LONGEST_SIDE + 1) {
    throw new InputError(
      `${name} comes to ${Math.floor(across)}×${Math.floor(down)} cells of ${cellSize} m, and a side takes 1 to ${LONGEST_SIDE}. Check its resolution, or change the cell size.`,
    );
  }
  const rows = coarsen(picture, cellSize / resolution, (pixel) => {
    const occupancy = occupancyOf(picture.shadeAt(pixel), negate);
    return occupancy < free && occupancy <= occupied;
  });
  const map = mapOf(rows, placement);
  if (!rows.some((row) => row.includes('.')))
    throw new InputError(`${name} has no free cell of ${cellSize} m. Check its thresholds, or use smaller cells.`);
  if (placement.start) return map;
  // The pose is that of the image's lower-left corner.
  const [x, y, yaw = 0] = pose;
  const [right, up] = [-x * Math.cos(yaw) - y * Math.sin(yaw), x * Math.sin(yaw) - y * Math.cos(yaw)];
  const worldOrigin: Cell = [right / cellSize - 0.5, down - up / cellSize - 0.5];
  return { ...map, start: nearestOf(map, largestRegion(map), worldOrigin) };
}
