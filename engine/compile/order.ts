import { InputError } from '../errors.ts';
import type { Cell, Expr } from '../graph/expr.ts';
import { placeOf } from '../places.ts';

export const cellOf = (each: Expr): Cell | undefined =>
  each.op === 'state' || each.op === 'read' ? (each.ref as Cell) : undefined;

const updatesOf = (cell: Cell): Expr[] => [
  ...(cell.next ? [cell.next] : []),
  ...cell.writes.flatMap(({ index, value, when }) => [index, value, when]),
];

let lastMark = 0;

function addUnseen(exprs: readonly Expr[], found: Expr[], seen: number): void {
  for (let index = 0; index < exprs.length; index++) {
    if (exprs[index].mark !== seen) found.push(exprs[index]);
    exprs[index].mark = seen;
  }
}

function reachable(roots: readonly Expr[]): Expr[] {
  const [found, cells, seen] = [[] as Expr[], new Set<Cell>(), ++lastMark];
  addUnseen(roots, found, seen);
  for (let index = 0; index < found.length; index++) {
    addUnseen(found[index].args, found, seen);
    const cell = cellOf(found[index]);
    if (!cell || cells.has(cell)) continue;
    cells.add(cell);
    addUnseen(updatesOf(cell), found, seen);
  }
  return found;
}

function loopError(cycle: readonly Expr[]): InputError {
  const all = [...new Set(cycle.toReversed().flatMap(({ block }) => block ?? []))];
  const blocks = all.filter(({ role }) => role !== 'feedback');
  if (blocks.length === 0) {
    return new InputError(
      `Unconnected feedback${placeOf(all[0]?.site)}: the loop returns its own input. Return a signal computed by blocks.`,
    );
  }
  const names = blocks.map(({ path }) => path);
  const shown =
    names.length > 12 ? [...names.slice(0, 10), `… ${names.length - 11} more …`, names[names.length - 1]] : names;
  return new InputError(
    `Algebraic loop: ${[...shown, names[0]].join(' → ')}${placeOf(blocks[0].site)}.\n` +
      "Each of these needs the other's output in the same tick. Put a unitDelay() in the loop.",
  );
}

/**
 * Everything that the roots need, now or through state on a later tick, with arguments before their users and
 * otherwise in the order of writing. It does not recurse, so a chain of any length is fine.
 */
export const inOrder = (roots: readonly Expr[]): Expr[] =>
  argumentsFirst(reachable(roots).sort((a, b) => a.serial - b.serial));

function argumentsFirst(starts: readonly Expr[]): Expr[] {
  const open = ++lastMark;
  const done = ++lastMark;
  const ordered: Expr[] = [];
  const path: Expr[] = [];
  const argsVisited: number[] = [];
  for (let started = 0; started < starts.length || path.length > 0; ) {
    const top = path.length - 1;
    if (top >= 0 && argsVisited[top] === path[top].args.length) {
      path[top].mark = done;
      ordered.push(path.pop() as Expr);
      argsVisited.pop();
      continue;
    }
    const next = top < 0 ? starts[started++] : path[top].args[argsVisited[top]++];
    if (next.mark === open) throw loopError(path.slice(path.indexOf(next)));
    if (next.mark === done) continue;
    next.mark = open;
    path.push(next);
    argsVisited.push(0);
  }
  return ordered;
}
