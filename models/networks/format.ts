import * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import en from 'zod/v4/locales/en.js';
import { ACTIVATIONS, type Layer, type Network } from '../../blocks/neural.ts';
import { encodingHint, InputError } from '../../engine/errors.ts';

export const FORMAT = 'tickwire-network';
export const VERSION = 1;

/** A network itself has five levels. Other keys may hold anything, and writing them again recurses. */
const DEEPEST = 100;

function isTooDeep(json: unknown, depth = 1): boolean {
  if (typeof json !== 'object' || json === null) return false;
  return (
    depth > DEEPEST || (Array.isArray(json) ? json : Object.values(json)).some((part) => isTooDeep(part, depth + 1))
  );
}

function schema() {
  const filled = <T extends z.ZodMiniType>(item: T) => z.array(item).check(z.minLength(1));
  const channel = z.looseObject({
    name: z.string().check(z.minLength(1)),
    unit: z.optional(z.string()),
    mean: z.number(),
    std: z.number().check(z.positive()),
    min: z.optional(z.number()),
    max: z.optional(z.number()),
    band: z.optional(z.object({ weights: z.array(z.number()), min: z.number(), max: z.number() })),
  });
  const activation = z.enum(Object.keys(ACTIVATIONS) as Layer['activation'][]);
  const layer = z.looseObject({ activation, weights: filled(filled(z.number())), bias: filled(z.number()) });
  return z.looseObject({ inputs: filled(channel), layers: filled(layer), outputs: filled(channel) });
}

function shapeProblem({ inputs, layers, outputs }: Network): string | undefined {
  let width = inputs.length;
  for (const [index, { weights, bias }] of layers.entries()) {
    const row = weights.findIndex(({ length }) => length !== width);
    if (row >= 0)
      return `layers[${index}].weights[${row}] has ${weights[row].length} weights for ${width} inputs. Give one row a neuron`;
    if (bias.length !== weights.length)
      return `layers[${index}] has ${weights.length} neurons but ${bias.length} biases`;
    width = weights.length;
  }
  if (width !== outputs.length) return `the last layer has ${width} neurons for ${outputs.length} outputs`;
  const banded = inputs.find(({ band }, index) => band && (band.weights.length !== index || band.min > band.max));
  if (banded) return `the band of "${banded.name}" needs one weight for each earlier input, and its min below its max`;
  const repeated = outputs.find(({ name }, index) => outputs.findIndex((other) => other.name === name) < index);
  const reversed = inputs.find(({ min = -Infinity, max = Infinity }) => min > max);
  return (
    (repeated && `two outputs are called "${repeated.name}"`) ??
    (reversed && `the input "${reversed.name}" has its min above its max`)
  );
}

/** Checks the contents of a network file. Keys that it does not know are kept. */
export function parseNetwork(json: unknown, origin = 'The network'): Network {
  if (isTooDeep(json)) throw new InputError(`${origin} is nested more than ${DEEPEST} deep, which is the limit.`);
  const { format, version } = (json ?? {}) as Record<string, unknown>;
  if (format !== FORMAT) throw new InputError(`${origin} is not a network file: it lacks "format": "${FORMAT}".`);
  if (version !== VERSION)
    throw new InputError(
      `${origin} has version ${JSON.stringify(version)}, and this Tickwire reads version ${VERSION}.`,
    );
  const { data, error } = schema().safeParse(json, { error: en().localeError });
  const problem = error ? `${toDotPath(error.issues[0].path)}: ${error.issues[0].message}` : shapeProblem(data);
  if (problem) throw new InputError(`${origin} is not a valid network: ${problem}.`);
  const { inputs, outputs } = data as Network;
  const garbled = [...inputs, ...outputs].flatMap(({ name, unit = '' }) => [name, unit]).find(encodingHint);
  if (garbled) throw new InputError(`${origin} has the name or unit "${garbled}".${encodingHint(garbled)}`);
  return data as Network;
}
