import { type Anchor, type Hop, heightOf, type Item } from './columns.ts';

/** Each wire at an item: its own end, then the far one. */
type Links = Map<Item, [own: Anchor, far: Anchor][]>;

const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[(values.length - 1) >> 1];

/** Stacks items in order, each as near to its wish as the others allow (isotonic regression, by pooling). */
function stack(column: readonly Item[], wish: (item: Item) => number, votes: (item: Item) => number): void {
  const pools: { first: number; wishes: number[]; y: number }[] = [];
  let filled = 0;
  const starts = column.map((item, index) => {
    const start = filled + item.margin;
    filled = start + item.height + item.margin;
    let [first, wishes] = [index, Array<number>(votes(item)).fill(wish(item) - start)];
    for (let above = pools.at(-1); above && above.y > median(wishes); above = pools.at(-1)) {
      [first, wishes] = [above.first, [...above.wishes, ...wishes]];
      pools.pop();
    }
    pools.push({ first, wishes, y: median(wishes) });
    return start;
  });
  for (const [pool, { first, y }] of pools.entries())
    for (let index = first; index < (pools[pool + 1]?.first ?? column.length); index++)
      column[index].y = y + starts[index];
}

/**
 * Dagre knows nothing of ports. This reorders items, and the ports in each of the `free` groups, so that wires leave
 * a box without crossing, and then moves items up and down until as many wires as it can find run straight.
 */
export function straighten(columns: Item[][], hops: readonly Hop[], free: readonly Anchor[][]): void {
  const [behind, ahead]: Links[] = [new Map(), new Map()];
  for (const item of columns.flat()) for (const links of [behind, ahead]) links.set(item, []);
  for (const { from, to } of hops) {
    ahead.get(from.item)?.push([from, to]);
    behind.get(to.item)?.push([to, from]);
  }
  const at = (links: Links, item: Item) => links.get(item) ?? [];
  const meanHeight = (links: [Anchor, Anchor][], otherwise: number): number =>
    links.length === 0 ? otherwise : links.reduce((sum, [, far]) => sum + heightOf(far), 0) / links.length;
  const sortBy = <T>(list: T[], key: (each: T) => number): T[] => list.sort((a, b) => key(a) - key(b));
  const sortPorts = (): void => {
    for (const group of free) {
      const offsets = group.map(({ offset }) => offset).sort((a, b) => a - b);
      const links = [...at(behind, group[0].item), ...at(ahead, group[0].item)];
      const key = (port: Anchor) =>
        meanHeight(
          links.filter(([own]) => own === port),
          1e9,
        );
      for (const [index, port] of sortBy(group, key).entries()) port.offset = offsets[index];
    }
  };
  // An item with a single wire can go wherever that wire wants it, so it has a say only where nothing else does.
  const isLoose = (item: Item): boolean => at(behind, item).length + at(ahead, item).length <= 1;
  const firm = (links: Links, item: Item): [Anchor, Anchor][] => {
    const tied = at(links, item).filter(([, far]) => !isLoose(far.item));
    return tied.length > 0 ? tied : at(links, item);
  };
  // Of two items on one signal, that with its port further down goes above.
  const lean = (links: Links, item: Item): number => ((firm(links, item)[0]?.[0].offset ?? 0) - item.height / 2) / 1000;
  const sweep = (links: Links, order: Item[][], reorder: boolean): void => {
    for (const column of order) {
      if (reorder)
        sortBy(column, (item) => meanHeight(firm(links, item), item.y + item.height / 2) - lean(links, item));
      stack(
        column,
        (item) => median(firm(links, item).map(([own, far]) => heightOf(far) - own.offset)) ?? item.y,
        (item) => (isLoose(item) ? 1 : 2),
      );
    }
  };

  for (const column of columns) sortBy(column, ({ y, height }) => y + height / 2);
  sweep(ahead, columns.slice(0, 1), true);
  for (let round = 0; round < 3; round++) {
    sweep(behind, columns, true);
    sortPorts();
    sweep(ahead, columns.toReversed(), true);
  }
  sweep(behind, columns, true);
  const sources: Links = new Map([...ahead].map(([item, links]) => [item, at(behind, item).length === 0 ? links : []]));
  sweep(sources, columns.toReversed(), true);

  // Each item takes the place between its neighbours that makes the most of its wires straight.
  const settle = (column: Item[]): void => {
    for (const [index, item] of column.entries()) {
      const [above, below] = [column[index - 1], column[index + 1]];
      const least = above ? above.y + above.height + above.margin + item.margin : -Infinity;
      const most = below ? below.y - below.margin - item.margin - item.height : Infinity;
      const wishes = [...at(behind, item), ...at(ahead, item)].map(([own, far]) => heightOf(far) - own.offset);
      const straight = (y: number): number => wishes.filter((wish) => Math.abs(wish - y) < 0.5).length;
      for (const y of wishes) if (y >= least && y <= most && straight(y) > straight(item.y)) item.y = y;
    }
  };
  for (const column of [...columns.toReversed(), ...columns]) settle(column);

  // Where a single wire joins two columns, all that lies before it can move to make it straight.
  for (const [index, column] of columns.entries()) {
    const [link, ...others] = column.flatMap((item) => at(ahead, item));
    if (!link || others.length > 0) continue;
    const shift = heightOf(link[1]) - heightOf(link[0]);
    if (shift !== 0) for (const item of columns.slice(0, index + 1).flat()) item.y += shift;
  }
}
