import { basename } from 'node:path';
import { checkMission, type GridMap } from '../../blocks/robot/grid-map.ts';
import { checkSettings, InputError } from '../../engine/errors.ts';
import { readText } from '../../engine/files.ts';
import { besideCaller } from '../../engine/places.ts';
import { linesOf, parseAscii } from './ascii.ts';
import { PLACEMENT, type Placement } from './grid.ts';
import { parseMovingAi } from './moving-ai.ts';
import { parseRos } from './ros.ts';

const LIMIT_MEGABYTES = 40;
/** A ROS map's description has seven lines, and YAML is slow to parse. */
const YAML_LIMIT_MEGABYTES = 1;

/** Reads a map file of any supported kind, and leaves its start and target unchecked. */
export function readMap(file: string, placement: Placement): GridMap {
  if (/\.(pgm|png)$/i.test(file))
    throw new InputError(`${basename(file)} is an image, which has no scale. Give the ROS map's YAML file instead.`);
  if (/\.ya?ml$/i.test(file)) return parseRos(readText(file, YAML_LIMIT_MEGABYTES), file, placement);
  const lines = linesOf(readText(file, LIMIT_MEGABYTES), basename(file));
  const hasHeader = lines.slice(0, 8).some(({ text }) => /^(TYPE|HEIGHT|WIDTH)/.test(text));
  return (hasHeader ? parseMovingAi : parseAscii)(lines, placement, basename(file));
}

/** Reads a ROS map's `.yaml` file, a MovingAI `.map` file or an ASCII drawing. A relative path starts from the file that calls this. */
export const loadMap = (path: string, placement: Placement = {}): GridMap =>
  checkMission(readMap(besideCaller(path), checkSettings('map', placement, PLACEMENT)));
