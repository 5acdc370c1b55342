import type { Network } from '../../blocks/neural.ts';
import { InputError, messageOf } from '../../engine/errors.ts';
import { readBytes } from '../../engine/files.ts';
import { Chain, type Scaling } from './chain.ts';
import { OPERATORS, PLUMBING } from './operators.ts';
import {
  decodeModel,
  ELEMENT,
  type Graph,
  METADATA_KEY,
  type Model,
  type OnnxNode,
  type OnnxPort,
} from './protobuf.ts';
import { type Constant, constantOf } from './tensors.ts';

const STANDARD_DOMAINS = ['', 'ai.onnx', 'ai.onnx.ml'];
const MOST_INPUTS = 1_000_000;

/** For operators that PyTorch adds to a network which is plain otherwise. */
const CURES = new Map([
  ['Shape', ' Shape comes from view() or flatten(): use nn.Flatten() or squeeze(-1) instead.'],
  ['Dropout', ' Dropout goes away if you call model.eval() before exporting.'],
]);

const operatorOf = ({ domain = '', operator }: OnnxNode): string =>
  STANDARD_DOMAINS.includes(domain) ? operator : `${domain}.${operator}`;

function refuseUnknown(nodes: readonly OnnxNode[]): void {
  const known = [...Object.keys(OPERATORS), ...Object.keys(PLUMBING), 'Constant'];
  const unknown = [...new Set(nodes.map(operatorOf))].filter((operator) => !known.includes(operator));
  if (unknown.length === 0) return;
  throw new InputError(
    `it uses the operator${unknown.length > 1 ? 's' : ''} ${unknown.join(', ')}. ` +
      `Only a plain multilayer network can be read, made of ${known.join(', ')}.` +
      unknown.map((operator) => CURES.get(operator) ?? '').join(''),
  );
}

/** The constants by name, and the nodes that are left to work on the signal. */
function separate({ nodes, initializers }: Graph, path: string, limitMegabytes: number) {
  const files = new Map<string, Uint8Array>();
  const read = (file: string): Uint8Array =>
    files.get(file) ?? (files.set(file, readBytes(file, limitMegabytes)).get(file) as Uint8Array);
  const constants = new Map(initializers.map((tensor) => [tensor.name, constantOf(tensor, path, read)]));
  const steps: OnnxNode[] = [];
  for (const node of nodes) {
    const { operator, inputs, outputs, attributes } = node;
    if (operator === 'Constant') {
      const { tensor, floats = [], ints = [], float, int } = attributes[0] ?? {};
      const values = [...floats, ...ints, float ?? int ?? []].flat();
      constants.set(
        outputs[0],
        tensor ? constantOf({ ...tensor, name: outputs[0] }, path, read) : { dims: [values.length], values },
      );
    } else if (operator === 'Identity' && constants.has(inputs[0])) {
      // PyTorch stores equal tensors once, and copies them so.
      constants.set(outputs[0], constants.get(inputs[0]) as Constant);
    } else steps.push(node);
  }
  return { constants, steps };
}

function onlyOne(ports: readonly OnnxPort[], what: string): OnnxPort {
  if (ports.length === 1) return ports[0];
  const names = ports.map(({ name }) => `"${name}"`).join(', ');
  throw new InputError(`it has ${ports.length} ${what} tensors${names && ` (${names})`}. Export it with one.`);
}

function widthOf({ name, type }: OnnxPort): number {
  const { element, shape } = type?.tensor ?? {};
  if (element !== ELEMENT.float && element !== ELEMENT.double)
    throw new InputError(`its input "${name}" is neither float nor double.`);
  const sizes = shape?.dims.map(({ size }) => size) ?? [];
  // A lone axis of no fixed size is a batch of single numbers.
  const width = sizes.at(-1) ?? Number(sizes.length === 1);
  if (width >= 1 && width <= MOST_INPUTS && sizes.slice(1, -1).every((size) => size === 1)) return width;
  throw new InputError(
    `its input "${name}" has the shape [${sizes.map((size) => size ?? '?')}]. ` +
      `Export it as [batch, width], with a fixed width of at most ${MOST_INPUTS}.`,
  );
}

function networkOf({ graph, metadata }: Model, path: string, limitMegabytes: number): Network {
  if (!graph) throw new InputError('it holds no graph.');
  refuseUnknown(graph.nodes);
  const { constants, steps } = separate(graph, path, limitMegabytes);
  const signals = graph.inputs.filter(({ name }) => !constants.has(name));
  const [input, output] = [onlyOne(signals, 'input'), onlyOne(graph.outputs, 'output')];
  const chain = new Chain(widthOf(input));
  const lastWork = steps.findLastIndex(({ operator }) => operator in OPERATORS);
  let signal = input.name;
  for (const [index, { name, operator, inputs, outputs, attributes }] of steps.entries()) {
    const given = inputs.filter(Boolean);
    const variables = given.filter((each) => !constants.has(each));
    try {
      if (variables.length !== 1 || variables[0] !== signal)
        throw new InputError(
          'does not work on the result of the node before it alone. Only a plain chain can be read.',
        );
      (OPERATORS[operator] ?? PLUMBING[operator])(chain, {
        operands: given.map((each) => constants.get(each)),
        attributes: Object.fromEntries(attributes.map((attribute) => [attribute.name, attribute])),
        isLast: index > lastWork,
      });
    } catch (error) {
      throw new InputError(`the ${operator} node "${name || outputs[0]}" ${messageOf(error)}`);
    }
    signal = outputs[0];
  }
  if (signal !== output.name) throw new InputError(`its output "${output.name}" is not the result of its last node.`);

  const { inputs, layers, outputs } = chain.finish();
  const kept = JSON.parse(metadata.find(({ key }) => key === METADATA_KEY)?.value ?? '{}');
  const channels = (scalings: Scaling[], { name }: OnnxPort, labels?: object[]) =>
    scalings.map((scaling, index) => ({
      name: scalings.length === 1 ? name : `${name}_${index}`,
      ...(labels?.length === scalings.length && labels[index]),
      ...scaling,
    }));
  return {
    ...kept,
    inputs: channels(inputs, input, kept.inputs),
    layers,
    outputs: channels(outputs, output, kept.outputs),
  };
}

function decoded(bytes: Uint8Array): Model {
  try {
    return decodeModel(bytes);
  } catch (error) {
    throw new InputError(`it is cut short, or is not an ONNX file (${messageOf(error)}).`);
  }
}

/** Reads a plain multilayer network from an ONNX file. */
export function readOnnx(path: string, limitMegabytes: number): Network {
  const bytes = readBytes(path, limitMegabytes);
  try {
    return networkOf(decoded(bytes), path, limitMegabytes);
  } catch (error) {
    throw new InputError(`Cannot load ${path}: ${messageOf(error)}`, { cause: error });
  }
}
