import { type Anchor, heightOf, type Item, intoColumns } from './columns.ts';
import { FONT, HEADER, isTag, listsPins, PIN_PITCH, sizeOf, textWidth } from './measure.ts';
import { type Box, isFeedback, openTo, type Pin, shapeOf } from './outline.ts';
import { refuseBeyond } from './rank.ts';
import { straighten } from './straighten.ts';

export type Point = readonly [x: number, y: number];

/** A line of right angles. */
export interface Route {
  readonly signal: Pin;
  readonly points: readonly Point[];
  readonly isFeedback: boolean;
  /** Whether it ends at a box. */
  readonly hasArrow: boolean;
}

/** A box with its size. Every length is from its own upper-left corner. */
export interface Figure {
  readonly box: Box;
  readonly width: number;
  readonly height: number;
  /** How far down each port is. */
  readonly ports: ReadonlyMap<Pin, number>;
  readonly children: readonly { at: Point; figure: Figure }[];
  readonly routes: readonly Route[];
}

const [PADDING, TRACK_PITCH, LANE_PITCH] = [14, 9, 12];

function closed(box: Box): Figure {
  const { width, height, top } = sizeOf(box);
  const spread = (pins: Pin[]): [Pin, number][] =>
    pins.map((pin, index) => [pin, (index + 0.5) * (top ? PIN_PITCH : height / pins.length) + top]);
  const ports = new Map([...spread(box.inputs), ...spread(box.outputs)]);
  return { box, width, height, ports, children: [], routes: [] };
}

/** The upright part of a signal in the gap between two columns, with the heights that join it from each side. */
interface Track {
  readonly left: number[];
  readonly right: number[];
  x: number;
}

/** What it costs to have `a` left of `b`: crossings, and far more for two wires along one line. */
function clash(a: Track, b: Track): number {
  const crosses = (track: Track, heights: number[]): number => {
    const all = [...track.left, ...track.right];
    return heights.filter((y) => y > Math.min(...all) && y < Math.max(...all)).length;
  };
  const overlaps = a.right.filter((y) => b.left.some((other) => Math.abs(y - other) < 3)).length;
  return crosses(b, a.right) + crosses(a, b.left) + 10 * overlaps;
}

function orderTracks(tracks: Iterable<Track>): Track[] {
  const ordered: Track[] = [];
  for (const track of tracks) {
    if (new Set([...track.left, ...track.right].map(Math.round)).size === 1) continue;
    let [cost, least, place] = [0, 0, 0];
    for (const [index, other] of ordered.entries()) {
      cost += clash(other, track) - clash(track, other);
      if (cost <= least) [least, place] = [cost, index + 1];
    }
    ordered.splice(place, 0, track);
  }
  return ordered;
}

