import { blockError, defineBlock, type Input, op, type Signal } from '../engine/index.ts';
import { combining } from './shapes.ts';

/** Joins scalars and vectors into one vector. */
export const mux = combining('Mux', op.vector);

/** Splits a vector into its elements. For a signal that comes straight from `feedback`, give their `count`. */
export function demux(input: Input, count?: number): Signal[] {
  const ports = defineBlock('Demux', {
    output: (vector) =>
      Object.fromEntries(
        op
          .expectWidth(vector, count ?? vector.width)
          .elements()
          .entries(),
      ),
  })(input);
  return Object.values(ports);
}

/** y = a if the condition is not 0, else b. Only the chosen side can fault. */
export const select: (condition: Input, a: Input, b: Input) => Signal = combining('Select', (...inputs) => {
  if (inputs.length !== 3) throw blockError(`takes a condition and two inputs, not ${inputs.length - 1}.`);
  return op.select(inputs[0], inputs[1], inputs[2]);
});
