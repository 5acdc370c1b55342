import type { Node, Store } from './program.ts';

/** The work that is needed only while `guards` all hold. It is skipped when they hold in no lane. */
export interface Region {
  readonly parent?: Region;
  /** Condition nodes, outermost first. */
  readonly guards: readonly number[];
  readonly children: Map<number, Region>;
}

/** Deeper guards save little, and would nest generated code without bound. */
const DEEPEST = 8;

export function within(parent: Region, guard: number): Region {
  if (parent.guards.includes(guard) || parent.guards.length === DEEPEST) return parent;
  if (!parent.children.has(guard))
    parent.children.set(guard, { parent, guards: [...parent.guards, guard], children: new Map() });
  return parent.children.get(guard) as Region;
}

function common(a: Region, b: Region): Region {
  if (a === b) return a;
  return a.guards.length > b.guards.length ? common(a.parent as Region, b) : common(a, b.parent as Region);
}

/** Sinks each node into the innermost region that holds all of its users. An unused node gets none. */
export function assignRegions(nodes: readonly Node[], stores: readonly Store[], root: Region): (Region | undefined)[] {
  const regions = new Array<Region | undefined>(nodes.length).fill(undefined);
  const use = (id: number | undefined, region: Region): void => {
    if (id !== undefined) regions[id] = common(regions[id] ?? region, region);
  };
  for (const { value, when, index } of stores) {
    use(when, root);
    for (const id of [value, index]) use(id, when === undefined ? root : within(root, when));
  }
  for (let id = nodes.length - 1; id >= 0; id--) {
    const { op, args } = nodes[id];
    if (op === 'host') regions[id] = root;
    const region = regions[id];
    if (region)
      for (const [place, arg] of args.entries())
        use(arg, op === 'gate' && place === 1 ? within(region, args[0]) : region);
  }
  return regions;
}

/** Orders the chosen nodes so that each region's work stays together, and otherwise keeps their order. */
export function groupByRegion(
  nodes: readonly Node[],
  chosen: readonly number[],
  regions: readonly (Region | undefined)[],
): number[] {
  const regionOf = (id: number): Region => regions[id] as Region;
  const depth = (id: number): number => regionOf(id).guards.length;
  const isChosen = new Set(chosen);
  const ranks = new Map([...new Set(chosen.map(regionOf))].map((region, rank) => [region, rank]));
  const rank = (id: number): number => ranks.get(regionOf(id)) as number;
  // A node's phase counts the times that work must leave a region before it. A guard may be a later node than
  // the work that it guards, hence the stack.
  const phases = new Int32Array(nodes.length).fill(-1);
  const pending = chosen.toReversed();
  while (pending.length > 0) {
    const id = pending[pending.length - 1];
    const needs = [...nodes[id].args, ...regionOf(id).guards].filter((need) => isChosen.has(need));
    const unknown = needs.find((need) => phases[need] < 0);
    if (unknown !== undefined) {
      pending.push(unknown);
      continue;
    }
    const sortsEarlier = (need: number): boolean => regionOf(need) === regionOf(id) || depth(need) < depth(id);
    phases[id] = needs.reduce((phase, need) => Math.max(phase, phases[need] + Number(!sortsEarlier(need))), 0);
    pending.pop();
  }
  return chosen.toSorted((a, b) => phases[a] - phases[b] || depth(a) - depth(b) || rank(a) - rank(b) || a - b);
}
