import { checkSettings, choose, InputError } from '../engine/errors.ts';
import { type BlockContext, defineBlock, type Input, op, type Signal, type Value } from '../engine/index.ts';

export interface NoiseOptions {
  /** By default `uniform` if `min` or `max` is given, and otherwise `normal`. */
  distribution?: 'normal' | 'uniform';
  mean?: Input;
  std?: Input;
  min?: Input;
  max?: Input;
  /** The stream follows the block's path, so a name keeps it the same when other noise blocks are added. */
  name?: string;
}

/** A fresh seeded number each tick: normal with `mean` 0 and `std` 1, or uniform from `min` 0 to `max` 1. */
export function noise(options: NoiseOptions = {}): Signal {
  const {
    mean = 0,
    std = 1,
    min = 0,
    max = 1,
    name,
  } = checkSettings('Noise', options, 'distribution mean std min max name');
  // Each element of a vector setting gets a stream of its own.
  const perElement = (draws: Value, ...settings: Input[]): Value =>
    op.vector(
      op
        .mul(...settings)
        .elements()
        .map(() => draws),
    );
  const distribution = options.distribution ?? ('min' in options || 'max' in options ? 'uniform' : 'normal');
  const sample = choose('distribution', distribution, {
    uniform: (draws: Value, { random }: BlockContext) =>
      op.add(min, op.mul(op.sub(max, min), random(perElement(draws, min, max)))),
    normal(draws: Value, { random }: BlockContext) {
      // Box and Muller's transform, on two draws.
      const first = perElement(op.mul(draws, 2), mean, std);
      const radius = op.sqrt(op.mul(-2, op.log(random(first))));
      return op.add(mean, op.mul(std, radius, op.cos(op.mul(2 * Math.PI, random(op.add(first, 1))))));
    },
  });
  const unused = distribution === 'uniform' ? (options.mean ?? options.std) : (options.min ?? options.max);
  if (unused !== undefined)
    throw new InputError(
      'Noise is normal, with mean and std, or uniform, with min and max. To bound normal noise, pipe it into saturation().',
    );
  return defineBlock('Noise', {
    name,
    state: { draws: 0 },
    output: (_input, { draws }, context) => sample(draws, context),
    update: (_input, { draws }) => ({ draws: op.add(draws, 1) }),
  })();
}
