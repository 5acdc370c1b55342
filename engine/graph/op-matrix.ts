import { type ActivationName, ROUTINE_NAMES } from '../compile/routines.ts';
import { checkSettings } from '../errors.ts';
import { expr } from './expr.ts';
import * as op from './op-basic.ts';
import * as functions from './op-functions.ts';
import { blockError } from './trace.ts';
import { type Operand, toValue, Value } from './value.ts';

/** With no more weights than this, a product is written out, so that a zero weight is no wire at all. */
const SMALL = 36;
const MOST_WEIGHTS = 20_000_000;

/** `activation(bias + matrix · x)`, each row summed from left to right. A large constant matrix stays a loop. */
export function matVec(
  matrix: readonly (readonly Operand[])[],
  x: Operand,
  options: { bias?: readonly Operand[]; activation?: ActivationName } = {},
): Value {
  const { bias, activation } = checkSettings('matVec', options, 'bias activation');
  const [rows, columns] = [matrix.length, matrix[0]?.length];
  if (!columns || matrix.some((row) => row.length !== columns) || (bias && bias.length !== rows)) {
    throw blockError('needs a matrix whose rows all have the same length, and as many biases as rows.');
  }
  if (rows * columns > MOST_WEIGHTS)
    throw blockError(`has ${rows * columns} weights, and the limit is ${MOST_WEIGHTS}.`);
  const input = op.expectWidth(x, columns);
  const terms = matrix.flatMap((row, index) => [bias?.[index] ?? 0, ...row]);
  const used = terms.reduce<number>((count, term) => count + Number(term !== 0), 0);
  const isDense = used * 4 > terms.length && (activation !== undefined || used > SMALL);
  if (isDense && terms.every(Number.isFinite)) {
    const imm = [rows, activation ? ROUTINE_NAMES.indexOf(activation) : -1];
    const product = expr('matvec', [...input.exprs], imm, Float64Array.from(terms as number[]));
    return new Value(matrix.map((_, row) => expr('element', [product], [row])));
  }
  const sums = matrix.map((row, index) => {
    const products = row.flatMap((weight, column) => (weight === 0 ? [] : op.mul(weight, input.at(column))));
    const all = bias ? [op.withUnit(bias[index], undefined), ...products] : products;
    return all.length > 0 ? op.add(...all) : 0;
  });
  return activation ? functions[activation](sums) : toValue(sums);
}
