import type { BlockInfo } from '../graph/diagram.ts';
import { type Cell, type Expr, expr, type Referent } from '../graph/expr.ts';
import { boundedIndex, PURE } from './evaluate.ts';
import { cellOf, inOrder } from './order.ts';
import { OPERATIONS, type Op } from './program.ts';

const LITERAL_OF = { real: 'const', bool: 'truth', word: 'bits' } as const;
export const isLiteral = ({ op }: { op: string }): boolean => op === 'const' || op === 'truth' || op === 'bits';
const is = (each: Expr, value: number): boolean => isLiteral(each) && Object.is(each.imm[0], value);

const sameItems = <T>(a: readonly T[], b: readonly T[]): boolean =>
  a.length === b.length && a.every((item, index) => Object.is(item, b[index]));

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);
const mixed = (hash: number, word: number): number => Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);

function hashOf(args: readonly Expr[], imm: readonly number[], referent: number): number {
  let hash = mixed(0, referent);
  for (const arg of args) hash = mixed(hash, arg.serial);
  for (const value of imm) {
    double[0] = value;
    hash = mixed(mixed(hash, halves[0]), halves[1]);
  }
  return hash >> 2;
}

/** Makes operations with constants folded and equal ones shared. No rule changes a single bit of any result. */
export class Simplifier {
  private readonly shared = new Map<number, Expr[]>();
  private readonly referents = new Map<Referent, number>();

  make(op: Op, args: Expr[] = [], imm: readonly number[] = [], ref?: Referent, block?: BlockInfo): Expr {
    const simpler = this.folded(op, args, imm, ref, block) ?? this.rewritten(op, args[0], args[1], args[2]);
    if (simpler) return simpler;
    if (ref !== undefined && !this.referents.has(ref)) this.referents.set(ref, this.referents.size);
    const hash = hashOf(args, imm, ref === undefined ? -1 : (this.referents.get(ref) as number));
    const alike = this.shared.get(hash);
    const known = alike?.find(
      (each) => each.op === op && each.ref === ref && sameItems(each.args, args) && sameItems(each.imm, imm),
    );
    if (known) return known;
    const made = expr(op, args, imm, ref, block);
    if (alike) alike.push(made);
    else this.shared.set(hash, [made]);
    return made;
  }

  number(value: number): Expr {
    return this.make('const', [], [value]);
  }

  private folded(op: Op, args: Expr[], imm: readonly number[], ref?: Referent, block?: BlockInfo): Expr | undefined {
    const type = OPERATIONS[op];
    if (type === 'tuple' || args.length === 0 || !args.every(isLiteral)) return undefined;
    const values = args.map((arg) => arg.imm[0]);
    const value = ref instanceof Float64Array ? ref[boundedIndex(values[0], ref.length)] : PURE[op]?.(values, imm);
    // A NaN or infinity stays an operation, so that the fault can name its block.
    return Number.isFinite(value) ? this.make(LITERAL_OF[type], [], [value as number], undefined, block) : undefined;
  }

  private rewritten(op: Op, a: Expr, b: Expr, c: Expr): Expr | undefined {
    switch (op) {
      case 'mul':
        return is(a, 1) ? b : is(b, 1) ? a : undefined;
      case 'div':
        return is(b, 1) ? a : undefined;
      case 'sub':
        return is(b, 0) ? a : undefined;
      case 'least':
      case 'most':
        return is(a, op === 'least' ? Infinity : -Infinity) ? b : undefined;
      case 'require':
        return is(a, 1) ? b : undefined;
      case 'select':
      case 'gate':
        if (isLiteral(a)) return a.imm[0] ? b : c;
        if (b === c && isLiteral(b)) return b;
        return op === 'select' && a.op === 'not'
          ? this.make('select', [a.args[0], c, b], [], undefined, b.block)
          : undefined;
      case 'not':
        return a.op === 'not' ? a.args[0] : undefined;
      case 'and':
      case 'or':
        return a === b || is(b, op === 'and' ? 1 : 0) ? a : is(a, op === 'and' ? 1 : 0) ? b : undefined;
      case 'eq':
        return this.rewrittenEquality(a, b);
      default:
        return undefined;
    }
  }

  /** Undoes the round trip of a condition through 1 or 0. */
  private rewrittenEquality(a: Expr, b: Expr): Expr | undefined {
    if (a === b && ['param', 'state'].includes(a.op)) return this.make('truth', [], [1]);
    if ((a.op !== 'select' && a.op !== 'gate') || !is(b, 0)) return undefined;
    const [test, then, otherwise] = a.args;
    if (is(then, 1) && is(otherwise, 0)) return this.make('not', [test]);
    return is(then, 0) && is(otherwise, 1) ? test : undefined;
  }

  /** Copies a traced graph, state included, without its wires. Returns the function that finds each copy. */
  copy(roots: readonly Expr[]): (original: Expr) => Expr {
    const copies = new Map<Expr, Expr>();
    const cells = new Map<Cell, Cell>();
    const copyOf = (original: Expr): Expr => copies.get(original) as Expr;
    for (const each of inOrder(roots)) {
      const cell = cellOf(each);
      if (cell && !cells.has(cell)) cells.set(cell, { ...cell, writes: [] });
      const args = each.args.map(copyOf);
      copies.set(
        each,
        each.op === 'wire'
          ? args[0]
          : this.make(each.op, args, each.imm, cell ? cells.get(cell) : each.ref, each.block),
      );
    }
    for (const [{ next, writes }, copy] of cells) {
      copy.next = next && copyOf(next);
      for (const { index, value, when } of writes)
        copy.writes.push({ index: copyOf(index), value: copyOf(value), when: copyOf(when) });
    }
    return copyOf;
  }
}
