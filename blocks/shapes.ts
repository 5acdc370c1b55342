import { defineBlock, type Input, type Operand, type Signal, type Value } from '../engine/index.ts';

/** A block with any number of inputs and no state. */
export const combining =
  (kind: string, equation: (...inputs: Value[]) => Operand) =>
  (...inputs: Input[]): Signal =>
    defineBlock(kind, { output: (ports: Record<string, Value>) => equation(...Object.values(ports)) })(
      Object.fromEntries(inputs.map((input, index) => [index + 1, input])),
    );

export interface Unary {
  (): (input: Input) => Signal;
  (input: Input): Signal;
}

/** A block with one input and no settings: `abs(x)`, `x.pipe(abs)` and `x.pipe(abs())` are the same. */
export function unary(kind: string, equation: (input: Value) => Operand): Unary {
  const block = defineBlock(kind, { output: equation });
  return ((...input: [Input?]) => (input.length === 0 ? block : block(...input))) as Unary;
}
