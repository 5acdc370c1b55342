import type { Op } from '../compile/program.ts';
import type { BlockInfo } from './diagram.ts';

/** One scalar of block state, or a whole array of it. */
export interface Cell {
  readonly initial: number;
  readonly length: number;
  /** It is 0 until its block has run, and so says when other cells take their initial signals. */
  readonly tellsStart?: boolean;
  next?: Expr;
  readonly writes: { index: Expr; value: Expr; when: Expr }[];
}

/** A block that runs JavaScript. `start` is called once a run and returns the function for each tick. */
export interface Host {
  readonly path: string;
  start(): { step(input: Float64Array): ArrayLike<number>; stop?(): void };
}

/** What an operation refers to besides its arguments. */
export type Referent = Cell | Host | Float64Array | string;

/** One scalar operation of a traced equation. A `wire` passes its argument on; a loop's wire gets it late. */
export interface Expr {
  readonly op: Op | 'wire';
  readonly args: Expr[];
  readonly imm: readonly number[];
  readonly ref?: Referent;
  readonly block?: BlockInfo;
  readonly serial: number;
  /** For walks over the graph, which would spend most of their time on a Set. */
  mark: number;
}

const NONE: readonly number[] = [];
let serial = 0;
let author: BlockInfo | undefined;

export function expr(op: Expr['op'], args: Expr[] = [], imm = NONE, ref?: Referent, block = author): Expr {
  return { op, args, imm, ref, block, serial: serial++, mark: 0 };
}

/** How many operations have been made since the process began. */
export const operationsMade = (): number => serial;

export const literal = (value: number): Expr => expr('const', [], [value]);
export const asNumber = (condition: Expr): Expr => expr('select', [condition, literal(1), literal(0)]);
export const asCondition = (value: Expr): Expr => expr('not', [expr('eq', [value, literal(0)])]);

/** The block whose equations are being traced. */
export const currentAuthor = (): BlockInfo | undefined => author;

/** Credits every operation that `body` makes to `block`. */
export function authoredBy<T>(block: BlockInfo | undefined, body: () => T): T {
  const outer = author;
  author = block;
  try {
    return body();
  } finally {
    author = outer;
  }
}
