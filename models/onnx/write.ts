import type { Channel, Network } from '../../blocks/neural.ts';
import { choose } from '../../engine/errors.ts';
import { ACTIVATION_OPERATORS } from './operators.ts';
import {
  type Attribute,
  ELEMENT,
  encodeModel,
  INT_ATTRIBUTE,
  METADATA_KEY,
  type OnnxNode,
  type OnnxPort,
  type Tensor,
} from './protobuf.ts';
import { type Precision, tensorOf } from './tensors.ts';

// Old enough for every runtime in use, and new enough to have all these operators for doubles.
const [IR_VERSION, OPERATOR_SET] = [7, 14];

/** An ONNX model from `input` [batch, inputs] to `output` [batch, outputs], with the scaling in its graph. */
export function onnxBytes({ inputs, layers, outputs, ...rest }: Network, precision: Precision = 'double'): Uint8Array {
  const element = choose('precision', precision, { double: ELEMENT.double, float: ELEMENT.float });
  const [nodes, initializers]: [OnnxNode[], Tensor[]] = [[], []];
  const add = (operator: string, name: string, constants: Tensor[] = [], attributes: Attribute[] = []): void => {
    const operands = [nodes.at(-1)?.name ?? 'input', ...constants.map((each) => each.name as string)];
    nodes.push({ operator, name, inputs: operands, outputs: [name], attributes });
    initializers.push(...constants);
  };
  const vector = (name: string, values: readonly number[]): Tensor =>
    tensorOf(name, [values.length], values, precision);
  const scaling = (side: string, channels: readonly Channel[], key: 'mean' | 'std'): Tensor[] => [
    vector(
      `${side}.${key}`,
      channels.map((channel) => channel[key]),
    ),
  ];

  add('Sub', 'centred', scaling('input', inputs, 'mean'));
  add('Div', 'normalized', scaling('input', inputs, 'std'));
  for (const [index, { weights, bias, activation }] of layers.entries()) {
    const name = `layer${index + 1}`;
    const matrix = tensorOf(`${name}.weights`, [weights.length, weights[0].length], weights.flat(), precision);
    add(
      'Gemm',
      `${name}.sums`,
      [matrix, vector(`${name}.bias`, bias)],
      [{ name: 'transB', type: INT_ATTRIBUTE, int: 1 }],
    );
    if (activation !== 'linear') add(ACTIVATION_OPERATORS[activation], name);
  }
  add('Mul', 'scaled', scaling('output', outputs, 'std'));
  add('Add', 'output', scaling('output', outputs, 'mean'));

  const port = (name: string, size: number): OnnxPort[] => [
    { name, type: { tensor: { element, shape: { dims: [{ name: 'batch' }, { size }] } } } },
  ];
  const labels = (channels: readonly Channel[]) => channels.map(({ mean: _mean, std: _std, ...label }) => label);
  return encodeModel({
    irVersion: IR_VERSION,
    producer: 'tickwire',
    operatorSets: [{ domain: '', version: OPERATOR_SET }],
    graph: {
      name: 'network',
      nodes,
      initializers,
      inputs: port('input', inputs.length),
      outputs: port('output', outputs.length),
    },
    metadata: [
      { key: METADATA_KEY, value: JSON.stringify({ ...rest, inputs: labels(inputs), outputs: labels(outputs) }) },
    ],
  });
}
