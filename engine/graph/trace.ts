import type { Observable } from 'rxjs';
import { InputError } from '../errors.ts';
import { here, placeOf } from '../places.ts';
import type { BlockInfo } from './diagram.ts';
import { type Cell, currentAuthor, type Expr, expr, literal, operationsMade } from './expr.ts';
import type { Value } from './value.ts';

/** The width and units of a value, as one unit for each element. */
export type Shape = readonly (string | undefined)[];

export interface Scope {
  readonly within: readonly string[];
  /** Conditions that must all hold for the blocks inside to update, outermost first. */
  readonly enabled: readonly Expr[];
  /** On a tick when any of these holds, the blocks inside start from their initial state. */
  readonly resets: readonly Expr[];
  /** The sample time inside, in ticks. */
  readonly period: number;
  readonly namesUsed: Map<string, number>;
}

/** An Observable that feeds the input of the same name. */
export interface Feed {
  readonly name: string;
  readonly source: Observable<number | readonly number[]>;
  readonly take: 'each' | 'latest';
  readonly initial?: number | readonly number[];
}

export interface Mark {
  readonly name: string;
  readonly role: 'sensor' | 'actuator';
  /** What the diagram computes for it, whether or not the mark is fed from outside. */
  readonly modelled: Value;
}

const MOST_BLOCKS = 100_000;
/** Counted as they are written, before any is shared or dropped. */
const MOST_WRITTEN = 4_000_000;
/** Noting a block's line costs more than tracing it. Later blocks were wired in a loop, and go by their paths. */
const MOST_SITES = 2000;

/** Everything that one call of a scenario's `diagram` produces. */
export class Trace {
  readonly blocks: BlockInfo[] = [];
  /** Each block's outputs, by path, or by `path.port` where there are several. */
  readonly wires = new Map<string, Value>();
  readonly stops: { reason: string; failed: boolean; when: Expr }[] = [];
  /** Wiring that must wait until the whole diagram is known. */
  readonly closers: (() => void)[] = [];
  readonly marks: Mark[] = [];
  readonly inputs: { name: string; value: Value }[] = [];
  readonly feeds: Feed[] = [];
  readonly hostCalls: Expr[] = [];
  readonly loopWires: Expr[] = [];
  readonly clock: Cell = { initial: 0, length: 1, writes: [] };
  readonly tick = expr('state', [], [], this.clock);
  readonly seed = expr('param');
  scope: Scope = { within: [], enabled: [], resets: [], period: 1, namesUsed: new Map() };
  /** Every sample time in use, in ticks. */
  readonly periods = new Set([1]);
  loopsOpened = 0;
  /** Set when a loop turned out to have another shape than was assumed, so the diagram must be traced again. */
  reshaped = false;
  /** The first width or unit mismatch. It counts only once every shape has settled. */
  mismatch?: InputError;

  constructor(
    readonly tickNs: number,
    /** The marks whose values come from outside. */
    readonly fed: ReadonlySet<string>,
    readonly loopShapes: Map<string, Shape>,
    readonly linearizing = false,
  ) {
    this.clock.next = expr('add', [this.tick, literal(1)]);
  }

  /** `name`, numbered if the current subsystem already has one. */
  uniqueName(name: string): string {
    const count = (this.scope.namesUsed.get(name) ?? 0) + 1;
    this.scope.namesUsed.set(name, count);
    return count === 1 ? name : this.uniqueName(`${name} ${count}`);
  }

  place(kind: string, label = kind): BlockInfo {
    if (this.blocks.length === MOST_BLOCKS) {
      throw new InputError(`The diagram has more than ${MOST_BLOCKS} blocks, which is the limit${placeOf(here())}.`);
    }
    if (operationsMade() - this.tick.serial > MOST_WRITTEN)
      throw new InputError(
        `The diagram's equations have more than ${MOST_WRITTEN} operations, which is the limit${placeOf(here())}.`,
      );
    const site = this.blocks.length < MOST_SITES ? here() : undefined;
    const [name, { within }] = [this.uniqueName(label), this.scope];
    const block = { kind, name, within, path: [...within, name].join('/'), site, inputs: [], outputs: [] };
    this.blocks.push(block);
    return block;
  }

  /** A value that is written from outside before each tick. */
  inputElements(width: number): Expr[] {
    return Array.from({ length: width }, (_, element) => expr('input', [], [this.inputs.length, element]));
  }
}

let active: Trace | undefined;

export function currentTrace(): Trace {
  if (active) return active;
  throw new InputError(`A block was wired outside a scenario${placeOf(here())}. Move it into diagram().`);
}

export function tracing<T>(trace: Trace, body: () => T): T {
  const [outer, frames] = [active, Error.stackTraceLimit];
  active = trace;
  // An error from deep in a block's equations must still reach the user's line.
  Error.stackTraceLimit = Math.max(frames, 40);
  try {
    return body();
  } finally {
    active = outer;
    Error.stackTraceLimit = frames;
  }
}

/** An error that starts with the block being traced and its line in the user's file. */
export function blockError(problem: string): InputError {
  const block = currentAuthor();
  return new InputError(`${block?.path ?? 'The diagram'}${placeOf(block?.site ?? here())} ${problem}`);
}

/** Reports a mismatch that may vanish once the widths and units around a loop are known. */
export function mismatch(problem: string): void {
  currentTrace().mismatch ??= blockError(problem);
}
