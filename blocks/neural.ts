import { checkSettings, choose, InputError } from '../engine/errors.ts';
import { isBus } from '../engine/graph/signal.ts';
import { type Block, defineBlock, type Input, op, type Signal, subsystem, type Value } from '../engine/index.ts';
import { inputCalled } from './derived-inputs.ts';
import { chooseLoosely } from './names.ts';
import { type DomainPolicy, domainGuard } from './network-domain.ts';
import { mux } from './routing.ts';

/** How an input went with the earlier ones in training: input − Σ weights · earlier inputs stayed from min to max. */
export interface Band {
  readonly weights: readonly number[];
  readonly min: number;
  readonly max: number;
}

/** One input or output of a network, with its scaling. */
export interface Channel<Name extends string = string> {
  readonly name: Name;
  readonly unit?: string;
  readonly mean: number;
  readonly std: number;
  readonly min?: number;
  readonly max?: number;
  readonly band?: Band;
}

export const ACTIVATIONS = { logsig: 'logsig', tansig: 'tanh', relu: 'relu', linear: undefined } as const;

export interface Layer {
  readonly activation: keyof typeof ACTIVATIONS;
  /** One row a neuron. */
  readonly weights: readonly (readonly number[])[];
  readonly bias: readonly number[];
}

/** A multilayer network, as a network file holds it. */
export interface Network<Output extends string = string> {
  readonly inputs: readonly Channel[];
  readonly layers: readonly Layer[];
  readonly outputs: readonly Channel<Output>[];
  /** How it was trained, for people to read. */
  readonly training?: Readonly<Record<string, unknown>>;
}

/** y = (u − mean) / std for each channel. It refuses an input in another unit than its channel's. */
export const normalizer = (channels: readonly Channel[]): Block =>
  defineBlock('Normalizer', {
    output(input) {
      const elements = op
        .expectWidth(input, channels.length, `its input (${channels.map(({ name }) => name).join(', ')})`)
        .elements();
      return op.vector(
        channels.map(({ name, unit, mean, std }, index) =>
          op.div(op.sub(op.expectUnit(elements[index], unit, name), mean), std),
        ),
      );
    },
  });

/** y = activation(weights · u + bias). */
export function neuronLayer(options: Layer): Block {
  const { activation, weights, bias } = checkSettings('Neuron Layer', options, 'activation weights bias');
  return defineBlock('Neuron Layer', {
    output: (input) => op.matVec(weights, input, { bias, activation: choose('activation', activation, ACTIVATIONS) }),
  });
}

/** y = u · std + mean for each channel, as a record of the channels' names. */
export const denormalizer = <Name extends string>(channels: readonly Channel<Name>[]) =>
  defineBlock('Denormalizer', {
    output(input: Value): Record<string, Value> {
      const elements = op.expectWidth(input, channels.length).elements();
      return Object.fromEntries(
        channels.map(({ name, unit, mean, std }, index) => [
          name,
          op.withUnit(op.add(op.mul(elements[index], std), mean), unit),
        ]),
      );
    },
  }) as (input: Input) => Record<Name, Signal>;

const byName = ({ inputs }: Network, signals: Readonly<Record<string, Input>>): Signal =>
  mux(
    ...inputs.map((input) =>
      inputCalled(input.name, (name) => signals[name] ?? chooseLoosely('signal for the input', name, signals)),
    ),
  );

/**
 * A whole network: normalizer, neuron layers and denormalizer. It takes a vector, or a record such as a log's, from
 * which it picks and derives its inputs by name. Its outputs go by their names. An input outside the network's domain
 * stops the run, unless `outside` is `clamp` or `extrapolate`.
 */
export function network<Output extends string>(net: Network<Output>, options: { outside?: DomainPolicy } = {}) {
  const { outside = 'stop' } = checkSettings('Network', options, 'outside');
  if (!net?.layers) throw new InputError("network() needs a network, as in network(loadNetwork('./net.json')).");
  // A file's layers may have further keys.
  const layers = net.layers.map(({ activation, weights, bias }) => neuronLayer({ activation, weights, bias }));
  return (input: Input | Readonly<Record<string, Input>>): Record<Output, Signal> =>
    subsystem('Network', () =>
      domainGuard(
        net,
        outside,
      )(isBus(input) ? byName(net, input as Record<string, Input>) : (input as Input))
        .pipe(normalizer(net.inputs), ...layers)
        .pipe(denormalizer(net.outputs)),
    );
}
