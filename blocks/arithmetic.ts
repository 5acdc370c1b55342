import { checkSettings } from '../engine/errors.ts';
import { mismatch } from '../engine/graph/trace.ts';
import { type Block, blockError, defineBlock, type Input, op, type Signal } from '../engine/index.ts';
import { conversion } from '../engine/units.ts';
import { binary, reducing, unary } from './shapes.ts';

type Matrix = readonly (readonly (number | Signal)[])[];
const isMatrix = (factor: Input | Matrix): factor is Matrix => Array.isArray(factor) && Array.isArray(factor[0]);

/** y = k·u, element by element, or the product with a matrix. The output has no unit unless one is given. */
export function gain(factor: Input | Matrix, options: { unit?: string } = {}): Block {
  const { unit } = checkSettings('Gain', options, 'unit');
  return defineBlock('Gain', {
    output: (input) => op.withUnit(isMatrix(factor) ? op.matVec(factor, input) : op.mul(factor, input), unit),
  });
}

/** The same quantity in another unit. Its input must have a unit. */
export const convert = (unit: string): Block =>
  defineBlock('Convert', {
    output(input) {
      const converted = input.units.map((from, index) => {
        if (from === undefined)
          mismatch(
            `cannot tell the unit of its input, which gains, products and integrators drop. State it first, as in gain(1, { unit: 'm' }).`,
          );
        const found = conversion(from ?? unit, unit);
        if (!found)
          throw blockError(
            `cannot convert ${from} to ${unit}. Use gain(k, { unit: '${unit}' }) to change the quantity.`,
          );
        const scaled = op.mul(input.at(index), found.factor);
        return found.offset === 0 ? scaled : op.add(scaled, found.offset);
      });
      return op.withUnit(converted, unit);
    },
  });

/** y = a + b + …, or the sum of one vector's elements. */
export const sum = reducing('Sum', op.add);
/** y = a − b. */
export const subtract = binary('Subtract', op.sub);
/** y = a · b · …, or the product of one vector's elements. */
export const product = reducing('Product', op.mul);
/** y = a / b. */
export const divide = binary('Divide', op.div);
/** The least of its inputs, or of one vector's elements. */
export const min = reducing('Min', op.min);
/** The greatest of its inputs, or of one vector's elements. */
export const max = reducing('Max', op.max);
/** y = |u|. */
export const abs = unary('Abs', op.abs);
/** y = −u. */
export const negate = unary('Negate', op.neg);
/** `dot(a, b)` = a₁b₁ + a₂b₂ + … */
export const dot = binary('Dot Product', (a, b) => op.add(...op.mul(a, b).elements()));
