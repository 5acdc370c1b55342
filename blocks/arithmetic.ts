import { type Block, blockError, defineBlock, type Input, op, type Signal } from '../engine/index.ts';
import { conversionFactor } from '../engine/units.ts';
import { combining, unary } from './shapes.ts';

type Matrix = readonly (readonly (number | Signal)[])[];
const isMatrix = (factor: Input | Matrix): factor is Matrix => Array.isArray(factor) && Array.isArray(factor[0]);

/** y = k·u, element by element, or the product with a matrix. The output has no unit unless one is given. */
export const gain = (factor: Input | Matrix, { unit }: { unit?: string } = {}): Block =>
  defineBlock('Gain', {
    output: (input) => op.withUnit(isMatrix(factor) ? op.matVec(factor, input) : op.mul(factor, input), unit),
  });

/** The same quantity in another unit. A signal with no unit is only labelled. */
export const convert = (unit: string): Block =>
  defineBlock('Convert', {
    output(input) {
      const factors = input.units.map((from) => {
        const factor = conversionFactor(from ?? unit, unit);
        if (factor === undefined)
          throw blockError(
            `cannot convert ${from} to ${unit}. Use gain(k, { unit: '${unit}' }) to change the quantity.`,
          );
        return factor;
      });
      return op.withUnit(op.mul(input, factors), unit);
    },
  });

/** y = a + b + … */
export const sum = combining('Sum', op.add);
/** y = a − b. */
export const subtract: (a: Input, b: Input) => Signal = combining('Subtract', op.sub);
/** y = a · b · … */
export const product = combining('Product', op.mul);
/** y = a / b. */
export const divide: (a: Input, b: Input) => Signal = combining('Divide', op.div);
/** The least of its inputs, or of one vector's elements. */
export const min = combining('Min', (...inputs) => op.min(...(inputs.length === 1 ? inputs[0].elements() : inputs)));
/** The greatest of its inputs, or of one vector's elements. */
export const max = combining('Max', (...inputs) => op.max(...(inputs.length === 1 ? inputs[0].elements() : inputs)));
/** y = |u|. */
export const abs = unary('Abs', op.abs);
