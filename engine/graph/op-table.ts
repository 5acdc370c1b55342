import { elementwise } from './elementwise.ts';
import { expr } from './expr.ts';
import { blockError } from './trace.ts';
import type { Operand, Value } from './value.ts';

/**
 * `values[index]`, with the index rounded down and kept within the table. Pass the same Float64Array to read one
 * table in several places without storing it twice.
 */
export function table(values: ArrayLike<number>, index: Operand): Value {
  if (!(values?.length > 0)) throw blockError('needs at least one value.');
  if (Array.isArray(values)) {
    const odd = values.findIndex((value) => typeof value !== 'number');
    if (odd >= 0) throw blockError(`needs plain numbers, but value ${odd} is not one.`);
  }
  const data = values instanceof Float64Array ? values : Float64Array.from(values);
  return elementwise([index], (at) => expr('table', [at], [], data));
}
