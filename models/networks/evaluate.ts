import type { Layer, Network } from '../../blocks/neural.ts';
import { InputError } from '../../engine/errors.ts';

const FUNCTIONS: Record<Layer['activation'], (sum: number) => number> = {
  logsig: (sum) => 1 / (1 + Math.exp(-sum)),
  tansig: Math.tanh,
  relu: (sum) => Math.max(sum, 0),
  linear: (sum) => sum,
};

/** A network as a plain function of one point, outside any diagram. It does not guard the domain. */
export function evaluateNetwork<Output extends string>(
  { inputs, layers, outputs }: Network<Output>,
  point: readonly number[],
): Record<Output, number> {
  if (point.length !== inputs.length)
    throw new InputError(
      `The network takes ${inputs.map(({ name }) => name).join(', ')}, but was given ${point.length} values.`,
    );
  const last = layers.reduce(
    (values, { activation, weights, bias }) =>
      weights.map((row, neuron) =>
        FUNCTIONS[activation](row.reduce((sum, weight, index) => sum + weight * values[index], bias[neuron])),
      ),
    inputs.map(({ mean, std }, index) => (point[index] - mean) / std),
  );
  return Object.fromEntries(outputs.map(({ name, mean, std }, index) => [name, last[index] * std + mean])) as Record<
    Output,
    number
  >;
}
