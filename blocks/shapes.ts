import { checkSettings, type NamesOf } from '../engine/errors.ts';
import { isSignal } from '../engine/graph/signal.ts';
import {
  type Block,
  blockError,
  defineBlock,
  type Input,
  type Operand,
  type Signal,
  type Value,
} from '../engine/index.ts';

/** A block with any number of inputs and no state. */
export const combining =
  (kind: string, equation: (...inputs: Value[]) => Operand) =>
  (...inputs: Input[]): Signal =>
    defineBlock(kind, { output: (ports: Record<string, Value>) => equation(...Object.values(ports)) })(
      Object.fromEntries(inputs.map((input, index) => [index + 1, input])),
    );

/** The same, except that a lone vector gives its elements as the inputs. */
export const reducing = (kind: string, equation: (...inputs: Value[]) => Operand) =>
  combining(kind, (...inputs) => equation(...(inputs.length === 1 ? inputs[0].elements() : inputs)));

export interface Binary {
  (a: Input, b: Input): Signal;
  (b: Input): (a: Input) => Signal;
}

/** A block with two inputs and no state: `pow(x, 2)` and `x.pipe(pow(2))` are the same. */
export function binary(kind: string, equation: (a: Value, b: Value) => Operand): Binary {
  const block = combining(kind, (...inputs) => {
    if (inputs.length !== 2) throw blockError(`takes two inputs, not ${inputs.length}.`);
    return equation(inputs[0], inputs[1]);
  });
  return ((...inputs: Input[]) =>
    inputs.length === 1 ? (a: Input) => block(a, inputs[0]) : block(...inputs)) as Binary;
}

export interface Unary {
  (): (input: Input) => Signal;
  (input: Input): Signal;
}

/** A block with one input and no settings: `abs(x)`, `x.pipe(abs)` and `x.pipe(abs())` are the same. */
export function unary(kind: string, equation: (input: Value) => Operand): Unary {
  const block = defineBlock(kind, { output: equation });
  return ((...input: [Input?]) => (input.length === 0 ? block : block(...input))) as Unary;
}

export interface WithDefaults<Options> {
  (options?: Options): Block;
  (input: Input): Signal;
}

/** A block whose settings can all be left out: `rms(x)`, `x.pipe(rms)` and `x.pipe(rms())` are the same. */
export const withDefaults = <Options extends object, Text extends string>(
  kind: string,
  names: NamesOf<Options, Text>,
  make: (options: Options) => Block,
) =>
  ((given: Input | Options = {} as Options) =>
    isSignal(given) || typeof given === 'number' || Array.isArray(given)
      ? make({} as Options)(given as Input)
      : make(checkSettings<Options, Text>(kind, given as Options, names))) as WithDefaults<Options>;
