import { type Box, isFeedback, type Pin } from './outline.ts';
import { endsOf, ranked } from './rank.ts';

/** Something that takes room in a column: a box, a port on the border, or a wire that passes through. */
export interface Item {
  column: number;
  /** Its top. */
  y: number;
  readonly height: number;
  readonly margin: number;
}

export interface Anchor {
  readonly item: Item;
  /** Down from the item's top. */
  offset: number;
}

/** A wire's step from one column to the next. */
export interface Hop {
  readonly signal: Pin;
  readonly from: Anchor;
  readonly to: Anchor;
}

export const heightOf = ({ item, offset }: Anchor): number => item.y + offset;
const passage = (column: number, y: number, margin = 7): Anchor => ({
  item: { column, y, height: 0, margin },
  offset: 0,
});

/**
 * Has dagre put the boxes of a subsystem in columns and order them, and returns the forward wires as hops.
 * `anchors` holds each box's ports, and gains those of the subsystem's border.
 */
export function intoColumns(sheet: Box, items: Map<Box, Item>, anchors: Map<Pin, Anchor>): Hop[] {
  const forward = sheet.wires.filter((wire) => !isFeedback(wire));
  const graph = ranked(sheet, items, forward);
  const xs = [...new Set(graph.nodes().map((id) => graph.node(id).x as number))].sort((a, b) => a - b);
  const columnAt = new Map(xs.map((x, column) => [x, column]));
  for (const [{ id }, item] of items) {
    const { x, y } = graph.node(`${id}`);
    Object.assign(item, { column: columnAt.get(x), y: y - item.height / 2 });
  }
  for (const pin of sheet.inputs) anchors.set(pin, passage(0, 0, 12));
  for (const pin of sheet.outputs) anchors.set(pin, passage(xs.length - 1, 0, 12));

  // The branches of a signal share one trunk, which follows the longest of them.
  const anchorOf = (pin: Pin) => anchors.get(pin) as Anchor;
  const trunks = new Map<Pin, Anchor[]>();
  const hops: Hop[] = [];
  for (const wire of forward.sort((a, b) => anchorOf(b.in).item.column - anchorOf(a.in).item.column)) {
    const [signal, start, end] = [wire.out, anchorOf(wire.out), anchorOf(wire.in)];
    const trunk = trunks.get(signal) ?? [start];
    trunks.set(signal, trunk);
    for (let column = start.item.column + trunk.length; column < end.item.column; column++) {
      const points: { x: number; y: number }[] = graph.edge(...endsOf(sheet, wire)).points;
      const { y } = points.find(({ x }) => x >= xs[column]) ?? points[0];
      // Wires between the same two boxes keep the order of their ports.
      const next = passage(column, y + start.offset / 1e4);
      hops.push({ signal, from: trunk[trunk.length - 1], to: next });
      trunk.push(next);
    }
    hops.push({ signal, from: trunk[end.item.column - start.item.column - 1], to: end });
  }
  return hops;
}
