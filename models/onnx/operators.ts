import { InputError } from '../../engine/errors.ts';
import type { Arithmetic, Chain } from './chain.ts';
import { type Attribute, ELEMENT } from './protobuf.ts';
import type { Constant } from './tensors.ts';

export interface Call {
  /** The node's inputs, with undefined for the one that carries the signal. */
  readonly operands: readonly (Constant | undefined)[];
  readonly attributes: Readonly<Record<string, Attribute | undefined>>;
  /** Whether only changes of shape or type come after this node. */
  readonly isLast: boolean;
}

export const ACTIVATION_OPERATORS = { logsig: 'Sigmoid', tansig: 'Tanh', relu: 'Relu' } as const;

/** A constant as one number for each element of the signal. */
function perElement({ dims, values }: Constant, width: number): number[] {
  if (values.length === 1) return Array(width).fill(values[0]);
  if (values.length === width && dims.at(-1) === width) return Array.from(values);
  throw new InputError(`has a constant of shape [${dims}] for a signal of width ${width}.`);
}

const arithmetic =
  (operation: Arithmetic) =>
  (chain: Chain, { operands: [left, right] }: Call): void => {
    const constant = left ?? right;
    if (!constant) throw new InputError('lacks its second input.');
    if (left && operation === 'Div') throw new InputError('divides by the signal, which no layer does.');
    const isFromConstant = left && operation === 'Sub';
    if (isFromConstant) chain.arithmetic('Mul', Array(chain.width).fill(-1));
    chain.arithmetic(isFromConstant ? 'Add' : operation, perElement(constant, chain.width));
  };

function product(chain: Chain, { operands: [signal, matrix, bias], attributes }: Call): void {
  if (signal || !matrix || attributes.transA?.int)
    throw new InputError('must multiply the signal, as a row, by a constant matrix on its right.');
  const [alpha, beta] = [attributes.alpha, attributes.beta].map((factor) => (factor ? (factor.float ?? 0) : 1));
  const [{ dims, values }, isTransposed] = [matrix, attributes.transB?.int];
  const [columns, rows = 1] = isTransposed ? dims.toReversed() : dims;
  if (dims.length > 2 || columns !== chain.width)
    throw new InputError(`has weights of shape [${dims}] for a signal of width ${chain.width}.`);
  const [rowStride, columnStride] = isTransposed ? [columns, 1] : [1, rows];
  const weights = Array.from({ length: rows }, (_, row) => {
    const neuron: number[] = [];
    for (let column = 0; column < columns; column++)
      neuron.push(alpha * values[row * rowStride + column * columnStride]);
    return neuron;
  });
  chain.product(weights);
  if (bias)
    chain.arithmetic(
      'Add',
      perElement(bias, rows).map((each) => beta * each),
    );
}

/** scikit-learn's StandardScaler: (x − offset) · scale. */
function scaler(chain: Chain, { attributes: { offset, scale } }: Call): void {
  for (const [operation, values] of [
    ['Sub', offset?.floats],
    ['Mul', scale?.floats],
  ] as const) {
    if (values?.length) chain.arithmetic(operation, perElement({ dims: [values.length], values }, chain.width));
  }
}

/** (x − mean) / √(variance + ε) · scale + bias, with the statistics that training left. */
function batchNormalization(chain: Chain, { operands: [, ...constants], attributes }: Call): void {
  if (attributes.training_mode?.int) throw new InputError('is in training mode. Call model.eval() before exporting.');
  if (constants.filter(Boolean).length !== 4) throw new InputError('needs a constant scale, bias, mean and variance.');
  const [scale, bias, mean, variance] = constants.map((each) => perElement(each as Constant, chain.width));
  const epsilon = attributes.epsilon ? (attributes.epsilon.float ?? 0) : 1e-5;
  chain.arithmetic('Sub', mean);
  chain.arithmetic(
    'Mul',
    scale.map((each, index) => each / Math.sqrt(variance[index] + epsilon)),
  );
  chain.arithmetic('Add', bias);
}

function keepsRows(isKept: boolean, { isLast }: Call): void {
  if (!isKept && !isLast)
    throw new InputError('changes the shape of the signal between layers. Keep it [batch, width] throughout.');
}

/** What exporters put around layers. None of it changes a number. */
export const PLUMBING: Record<string, (chain: Chain, call: Call) => void> = {
  Identity() {},
  Cast(_chain, { attributes: { to } }) {
    if (to?.int !== ELEMENT.float && to?.int !== ELEMENT.double)
      throw new InputError('casts to a type other than float or double.');
  },
  Flatten: (_chain, call) => keepsRows([1, -1].includes(call.attributes.axis?.int ?? 1), call),
  Reshape(chain, call) {
    const shape = Array.from(call.operands[1]?.values ?? []);
    keepsRows(shape.at(-1) === chain.width || ['0,-1', '1,-1', '-1'].includes(shape.join()), call);
  },
  Squeeze() {},
  Unsqueeze(chain, call) {
    const axes = Array.from(call.operands[1]?.values ?? call.attributes.axes?.ints ?? []);
    // Any other axis may be the last, which would turn the row into a column.
    keepsRows(chain.width === 1 || axes.every((axis) => axis === 0 || axis < -1), call);
  },
};

/** Each operator's effect on the chain. An error's message goes on from the node's name. */
export const OPERATORS: typeof PLUMBING = {
  Gemm: product,
  MatMul: product,
  Add: arithmetic('Add'),
  Sub: arithmetic('Sub'),
  Mul: arithmetic('Mul'),
  Div: arithmetic('Div'),
  Sigmoid: (chain) => chain.closeLayer('logsig'),
  Tanh: (chain) => chain.closeLayer('tansig'),
  Relu: (chain) => chain.closeLayer('relu'),
  Scaler: scaler,
  BatchNormalization: batchNormalization,
};
