import type { Channel, Network } from '../../blocks/neural.ts';
import { checkSettings, InputError, messageOf } from '../../engine/errors.ts';
import { readText, writeWhole } from '../../engine/files.ts';
import { besideCaller } from '../../engine/places.ts';
import { readOnnx } from '../onnx/read.ts';
import type { Precision } from '../onnx/tensors.ts';
import { onnxBytes } from '../onnx/write.ts';
import { FORMAT, parseNetwork, VERSION } from './format.ts';

const LIMIT_MEGABYTES = 200;

const isOnnx = (path: string): boolean => /\.onnx$/i.test(path);

/** A channel's name, or its name with a unit and a range. */
type Label = string | Omit<Channel, 'mean' | 'std'>;

/** Labels for a network's channels, in order. Other tools' ONNX files have none of their own. */
export interface NetworkLabels {
  inputs?: readonly Label[];
  outputs?: readonly Label[];
}

function readJson(path: string): unknown {
  const text = readText(besideCaller(path), LIMIT_MEGABYTES);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path} is not JSON: ${messageOf(error)}.`);
  }
}

/** Reads a network file, or an ONNX model if the name ends in `.onnx`. A relative path starts from the calling file. */
export function loadNetwork(path: string, labels: NetworkLabels = {}): Network {
  checkSettings('network', labels, 'inputs outputs');
  const file = isOnnx(path)
    ? { format: FORMAT, version: VERSION, ...readOnnx(besideCaller(path), LIMIT_MEGABYTES) }
    : readJson(path);
  const network = parseNetwork(file, path);
  if (!labels.inputs && !labels.outputs) return network;
  const labelled = (side: keyof NetworkLabels): readonly Channel[] => {
    const [channels, given] = [network[side], labels[side]];
    if (!given) return channels;
    if (given.length !== channels.length)
      throw new InputError(`${path} has ${channels.length} ${side}, but ${given.length} were named.`);
    return given.map((label, index) => ({
      ...channels[index],
      ...(typeof label === 'string' ? { name: label } : checkSettings('label', label, 'name unit min max band')),
    }));
  };
  return parseNetwork({ ...network, inputs: labelled('inputs'), outputs: labelled('outputs') }, path);
}

/** JSON with one line for each row of numbers. */
const jsonText = (file: object): string =>
  `${JSON.stringify(file, null, 2).replace(/\[\n[-+\d.e,\s]+\]/g, (numbers) => numbers.replace(/\s+/g, '').replaceAll(',', ', '))}\n`;

/** Writes a network file, whole or not at all. A name that ends in `.onnx` gives ONNX, in doubles unless told. */
export function saveNetwork(path: string, network: Network, options: { precision?: Precision } = {}): void {
  const { precision } = checkSettings('network file', options, 'precision');
  const file = { format: FORMAT, version: VERSION, ...network };
  parseNetwork(file);
  writeWhole(besideCaller(path), isOnnx(path) ? onnxBytes(file, precision) : jsonText(file));
}
