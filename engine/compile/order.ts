import { InputError } from '../errors.ts';
import type { Cell, Expr } from '../graph/expr.ts';
import { placeOf } from '../places.ts';

export const cellOf = (each: Expr): Cell | undefined =>
  each.op === 'state' || each.op === 'read' ? (each.ref as Cell) : undefined;

export const updatesOf = (cell: Cell): Expr[] => [
  ...(cell.next ? [cell.next] : []),
  ...cell.writes.flatMap(({ index, value, when }) => [index, value, when]),
];

function reachable(roots: readonly Expr[]): Expr[] {
  const found = new Set(roots);
  const cells = new Set<Cell>();
  for (const each of found) {
    for (const arg of each.args) found.add(arg);
    const cell = cellOf(each);
    if (!cell || cells.has(cell)) continue;
    cells.add(cell);
    for (const update of updatesOf(cell)) found.add(update);
  }
  return [...found];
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
export function inOrder(roots: readonly Expr[]): Expr[] {
  const ordered = new Set<Expr>();
  const open = new Set<Expr>();
  for (const start of reachable(roots).sort((a, b) => a.serial - b.serial)) {
    const path = [{ at: start, visited: 0 }];
    while (path.length > 0) {
      const top = path[path.length - 1];
      open.add(top.at);
      const arg = top.at.args[top.visited++];
      if (!arg) {
        ordered.add(top.at);
        open.delete(top.at);
        path.pop();
      } else if (open.has(arg)) {
        throw loopError(path.slice(path.findIndex(({ at }) => at === arg)).map(({ at }) => at));
      } else if (!ordered.has(arg)) {
        path.push({ at: arg, visited: 0 });
      }
    }
  }
  return [...ordered];
}
