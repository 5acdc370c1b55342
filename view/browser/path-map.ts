import type { Floor } from '../page-data.ts';
import { bytesOf, colour, keepDrawn, one } from './dom.ts';

/** In metres. */
interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The blocked cells as a mask, one pixel each. */
function maskOf({ width, height, shrink, blocked }: Floor): OffscreenCanvas {
  const image = new ImageData(Math.ceil(width / shrink), Math.ceil(height / shrink));
  const bits = new Uint8Array(bytesOf(blocked));
  for (let pixel = 0; pixel < image.data.length / 4; pixel++)
    image.data[4 * pixel + 3] = 255 * ((bits[pixel >> 3] >> (pixel & 7)) & 1);
  const mask = new OffscreenCanvas(image.width, image.height);
  mask.getContext('2d')?.putImageData(image, 0, 0);
  return mask;
}

/** The map, if there is one, and every point, even one that has left the map. */
function areaOf(points: ArrayLike<number>, floor?: Floor): Area {
  const half = (floor?.cellSize ?? 0) / 2;
  const least = floor ? [-half, -half] : [points[0] || 0, points[1] || 0];
  const most = floor ? [floor.width, floor.height].map((cells) => cells * floor.cellSize - half) : [...least];
  for (let at = 0; at < points.length; at++) {
    if (!Number.isFinite(points[at])) continue;
    least[at & 1] = Math.min(least[at & 1], points[at]);
    most[at & 1] = Math.max(most[at & 1], points[at]);
  }
  const longest = Math.max(most[0] - least[0], most[1] - least[1]) || 1;
  const [width, height] = [0, 1].map((axis) => (floor ? most[axis] - least[axis] : longest * 1.15));
  return { left: (least[0] + most[0] - width) / 2, top: (least[1] + most[1] - height) / 2, width, height };
}

/** A robot's path on its map. */
export class PathMap {
  private readonly canvas: HTMLCanvasElement;
  private readonly mask?: OffscreenCanvas;
  private points: ArrayLike<number> = [];
  private now = 0;

  constructor(
    private readonly figure: HTMLElement,
    private readonly floor?: Floor,
  ) {
    this.canvas = one('canvas', figure);
    this.mask = floor && maskOf(floor);
    keepDrawn(this.canvas, () => this.draw());
  }

  /** `points` alternate x and y. The robot stands on point number `now`, and what lies ahead of it is faint. */
  show(points: ArrayLike<number>, now: number, seconds: number): void {
    [this.points, this.now] = [points, now];
    const [x, y] = [points[2 * now], points[2 * now + 1]].map((metres) => (Math.round(metres * 100) / 100).toFixed(2));
    one('output', this.figure).textContent =
      now < 0 ? '' : `t = ${Number(seconds.toFixed(3))} s    x = ${x} m    y = ${y} m`;
    this.draw();
  }

  private draw(): void {
    const { canvas, floor, mask, points, now } = this;
    const area = areaOf(points, floor);
    canvas.style.aspectRatio = `${Math.min(4, Math.max(0.8, area.width / area.height))}`;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const scale = Math.min(width / area.width, height / area.height);
    const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(
      (width - area.width * scale) / 2 - area.left * scale,
      (height - area.height * scale) / 2 - area.top * scale,
    );
    const cell = (floor?.cellSize ?? 0) * scale;
    const place = (point: number): [number, number] => [points[2 * point] * scale, points[2 * point + 1] * scale];
    const disc = (x: number, y: number, radius: number, tint: string): void => {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fillStyle = colour(tint);
      pen.fill();
    };

    if (floor && mask) {
      pen.imageSmoothingEnabled = cell * floor.shrink < 1;
      pen.drawImage(mask, -cell / 2, -cell / 2, mask.width * floor.shrink * cell, mask.height * floor.shrink * cell);
      pen.globalCompositeOperation = 'source-in';
      pen.fillStyle = colour('wall');
      pen.fillRect(-cell / 2, -cell / 2, floor.width * cell, floor.height * cell);
      pen.globalCompositeOperation = 'destination-over';
      pen.fillStyle = colour('line');
      for (let x = 1; cell > 7 && x < floor.width; x++)
        pen.fillRect((x - 0.5) * cell - 0.5, -cell / 2, 1, floor.height * cell);
      for (let y = 1; cell > 7 && y < floor.height; y++)
        pen.fillRect(-cell / 2, (y - 0.5) * cell - 0.5, floor.width * cell, 1);
      pen.globalCompositeOperation = 'source-over';
    }

    // Positions that lie far apart are not joined, since the line between them could cut through a wall.
    const trail = (from: number, to: number, alpha: number): void => {
      pen.beginPath();
      for (let point = from, before = place(from); point <= to; point++) {
        const [x, y] = place(point);
        if (point === from || (floor && Math.hypot(x - before[0], y - before[1]) > cell * 0.6)) pen.moveTo(x + 0.01, y);
        pen.lineTo(x, y);
        before = [x, y];
      }
      Object.assign(pen, {
        strokeStyle: colour('series-0'),
        lineWidth: floor && cell < 14 ? 1.2 : 2.5,
        lineJoin: 'round',
        lineCap: 'round',
        globalAlpha: alpha,
      });
      pen.stroke();
      pen.globalAlpha = 1;
    };
    trail(now, points.length / 2 - 1, 0.18);
    trail(0, now, 0.85);

    const radius = Math.min(14, Math.max(7, cell * 0.24));
    Object.assign(pen, {
      font: `700 ${radius * 1.1}px Inter, system-ui, sans-serif`,
      textAlign: 'center',
      textBaseline: 'middle',
    });
    for (const [at, letter, tint] of [
      [floor?.start, 'S', 'soft'],
      [floor?.target, 'T', 'good'],
    ] as const) {
      if (!at) continue;
      disc(at[0] * cell, at[1] * cell, radius, tint);
      pen.fillStyle = colour('card');
      pen.fillText(letter, at[0] * cell, at[1] * cell + 0.5);
    }
    if (now < 0) return;
    disc(...place(now), radius * 0.55 + 2, 'card');
    disc(...place(now), radius * 0.55, 'series-1');
  }
}
