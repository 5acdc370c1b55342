import type { Expr } from './expr.ts';
import { blockError } from './trace.ts';
import { type Operand, sharedUnit, toValue, Value, widen } from './value.ts';

/**
 * Applies a scalar operation to each element, repeating scalars. The operands from `sameUnitFrom` on must share a
 * unit, which the result keeps; without it the result has none.
 */
export function elementwise(
  operands: readonly Operand[],
  scalar: (...args: Expr[]) => Expr,
  sameUnitFrom?: number,
): Value {
  if (operands.length === 0) throw blockError('needs at least one input.');
  const given = operands.map((operand) => toValue(operand));
  const width = given.reduce((widest, value) => Math.max(widest, value.width), 1);
  const values = given.map((value) => widen(value, width));
  const exprs = values[0].exprs.map((_, index) => scalar(...values.map((value) => value.exprs[index])));
  if (sameUnitFrom === undefined) return new Value(exprs);
  const sharing = values.slice(sameUnitFrom);
  return new Value(
    exprs,
    exprs.map((_, index) => sharedUnit(sharing, index)),
  );
}
