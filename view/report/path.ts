import type { GridMap } from '../../blocks/index.ts';
import { columnsOf, type Program } from '../../engine/compile/program.ts';
import { count } from '../../engine/format.ts';
import { compile, type Rows, type RunOptions, type Scenario } from '../../engine/index.ts';
import { base64, type Markup, markup } from '../markup.ts';
import type { Floor, Path } from '../page-data.ts';
import { data, section } from './parts.ts';

const MOST = { points: 32_768, pixelsEachWay: 1024 };

/** What to watch so that a robot's path is known, though its scenario does not log it. */
export function poseSignals(scenario: Scenario, { from }: Pick<RunOptions, 'from'> = {}): string[] {
  // A snapshot fits only the watched signals that made it.
  if (from || (!scenario.robot && !scenario.map)) return [];
  const { blocks, program } = compile(scenario);
  const body = !poseColumns(program, scenario) && blocks.find(({ kind }) => kind === 'Kinematics');
  return body ? [`${body.path}.x`, `${body.path}.y`] : [];
}

/** The columns of a row that hold x and y: those logged in metres or beside a map, or else those watched. */
export function poseColumns({ outputs, probes }: Program, { map }: Scenario): [number, number] | undefined {
  const columns = columnsOf([...outputs, ...probes]);
  const [x, y] = ['x', 'y'].map((axis) => {
    const logged = outputs.find(({ name, units: [unit] }) => name === axis && (unit === 'm' || (map && !unit)));
    const port = logged ?? probes.find(({ name }) => name.endsWith(`Kinematics.${axis}`));
    return port ? columns.indexOf(port.name) : -1;
  });
  return x >= 0 && y >= 0 ? [x, y] : undefined;
}

function floorOf({ rows, cellSize, start, target }: GridMap): Floor {
  const [width, height] = [rows[0].length, rows.length];
  const shrink = Math.ceil(Math.max(width, height) / MOST.pixelsEachWay);
  const across = Math.ceil(width / shrink);
  const bits = new Uint8Array(Math.ceil((across * Math.ceil(height / shrink)) / 8));
  for (const [y, row] of rows.entries()) {
    for (let x = row.indexOf('#'); x >= 0; x = row.indexOf('#', x + 1)) {
      const pixel = Math.floor(y / shrink) * across + Math.floor(x / shrink);
      bits[pixel >> 3] |= 1 << (pixel & 7);
    }
  }
  return { width, height, cellSize, start, target, shrink, blocked: base64(bits) };
}

export function pathSection({ map }: Scenario, path: Path, note = ''): Markup {
  // A scenario's map may be any data of the user's own.
  const floor = typeof (map as GridMap | undefined)?.rows?.[0] === 'string' ? floorOf(map as GridMap) : undefined;
  const size = floor ? `${floor.width}×${floor.height} cells of ${floor.cellSize} m.` : '';
  const slider = markup`<div class="tools"><button type="button">Play</button><input type="range" aria-label="Time"></div>`;
  return section(
    'Path',
    `${size}${note}`,
    markup`<figure class="path"><canvas role="img" aria-label="The robot's path"></canvas>${!path.columns && slider}<output></output>${data({ ...path, floor })}</figure>`,
  );
}

/** Keeps evenly spaced positions, and drops every other one when it is full. */
export class PathRecorder {
  private readonly points = new Float32Array(2 * MOST.points + 2);
  private kept = 0;
  private stride = 1;
  private ticks = 0;

  constructor(private readonly columns: readonly [number, number]) {}

  add({ count, width, numbers }: Rows): void {
    const { points, columns } = this;
    const put = (row: number): void => {
      points[2 * this.kept] = numbers[row * width + columns[0]];
      points[2 * this.kept + 1] = numbers[row * width + columns[1]];
    };
    for (; this.kept * this.stride < this.ticks + count; this.kept++) {
      if (this.kept === MOST.points) {
        [this.kept, this.stride] = [this.kept / 2, this.stride * 2];
        for (let at = 0; at < 2 * this.kept; at++) points[at] = points[2 * at - (at & 1)];
      }
      put(this.kept * this.stride - this.ticks);
    }
    // The last position follows the rest, until a later one takes its place.
    if (count > 0) put(count - 1);
    this.ticks += count;
  }

  section(scenario: Scenario): Markup {
    const { stride, points, kept } = this;
    const note = stride > 1 ? ` One position in ${count(stride)} ticks is drawn.` : '';
    return pathSection(scenario, { stride, points: base64(points.subarray(0, 2 * kept + 2)) }, note);
  }
}
