import { type Network, network } from '../../blocks/neural.ts';
import { checkSettings, choose } from '../../engine/errors.ts';
import { defineBlock, type Input, op, type Signal, subsystem } from '../../engine/index.ts';
import { evaluateNetwork } from './evaluate.ts';
import printed from './published.json';

export type PublishedName = `${'carpet' | 'hard-floor'}-${1 | 2 | 3}`;

/** The paper's one experiment: 31 samples, 0.1 s apart, of a speed that rises evenly. */
export const RAMP = { samples: 31, step: 0.1, seconds: 3, topSpeed: 0.214, acceleration: 0.107 / 1.5 } as const;

/** The six networks of "ANN Robot Energy Modeling" (Rios-Gutierrez, El-Shahat and Wahab, 2016), as printed. */
export const PRINTED = printed as Record<PublishedName, Network>;

/** The inputs' deviations as the ramp gives them. The weights are so large that four decimals cost amperes. */
function withExactDeviations(net: Network): Network {
  const time = RAMP.step * Math.sqrt((RAMP.samples * (RAMP.samples + 1)) / 12);
  const exact: Record<string, number> = { time, speed: time * RAMP.acceleration };
  return { ...net, inputs: net.inputs.map((input) => ({ ...input, std: exact[input.name] ?? input.std })) };
}

/**
 * A published network as a plain function of (time, speed), or of (time, linear speed, rotational speed) for the third
 * ones. It is for study and has no guard: between its training points it gives up to thousands of amperes.
 */
export function publishedNetwork(name: PublishedName, options: { unrounded?: boolean } = {}) {
  const { unrounded } = checkSettings('published network', options, 'unrounded');
  const asPrinted = choose('published network', name, PRINTED);
  const net = unrounded ? withExactDeviations(asPrinted) : asPrinted;
  return (...point: number[]): Record<string, number> => evaluateNetwork(net, point);
}

const OFF_THE_RAMP =
  'and a published network holds only at t = 0, 0.1 … 3 s with speed = 0.107 / 1.5 × t.\n' +
  "Use tick: '100 ms' on that ramp, or reconstructedNetworks for any other point.";

/** Moves a point onto the sample that it is within rounding of, and refuses any other. */
const rampPointsOnly = (input: Input): Signal =>
  defineBlock('Ramp Points', {
    output(point) {
      const [time, speed] = op.expectWidth(point, 2, 'its input (time, speed)').elements();
      const sample = op.clamp(op.floor(op.add(op.div(time, RAMP.step), 0.5)), 0, RAMP.samples - 1);
      const [sampleTime, sampleSpeed] = [op.mul(sample, RAMP.step), op.mul(sample, RAMP.step * RAMP.acceleration)];
      const snapped = (given: typeof time, exact: typeof time, what: string) =>
        op.select(op.le(op.abs(op.sub(given, exact)), 1e-6), exact, op.demand(given, 0, `${what}, ${OFF_THE_RAMP}`));
      return [snapped(time, sampleTime, 'time is {} s'), snapped(speed, sampleSpeed, 'speed is {} m/s')];
    },
  })(input);

/** One of the two first published networks as a block on `mux(time, speed)`. It accepts only the paper's 31 points. */
export function publishedBlock(name: 'carpet-1' | 'hard-floor-1'): (input: Input) => { current: Signal } {
  const offered = { 'carpet-1': PRINTED['carpet-1'], 'hard-floor-1': PRINTED['hard-floor-1'] };
  const net = withExactDeviations(choose('published network that works as a block', name, offered));
  return (input) => subsystem(name, () => rampPointsOnly(input).pipe(network(net as Network<'current'>)));
}
