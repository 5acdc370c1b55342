import { Graph, layout } from '@dagrejs/dagre';
import { InputError } from '../../engine/errors.ts';
import { count } from '../../engine/format.ts';
import { type Box, isFeedback, type Pin, type Wire } from './outline.ts';

/** Beyond these a layout takes many seconds, and nobody could read it. */
const MOST = { boxes: 500, wires: 1000, 'places where a wire passes a column of boxes': 5000 };

export class TooLargeToDraw extends InputError {}

export function refuseBeyond(what: keyof typeof MOST, total: number, isNested: boolean): void {
  if (total <= MOST[what]) return;
  const cure = isNested ? 'Draw it to a smaller depth' : 'Group its blocks with subsystem()';
  throw new TooLargeToDraw(
    `The drawing would have ${count(total)} ${what}, and the limit is ${count(MOST[what])}. ${cure}.`,
  );
}

type Edge = [from: string, to: string];

export const endsOf = (sheet: Box, { from, to }: Wire): Edge => [
  from === sheet ? 'left' : `${from.id}`,
  to === sheet ? 'right' : `${to.id}`,
];

/**
 * The edges that decide a layout, and about how many columns they pass. A signal's branch to a box that lies between
 * two of its other boxes is left out, since it only taps the trunk, and dagre's time follows the edges' lengths.
 */
function skeleton(sheet: Box, forward: readonly Wire[]): { edges: Edge[]; passes: number } {
  const order = ['left', ...sheet.boxes.map(({ id }) => `${id}`), 'right'];
  const [places, signals] = [new Map(order.map((id, place) => [id, place])), new Map<Pin, [number, number][]>()];
  for (const wire of forward) {
    const pair = endsOf(sheet, wire).map((id) => places.get(id)) as [number, number];
    signals.set(wire.out, [...(signals.get(wire.out) ?? []), pair]);
  }
  const pairs = [...signals.values()].flat().sort(([a], [b]) => a - b);
  const [earliest, latest, reached] = [order.map(() => 0), order.map(() => 0), order.map(() => new Set<number>())];
  for (const [from, to] of pairs) earliest[to] = Math.max(earliest[to], earliest[from] + 1);
  for (const [from, to] of pairs.toReversed()) {
    latest[from] = Math.min(latest[from], latest[to] - 1);
    for (const later of [to, ...reached[to]]) reached[from].add(later);
  }
  const kept = [...signals.values()].flatMap((branches) =>
    branches.filter(
      ([, to]) =>
        !(branches.some(([, other]) => reached[other].has(to)) && branches.some(([, other]) => reached[to].has(other))),
    ),
  );
  const passesAt = (columns: number[]): number =>
    kept.reduce((sum, [from, to]) => sum + columns[to] - columns[from] - 1, 0);
  return {
    edges: kept.map(([from, to]) => [order[from], order[to]]),
    passes: Math.min(passesAt(earliest), passesAt(latest)),
  };
}

/** Dagre's layout of a subsystem's boxes, between a `left` and a `right` node for its border. */
export function ranked(sheet: Box, sizes: ReadonlyMap<Box, { height: number }>, forward: readonly Wire[]) {
  const { edges, passes } = skeleton(sheet, forward);
  refuseBeyond('places where a wire passes a column of boxes', passes, sheet.parent !== undefined);
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 10, edgesep: 10, ranksep: 10 });
  const join = (from: string, to: string, weight = 1): unknown =>
    from === to || graph.hasEdge(from, to) || graph.setEdge(from, to, { weight });
  for (const [{ id }, { height }] of sizes) graph.setNode(`${id}`, { width: 10, height });
  for (const edge of edges) join(...edge, 4);
  for (const { from, to } of sheet.wires.filter(isFeedback)) join(`${to.id}`, `${from.id}`);
  if (sheet.inputs.length > 0)
    for (const id of graph.setNode('left', { width: 10, height: 1 }).sources()) join('left', id);
  if (sheet.outputs.length > 0)
    for (const id of graph.setNode('right', { width: 10, height: 1 }).sinks()) join(id, 'right');
  layout(graph);
  return graph;
}
