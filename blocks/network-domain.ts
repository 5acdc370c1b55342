import { choose } from '../engine/errors.ts';
import { type Block, defineBlock, op, type Value } from '../engine/index.ts';
import type { Channel, Network } from './neural.ts';

export type DomainPolicy = 'stop' | 'clamp' | 'extrapolate';

const POLICIES: Record<DomainPolicy, (input: Value, channel: Channel) => Value> = {
  stop(input, { name, unit, min = -Infinity, max = Infinity }) {
    if (min === -Infinity && max === Infinity) return input;
    const inUnit = unit ? ` ${unit}` : '';
    const message =
      `${name} is {}${inUnit}, outside the network's domain of ${min} to ${max}${inUnit}.\n` +
      "Keep it inside, train on wider data, or pass { outside: 'clamp' } or { outside: 'extrapolate' } to network().";
    return op.demand(input, op.and(op.ge(input, min), op.le(input, max)), message);
  },
  clamp: (input, { min = -Infinity, max = Infinity }) => op.clamp(input, min, max),
  extrapolate: (input) => input,
};

/** Passes on the inputs that a network was trained for, and deals with the rest as the policy says. */
export const domainGuard = ({ inputs }: Network, policy: DomainPolicy = 'stop'): Block =>
  defineBlock('Domain', {
    output(input) {
      const guard = choose('way to leave a domain', policy, POLICIES);
      const elements = op
        .expectWidth(input, inputs.length, `its input (${inputs.map(({ name }) => name).join(', ')})`)
        .elements();
      return op.vector(inputs.map((channel, index) => guard(elements[index], channel)));
    },
  });
