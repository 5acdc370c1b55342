import { type Node, OPERATIONS, type Store } from './program.ts';
import { assignRegions, groupByRegion, type Region, within } from './regions.ts';
import { ROUTINE_NAMES, ROUTINES } from './routines.ts';
import { isLiteral } from './simplify.ts';

/** One statement. `bail` leaves a tick that has faulted, before any state is overwritten. */
export type Step = { guards: readonly number[] } & (
  | { kind: 'compute'; node: number }
  | { kind: 'store'; store: Store }
  | { kind: 'bail' }
);

/** A program cut into functions of bounded size, with a slot for each value that passes between them. */
export interface Plan {
  readonly nodes: readonly Node[];
  /** Computes what depends on parameters alone. It runs before tick 0 and after a parameter changes. */
  readonly prepare: readonly Step[][];
  readonly tick: readonly Step[][];
  /** Where a tuple's results start, or where a value is kept for other functions. */
  readonly homes: ReadonlyMap<number, number>;
  /** Where a tuple's arguments are laid out. */
  readonly stages: ReadonlyMap<number, number>;
  readonly memorySize: number;
}

interface Code {
  readonly nodes: readonly Node[];
  readonly results: readonly Store[];
  readonly updates?: readonly Store[];
}

/** Whether a node is written out wherever it is used, and needs no statement. */
export const isInline = (node: Node): boolean =>
  isLiteral(node) || ['param', 'input', 'state', 'element'].includes(node.op);

/** The nodes that a step reads. */
export function usesOf(nodes: readonly Node[], step: Step): number[] {
  if (step.kind === 'compute') return [...step.guards, ...nodes[step.node].args];
  return step.kind === 'store' ? [...step.guards, step.store.value, step.store.index ?? step.store.value] : [];
}

function invariance(nodes: readonly Node[]): boolean[] {
  const invariant: boolean[] = [];
  for (const { op, args } of nodes) {
    invariant.push(!['input', 'state', 'read', 'host', 'argument'].includes(op) && args.every((arg) => invariant[arg]));
  }
  return invariant;
}

function split(nodes: readonly Node[], steps: readonly Step[], partSize: number): Step[][] {
  const parts: Step[][] = [[]];
  let size = 0;
  let bail: Step[] = [];
  for (const step of steps) {
    if (size >= partSize) {
      parts.push([...bail]);
      size = 0;
    }
    if (step.kind === 'bail') bail = [step];
    parts[parts.length - 1].push(step);
    const isTuple = step.kind === 'compute' && OPERATIONS[nodes[step.node].op] === 'tuple';
    size += isTuple ? 4 : 1;
  }
  return parts;
}

function allocate(
  nodes: readonly Node[],
  parts: readonly Step[][],
  firstFree: number,
): Pick<Plan, 'homes' | 'stages' | 'memorySize'> {
  const [homes, stages] = [new Map<number, number>(), new Map<number, number>()];
  const madeIn = new Map<number, Step[]>();
  let memorySize = firstFree;
  const take = (slots: number): number => (memorySize += slots) - slots;
  for (const part of parts) {
    for (const step of part) {
      for (const used of usesOf(nodes, step)) {
        if (madeIn.has(used) && madeIn.get(used) !== part && !homes.has(used)) homes.set(used, take(1));
      }
      if (step.kind !== 'compute') continue;
      const id = step.node;
      const { op, args, imm } = nodes[id];
      madeIn.set(id, part);
      if (OPERATIONS[op] !== 'tuple') continue;
      homes.set(id, take(op === 'call' ? Math.max(args.length, ROUTINES[ROUTINE_NAMES[imm[0]]].results) : imm[0]));
      // One layer reads the results of the layer before where they lie.
      const source = nodes[args[0]].args[0];
      const liesReady = args.every(
        (arg, index) => nodes[arg].op === 'element' && nodes[arg].args[0] === source && nodes[arg].imm[0] === index,
      );
      stages.set(
        id,
        op === 'call' ? (homes.get(id) as number) : liesReady ? (homes.get(source) as number) : take(args.length),
      );
    }
  }
  return { homes, stages, memorySize };
}

/** Schedules a program, or a routine's body, as functions of at most about `partSize` statements. */
export function planOf({ nodes, results, updates }: Code, firstFree: number, partSize: number): Plan {
  const root: Region = { guards: [], children: new Map() };
  const regions = assignRegions(nodes, [...results, ...(updates ?? [])], root);
  const invariant = updates ? invariance(nodes) : [];
  const live = [...nodes.keys()].filter((id) => regions[id]);
  const computing = (ids: number[], guardsOf: (id: number) => readonly number[]): Step[] =>
    ids.flatMap((node) => (isInline(nodes[node]) ? [] : { kind: 'compute', node, guards: guardsOf(node) }));
  const storing = (stores: readonly Store[]): Step[] =>
    stores.map((store) => ({
      kind: 'store',
      store,
      guards: store.when === undefined ? [] : within(root, store.when).guards,
    }));
  // Writes to one memory keep their order; plain stores gather under their guards.
  const byGuard = ({ when, index }: Store): number => (index === undefined ? (when ?? -1) : nodes.length);

  const prepare = split(
    nodes,
    computing(
      live.filter((id) => invariant[id]),
      () => [],
    ),
    partSize,
  );
  const ticking = groupByRegion(
    nodes,
    live.filter((id) => !invariant[id]),
    regions,
  );
  const commit: Step[] = updates
    ? [{ kind: 'bail', guards: [] }, ...storing(updates.toSorted((a, b) => byGuard(a) - byGuard(b)))]
    : [];
  const tick = split(
    nodes,
    [...computing(ticking, (id) => (regions[id] as Region).guards), ...storing(results), ...commit],
    partSize,
  );
  return { nodes, prepare, tick, ...allocate(nodes, [...prepare, ...tick], firstFree) };
}
