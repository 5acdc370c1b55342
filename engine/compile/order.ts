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

function reachable(roots: readonly Expr[]): Expr[] {
  const [found, cells, seen] = [[] as Expr[], new Set<Cell>(), ++lastMark];
  const visit = (each: Expr): void => {
    if (each.mark !== seen) found.push(each);
    each.mark = seen;
  };
  roots.forEach(visit);
  for (let index = 0; index < found.length; index++) {
    found[index].args.forEach(visit);
    const cell = cellOf(found[index]);
    if (!cell || cells.has(cell)) continue;
    cells.add(cell);
    updatesOf(cell).forEach(visit);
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
export function inOrder(roots: readonly Expr[]): Expr[] {
  const starts = reachable(roots).sort((a, b) => a.serial - b.serial);
  const [open, done] = [++lastMark, ++lastMark];
  const ordered: Expr[] = [];
  const path: Expr[] = [];
  const argsVisited: number[] = [];
  const enter = (each: Expr): void => {
    if (each.mark === open) throw loopError(path.slice(path.indexOf(each)));
    if (each.mark === done) return;
    each.mark = open;
    path.push(each);
    argsVisited.push(0);
  };
  for (const start of starts) {
    enter(start);
    while (path.length > 0) {
      const top = path[path.length - 1];
      const place = argsVisited[path.length - 1]++;
      if (place < top.args.length) {
        enter(top.args[place]);
        continue;
      }
      top.mark = done;
      ordered.push(top);
      path.pop();
      argsVisited.pop();
    }
  }
  return ordered;
}
