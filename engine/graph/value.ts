import { sameUnit } from '../units.ts';
import { currentAuthor, type Expr, literal } from './expr.ts';
import { isBus, isSignal, type Signal, WIRE } from './signal.ts';
import { blockError, mismatch, type Shape } from './trace.ts';

/** A symbolic number or vector inside a block's equations. Combine values with the functions of `op`. */
export class Value {
  constructor(
    readonly exprs: readonly Expr[],
    readonly units: Shape = exprs.map(() => undefined),
  ) {}

  get width(): number {
    return this.exprs.length;
  }

  /** One element of a vector, counted from 0. */
  at(index: number): Value {
    if (index in this.exprs) return new Value([this.exprs[index]], [this.units[index]]);
    mismatch(`takes element ${index} of a signal of width ${this.width}. Elements count from 0.`);
    return this.at(0);
  }

  /** Every element, as scalars. */
  elements(): Value[] {
    return this.exprs.map((_, index) => this.at(index));
  }

  valueOf(): never {
    throw blockError('uses a symbolic value as a plain number. In equations write op.add(a, b), not a + b.');
  }
}

/** Whatever an equation can compute with. An array is a vector. */
export type Operand = Value | Signal | number | readonly Operand[];

/** Elements are passed as arguments, and the stack holds only so many. */
const WIDEST = 20_000;

export function toValue(operand: Operand, port = ''): Value {
  if (operand instanceof Value) return operand;
  if (isSignal(operand)) {
    const { value, source } = operand[WIRE];
    const block = currentAuthor();
    if (!block) throw blockError('uses op outside a block. On signals use the blocks, or write one with defineBlock.');
    if (port || !block.inputs.some(({ from }) => from === source)) block.inputs.push({ port, from: source });
    return value;
  }
  if (Array.isArray(operand) && operand.length > 0) {
    const parts: Value[] = operand.map((part, index) => toValue(part, port && `${port}[${index}]`));
    const width = parts.reduce((sum, part) => sum + part.width, 0);
    if (width > WIDEST)
      throw blockError(
        `has a vector of ${width} elements, and the limit is ${WIDEST}. For one value a tick, use series().`,
      );
    if (parts.length === 1) return parts[0];
    return new Value(
      parts.flatMap(({ exprs }) => exprs),
      parts.flatMap(({ units }) => units),
    );
  }
  if (typeof operand === 'number' && !Number.isNaN(operand)) return new Value([literal(operand)]);
  if (isBus(operand))
    throw blockError(`was given a bus where it needs one signal. Pick one of: ${Object.keys(operand).join(', ')}.`);
  if (typeof operand === 'string' && /^-?\.?\d/.test(operand))
    throw blockError(
      `was given the text "${operand}" where it needs a signal or a number. Write constant('${operand}').`,
    );
  const shown =
    typeof operand === 'function'
      ? 'a block with no input (call it, or pipe into it)'
      : (JSON.stringify(operand) ?? 'undefined');
  throw blockError(`was given ${typeof operand === 'number' ? 'NaN' : shown} where it needs a signal or a number.`);
}

/** Repeats a scalar to `width`. A vector of another width is a mismatch. */
export function widen(value: Value, width: number): Value {
  if (value.width === width) return value;
  if (value.width !== 1) {
    mismatch(`combines widths ${value.width} and ${width}. Vectors must have the same width, or one must be a scalar.`);
  }
  return new Value(Array(width).fill(value.exprs[0]), Array(width).fill(value.units[0]));
}

/** The unit that values share at one element. Values with no unit go with any. */
export function sharedUnit(values: readonly Value[], element: number): string | undefined {
  let first: string | undefined;
  for (const { units } of values) {
    const other = units[element];
    first ??= other;
    if (first && other && !sameUnit(other, first))
      mismatch(`combines ${first} with ${other}. Convert one of them first, with convert('${first}').`);
  }
  return first;
}

export const sameShape = (a: Shape, b: Shape): boolean => a.length === b.length && a.every((unit, i) => unit === b[i]);
