import { dirname, relative, resolve, sep } from 'node:path';
import { InputError } from '../../engine/errors.ts';
import { ELEMENT, type Tensor } from './protobuf.ts';

export interface Constant {
  readonly dims: readonly number[];
  readonly values: ArrayLike<number>;
}

export type Precision = 'float' | 'double';

const ARRAYS = { [ELEMENT.float]: Float32Array, [ELEMENT.double]: Float64Array, [ELEMENT.int64]: BigInt64Array };

/** PyTorch keeps weights in a second file beside the model. */
function externalBytes({ external = [] }: Tensor, modelPath: string, read: (path: string) => Uint8Array) {
  const {
    location,
    offset = 0,
    length = Infinity,
  } = Object.fromEntries(external.map(({ key, value }) => [key, value]));
  if (location === undefined) return undefined;
  const path = resolve(dirname(modelPath), location);
  if (relative(dirname(modelPath), path).split(sep)[0] === '..')
    throw new InputError(`its weights are in "${location}", which is outside the model's folder.`);
  return read(path).subarray(Number(offset), Number(offset) + Number(length));
}

export function constantOf(tensor: Tensor, modelPath: string, read: (path: string) => Uint8Array): Constant {
  const { name, dims, type } = tensor;
  const Numbers = ARRAYS[type as keyof typeof ARRAYS];
  if (!Numbers)
    throw new InputError(`"${name}" holds neither floats nor doubles. Export it without quantising or half precision.`);
  const bytes = externalBytes(tensor, modelPath, read) ?? tensor.raw;
  // The copy aligns the bytes.
  const stored = bytes
    ? new Numbers(new Uint8Array(bytes).buffer, 0, Math.floor(bytes.length / Numbers.BYTES_PER_ELEMENT))
    : ([tensor.floats, tensor.doubles, tensor.ints].find((list) => list?.length) ?? []);
  if (stored.length !== dims.reduce((size, dim) => size * dim, 1))
    throw new InputError(`"${name}" has ${stored.length} numbers for the shape [${dims}]. The file is damaged.`);
  return { dims, values: stored instanceof BigInt64Array ? Array.from(stored, Number) : stored };
}

export function tensorOf(name: string, dims: number[], values: readonly number[], precision: Precision): Tensor {
  const type = ELEMENT[precision];
  return { name, dims, type, raw: new Uint8Array(new ARRAYS[type](values).buffer) };
}