function opened(sheet: Box): Figure {
  const figures = new Map(sheet.boxes.map((box) => [box, figureOf(box)]));
  const [items, anchors] = [new Map<Box, Item>(), new Map<Pin, Anchor>()];
  for (const [box, { height, ports }] of figures) {
    const item = { column: 0, y: 0, height, margin: isTag(box) ? 2 : 9 };
    items.set(box, item);
    for (const [pin, offset] of ports) anchors.set(pin, { item, offset });
  }
  const hops = intoColumns(sheet, items, anchors);
  const anchorOf = (pin: Pin) => anchors.get(pin) as Anchor;
  const columns: Item[][] = [];
  const all = new Set([
    ...items.values(),
    ...[...anchors.values(), ...hops.map(({ to }) => to)].map(({ item }) => item),
  ]);
  for (const item of all) (columns[item.column] ??= []).push(item);
  const free = sheet.boxes
    .filter((box) => !box.isOpen && listsPins(box))
    .flatMap(({ inputs, outputs }) => [inputs, outputs])
    .filter((pins) => pins.length > 1 && pins.every(({ name }) => /^[^[\d]/.test(name)));
  straighten(
    columns,
    hops,
    free.map((pins) => pins.map(anchorOf)),
  );
  for (const [box, figure] of figures)
    figures.set(box, { ...figure, ports: new Map([...figure.ports.keys()].map((pin) => [pin, anchorOf(pin).offset])) });
  const top = [...all].reduce((least, { y }) => Math.min(least, y), Infinity) - PADDING - (sheet.parent ? HEADER : 0);
  for (const item of all) item.y = Math.round(item.y - top);

  // Feedback returns beneath whatever it passes, the shortest loop innermost.
  const floors = columns.map((column) => Math.max(...column.map(({ y, height }) => y + height)) + 6);
  const loops = new Map<Pin, Anchor[]>();
  for (const wire of sheet.wires.filter(isFeedback))
    loops.set(wire.out, [...(loops.get(wire.out) ?? []), anchorOf(wire.in)]);
  const returns = [...loops]
    .map(([signal, ends]) => ({
      signal,
      ends,
      start: anchorOf(signal),
      first: Math.min(...ends.map(({ item }) => item.column)),
    }))
    .sort(
      (a, b) =>
        a.start.item.column - a.first - (b.start.item.column - b.first) || heightOf(b.start) - heightOf(a.start),
    )
    .map((loop) => {
      const last = loop.start.item.column + 1;
      const lane = Math.max(...floors.slice(loop.first, last)) + LANE_PITCH;
      floors.fill(lane, loop.first, last);
      return { ...loop, lane };
    });

  // Gap g lies left of column g.
  const gaps = Array.from({ length: columns.length + 1 }, () => new Map<unknown, Track>());
  const track = (gap: number, key: unknown, left: number[], right: number[]): Track => {
    const found = gaps[gap].get(key) ?? { left: [], right: [], x: Number.NaN };
    gaps[gap].set(key, found);
    found.left.push(...left);
    found.right.push(...right);
    return found;
  };
  const steps = hops.map((hop) => ({
    ...hop,
    track: track(hop.to.item.column, hop.signal, [heightOf(hop.from)], [heightOf(hop.to)]),
  }));
  const turns = returns.flatMap(({ signal, start, ends, lane }) => {
    const down = track(start.item.column + 1, signal, [heightOf(start), lane], []);
    return ends.map((end) => ({
      signal,
      start,
      end,
      lane,
      down,
      up: track(end.item.column, start, [], [heightOf(end), lane]),
    }));
  });

  const widths = columns.map(() => 0);
  const [boxWidths, lefts] = [new Map<Item, number>(), [] as number[]];
  for (const [box, { width }] of figures) {
    const item = items.get(box) as Item;
    const labels = box.outputs.map((pin) => textWidth(shapeOf(pin), FONT.small));
    widths[item.column] = Math.max(widths[item.column], width + Math.max(0, ...labels));
    boxWidths.set(item, width);
  }
  for (const pin of [...sheet.inputs, ...sheet.outputs]) {
    const { column } = anchorOf(pin).item;
    widths[column] = Math.max(widths[column], textWidth(pin.name, FONT.small));
  }
  let x = 0;
  for (const [gap, tracks] of gaps.entries()) {
    const ordered = orderTracks(tracks.values());
    const isBorder = (gap === 0 && sheet.inputs.length > 0) || (gap === columns.length && sheet.outputs.length > 0);
    for (const [index, each] of ordered.entries()) each.x = x + PADDING + index * TRACK_PITCH;
    if (!isBorder) x += PADDING + ordered.length * TRACK_PITCH + (gap > 0 && gap < columns.length ? 10 : 0);
    lefts.push(x);
    x += widths[gap] ?? 0;
  }
  const width = Math.max(x, textWidth(sheet.label, FONT.title * 1.08) + 2 * PADDING);

  const exits = new Set(sheet.outputs.map(anchorOf));
  const leaving = (anchor: Anchor): Point => [
    lefts[anchor.item.column] + (boxWidths.get(anchor.item) ?? 0),
    heightOf(anchor),
  ];
  const arriving = (anchor: Anchor): Point => [exits.has(anchor) ? width : lefts[anchor.item.column], heightOf(anchor)];
  const routes: Route[] = [
    ...steps.map(({ signal, from, to, track: { x } }) => {
      const bends: Point[] =
        heightOf(from) === heightOf(to)
          ? []
          : [
              [x, heightOf(from)],
              [x, heightOf(to)],
            ];
      return {
        signal,
        points: [leaving(from), ...bends, arriving(to)],
        isFeedback: false,
        hasArrow: boxWidths.has(to.item),
      };
    }),
    ...turns.map(({ signal, start, end, lane, down, up }) => {
      const bends: Point[] = [
        [down.x, heightOf(start)],
        [down.x, lane],
        [up.x, lane],
        [up.x, heightOf(end)],
      ];
      return { signal, points: [leaving(start), ...bends, arriving(end)], isFeedback: true, hasArrow: true };
    }),
  ];
  return {
    box: sheet,
    width,
    height: Math.max(0, ...floors) + PADDING - 4,
    ports: new Map([...sheet.inputs, ...sheet.outputs].map((pin) => [pin, heightOf(anchorOf(pin))])),
    children: [...items].map(([box, { column, y }]) => ({
      at: [lefts[column], y],
      figure: figures.get(box) as Figure,
    })),
    routes,
  };
}

const figureOf = (box: Box): Figure => (box.isOpen ? opened(box) : closed(box));

/** Lays out each open subsystem on its own, innermost first, so that it is one box to the level above. */
export function layOut(root: Box): Figure {
  const sheets = [root];
  for (const { boxes } of sheets) sheets.push(...boxes.filter(({ isOpen }) => isOpen));
  for (const part of ['boxes', 'wires'] as const) {
    const total = sheets.reduce((sum, sheet) => sum + sheet[part].length, 0);
    refuseBeyond(part, total, sheets.length > 1);
  }
  return figureOf(root);
}

/** What a reader takes in at once, and what still reads when it is shrunk to fit a page. */
const COMFORTABLE = { boxes: 60, width: 1750 };

/** The most levels of subsystems that can be open in a drawing that is easy to follow. */
export function comfortableDepth(root: Box): number {
  let depth = 0;
  while (openTo(root, depth).hasClosed) {
    if (openTo(root, depth + 1).shown > COMFORTABLE.boxes || layOut(root).width > COMFORTABLE.width) break;
    depth++;
  }
  return depth;
}
