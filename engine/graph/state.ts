import { wholeNumber } from '../errors.ts';
import { elementwise } from './elementwise.ts';
import { asCondition, asNumber, type Cell, type Expr, expr, literal } from './expr.ts';
import * as op from './op.ts';
import { blockError, currentTrace, type Shape } from './trace.ts';
import { type Operand, toValue, Value, widen } from './value.ts';

const MOST_ENTRIES = 10_000_000;

/** Block state that is read and written by index, such as a ring buffer. Indexes are kept within its length. */
export class Memory {
  constructor(readonly cell: Cell) {}

  at(index: Operand): Value {
    return elementwise([index], (at) => expr('read', [at], [], this.cell));
  }

  /** Return this from `update`, alone or in an array, to store one value for the next tick. */
  set(index: Operand, value: Operand, when: Operand = 1): Write {
    const [at, stored, condition] = [index, value, when].map(
      (part) => op.expectWidth(part, 1, 'a memory entry').exprs[0],
    );
    return new Write(at, stored, asCondition(condition));
  }
}

export class Write {
  constructor(
    readonly index: Expr,
    readonly value: Expr,
    readonly when: Expr,
  ) {}
}

/** Declares indexed state for a block's `state`. */
export function memory(length: number, initial = 0): Memory {
  return new Memory({ initial, length: wholeNumber('A memory length', length, 1, MOST_ENTRIES), writes: [] });
}

/** Makes a whole update happen only on ticks when a rare condition holds, and skips its work on the others. */
export function onlyWhen<Next extends object>(condition: Operand, next: Next, state: object): Next {
  const guarded = (change: unknown, name: string): unknown => {
    const held = (state as Record<string, Value | Memory>)[name];
    if (!(held instanceof Memory)) return op.when(condition, change as Operand, held ?? 0);
    const [test] = toValue(condition).exprs;
    return ([change].flat() as Write[]).map(
      ({ index, value, when }) => new Write(index, value, both(asCondition(test), when)),
    );
  };
  return Object.fromEntries(Object.entries(next).map(([name, change]) => [name, guarded(change, name)])) as Next;
}

/** `and`, in a form whose second condition is skipped, and cannot fault, unless the first holds. */
const both = (first: Expr, second: Expr): Expr => asCondition(expr('gate', [first, asNumber(second), literal(0)]));

/** One entry of a block's `state`, while the block is traced. */
export interface Variable {
  readonly current: Value | Memory;
  /** Sets the next value, and returns the shape that it needs. */
  assign(next: unknown): Shape;
}

const whileEnabled = (next: Expr, held: Expr): Expr =>
  currentTrace().scope.enabled.reduceRight((inner, enabled) => expr('gate', [enabled, inner, held]), next);

/** The condition, on ticks when every subsystem around is running. */
export const ifEnabled = (condition: Expr): Expr =>
  currentTrace().scope.enabled.reduceRight((inner, enabled) => both(enabled, inner), condition);

function indexedVariable(name: string, declared: Memory): Variable {
  const cell: Cell = { ...declared.cell, writes: [] };
  return {
    current: new Memory(cell),
    assign(next) {
      for (const write of [next ?? []].flat()) {
        if (!(write instanceof Write)) throw blockError(`must update its memory with ${name}.set(index, value).`);
        cell.writes.push({ ...write, when: ifEnabled(write.when) });
      }
      return [];
    },
  };
}

/** `start` on a tick when a subsystem around starts afresh, and otherwise `kept`. */
const unlessReset = (kept: Expr, start: Expr): Expr =>
  currentTrace().scope.resets.reduce((inner, reset) => expr('select', [reset, start, inner]), kept);

/** Whether the block being traced has run, since the start or its last reset. */
function hasRun(): Expr {
  const { tick, scope } = currentTrace();
  if (scope.enabled.length === 0) return asCondition(tick);
  const cell: Cell = { initial: 0, length: 1, writes: [], tellsStart: true };
  const flag = expr('state', [], [], cell);
  cell.next = whileEnabled(literal(1), unlessReset(flag, literal(0)));
  return asCondition(flag);
}

export function variable(name: string, declared: Operand | Memory, assumed: Shape | undefined): Variable {
  if (declared instanceof Memory) return indexedVariable(name, declared);
  const given = toValue(declared);
  const initial = widen(given, assumed?.length ?? given.width);
  const cells = initial.exprs.map(
    (start): Cell => ({ initial: start.op === 'const' ? start.imm[0] : 0, length: 1, writes: [] }),
  );
  const stored = cells.map((cell) => expr('state', [], [], cell));
  // A signal cannot be stored before the run starts, so it is read when its block first runs.
  const isFixed = initial.exprs.map((start) => start.op === 'const');
  const started = isFixed.includes(false) ? hasRun() : undefined;
  const reads = initial.exprs.map((start, index) =>
    unlessReset(isFixed[index] ? stored[index] : expr('select', [started as Expr, stored[index], start]), start),
  );
  const current = new Value(reads, assumed ?? initial.units);
  return {
    current,
    assign(next = current) {
      const value = toValue(next as Operand);
      const width = Math.max(value.width, current.width);
      const [from, to] = [widen(initial, width), widen(value, width)];
      cells.forEach((cell, index) => {
        cell.next = whileEnabled(to.exprs[index], (isFixed[index] ? reads : stored)[index]);
      });
      return to.units.map((unit, index) => unit ?? current.units[index] ?? from.units[index]);
    },
  };
}
