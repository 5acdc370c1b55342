import { isSignal } from '../engine/graph/signal.ts';
import { type Operand, op, type Signal, type Value } from '../engine/index.ts';

export type Entries = ArrayLike<number | Signal>;

/** Reads a list by index, kept within the list. Plain numbers are stored once, as a table. */
export function reader(entries: Entries): (index: Operand) => Value {
  if (Array.isArray(entries) && entries.some(isSignal)) {
    return (index) =>
      entries.reduce(
        (before: Value, entry, place) => op.select(op.ge(index, place), entry, before),
        op.vector(entries[0]),
      );
  }
  const isPlain = Array.isArray(entries) && entries.every((entry) => typeof entry === 'number');
  const data = isPlain ? new Float64Array(entries) : (entries as ArrayLike<number>);
  return (index) => op.table(data, index);
}
