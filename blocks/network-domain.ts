import { choose } from '../engine/errors.ts';
import { type Block, defineBlock, op, type Value } from '../engine/index.ts';
import type { Band, Channel, Network } from './neural.ts';

export type DomainPolicy = 'stop' | 'clamp' | 'extrapolate';

const CURE = "Keep it inside, train on wider data, or choose { outside: 'clamp' } or { outside: 'extrapolate' }.";

const brief = (value: number): number => Number(value.toPrecision(6));

/** The lowest and highest value that a band allows, given the earlier inputs. */
function limitsOf({ weights, min, max }: Band, earlier: readonly Value[]): [Value, Value] {
  const trend = op.add(...weights.map((weight, index) => op.mul(weight, earlier[index])));
  return [op.add(trend, min), op.add(trend, max)];
}

type Guard = (input: Value, channel: Channel, earlier: readonly Value[], channels: readonly Channel[]) => Value;

const POLICIES: Record<DomainPolicy, Guard> = {
  stop(input, { name, unit, min = -Infinity, max = Infinity, band }, earlier, channels) {
    const inUnit = unit ? ` ${unit}` : '';
    const within = (value: Value, [low, high]: readonly (Value | number)[], domain: string): Value =>
      op.demand(
        value,
        op.and(op.ge(value, low), op.le(value, high)),
        `${name} is {}${inUnit}, outside the network's domain${domain}.\n${CURE}`,
      );
    const ranged =
      min === -Infinity && max === Infinity
        ? input
        : within(input, [min, max], ` of ${brief(min)} to ${brief(max)}${inUnit}`);
    if (!band) return ranged;
    const trend = band.weights.map((weight, index) => `${brief(weight)} × ${channels[index].name}`).join(' + ');
    return within(
      ranged,
      limitsOf(band, earlier),
      `: in training it was always ${trend}, plus ${brief(band.min)} to ${brief(band.max)}${inUnit}`,
    );
  },
  clamp: (input, { min = -Infinity, max = Infinity, band }, earlier) =>
    op.clamp(band ? op.clamp(input, ...limitsOf(band, earlier)) : input, min, max),
  extrapolate: (input) => input,
};

/** Passes on the inputs that a network was trained for, and deals with the rest as the policy says. */
export const domainGuard = ({ inputs }: Pick<Network, 'inputs'>, policy: DomainPolicy = 'stop'): Block =>
  defineBlock('Domain', {
    output(input) {
      const guard = choose('way to leave a domain', policy, POLICIES);
      const elements = op
        .expectWidth(input, inputs.length, `its input (${inputs.map(({ name }) => name).join(', ')})`)
        .elements();
      const guarded: Value[] = [];
      for (const [index, channel] of inputs.entries()) guarded.push(guard(elements[index], channel, guarded, inputs));
      return op.vector(guarded);
    },
  });
