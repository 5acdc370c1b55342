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

type Pair = [from: number, to: number];

/** A branch of more columns than this is worth keeping from dagre. */
const LONG_BRANCH = 12;

const lastFirst = (pairs: readonly Pair[]): Pair[] => pairs.toSorted(([a], [b]) => b - a);

/**
 * The edges that decide a layout, and about how many columns they pass. A signal's branch to a box that lies between
 * two of its other boxes is left out, since it only taps the trunk, and dagre's time follows the edges' lengths.
 * `guides` hold the far boxes of a signal in their order, so that those count as lying between each other.
 */
function skeleton(sheet: Box, forward: readonly Wire[]): { edges: Edge[]; guides: Edge[]; passes: number } {
  const order = ['left', ...sheet.boxes.map(({ id }) => `${id}`), 'right'];
  const [places, signals] = [new Map(order.map((id, place) => [id, place])), new Map<Pin, Pair[]>()];
  for (const wire of forward) {
    const pair = endsOf(sheet, wire).map((id) => places.get(id)) as Pair;
    signals.set(wire.out, [...(signals.get(wire.out) ?? []), pair]);
  }
  const pairs = lastFirst([...signals.values()].flat());
  const [earliest, latest, reached] = [order.map(() => 0), order.map(() => 0), order.map(() => new Set<number>())];
  for (const [from, to] of pairs.toReversed()) earliest[to] = Math.max(earliest[to], earliest[from] + 1);
  for (const [from, to] of pairs) latest[from] = Math.min(latest[from], latest[to] - 1);
  const guides = [...signals.values()].flatMap((branches) => {
    const far = branches
      .flatMap(([from, to]) => (latest[to] - latest[from] > LONG_BRANCH ? to : []))
      .sort((a, b) => a - b);
    return far
      .slice(1)
      .map((to, index): Pair => [far[index], to])
      .filter(([from, to]) => latest[from] < latest[to]);
  });
  for (const [from, to] of lastFirst([...pairs, ...guides]))
    for (const later of [to, ...reached[to]]) reached[from].add(later);
  const kept = [...signals.values()].flatMap((branches) =>
    branches.filter(
      ([, to]) =>
        !(branches.some(([, other]) => reached[other].has(to)) && branches.some(([, other]) => reached[to].has(other))),
    ),
  );
  const passesAt = (columns: number[]): number =>
    [...kept, ...guides].reduce((sum, [from, to]) => sum + columns[to] - columns[from] - 1, 0);
  const edgeOf = ([from, to]: Pair): Edge => [order[from], order[to]];
  return {
    edges: kept.map(edgeOf),
    guides: guides.map(edgeOf),
    passes: Math.min(passesAt(earliest), passesAt(latest)),
  };
}

/** Dagre's layout of a subsystem's boxes, between a `left` and a `right` node for its border. */
export function ranked(sheet: Box, sizes: ReadonlyMap<Box, { height: number }>, forward: readonly Wire[]) {
  const { edges, guides, passes } = skeleton(sheet, forward);
  refuseBeyond('places where a wire passes a column of boxes', passes, sheet.parent !== undefined);
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 10, edgesep: 10, ranksep: 10 });
  const join = (from: string, to: string, weight = 1): unknown =>
    from === to || graph.hasEdge(from, to) || graph.setEdge(from, to, { weight });
  for (const [{ id }, { height }] of sizes) graph.setNode(`${id}`, { width: 10, height });
  for (const edge of edges) join(...edge, 4);
  for (const guide of guides) join(...guide);
  for (const { from, to } of sheet.wires.filter(isFeedback)) join(`${to.id}`, `${from.id}`);
  if (sheet.inputs.length > 0)
    for (const id of graph.setNode('left', { width: 10, height: 1 }).sources()) join('left', id);
  if (sheet.outputs.length > 0)
    for (const id of graph.setNode('right', { width: 10, height: 1 }).sinks()) join(id, 'right');
  layout(graph);
  return graph;
}
