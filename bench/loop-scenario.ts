import { feedback, scenario } from 'tickwire';
import { gain, integrator, mux, type Network, network, saturation, subtract, sum } from 'tickwire/blocks';

export function madeUpNetwork(sizes: number[]): Network {
  let draws = 0;
  const numbers = (count: number) => Array.from({ length: count }, () => Math.sin(++draws * 12.9898));
  const channels = (count: number) =>
    numbers(count).map((mean, index) => ({ name: `c${index}`, mean: 2 + mean, std: 0.7 }));
  return {
    inputs: [
      { name: 'command', mean: 0.4, std: 0.3 },
      { name: 'speed', mean: 0.3, std: 0.2 },
    ],
    layers: sizes.slice(1).map((rows, index) => ({
      activation: index === sizes.length - 2 ? 'linear' : 'logsig',
      weights: Array.from({ length: rows }, () => numbers(sizes[index])),
      bias: numbers(rows),
    })),
    outputs: channels(sizes[sizes.length - 1]),
  };
}

/** A PI loop feeds a network, and every output of that is integrated. */
export const loopWith = (net: Network) =>
  scenario({
    params: { target: 0.3 },
    diagram({ params }) {
      const { command, speed } = feedback(({ speed }) => {
        const error = subtract(params.target, speed);
        const command = sum(error.pipe(gain(2)), error.pipe(integrator({ gain: 0.5 }))).pipe(
          saturation({ min: -1, max: 1 }),
        );
        return { command, speed: subtract(command, speed).pipe(integrator()) };
      });
      return { totals: mux(...Object.values(mux(command, speed).pipe(network(net)))).pipe(integrator()) };
    },
  });
