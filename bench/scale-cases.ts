import { type Signal, scenario } from 'tickwire';
import { delay, gain, integrator, mux, neuronLayer, saturation, series, sine, sum, unitDelay } from 'tickwire/blocks';

const driven = (wire: (input: Signal) => Signal) =>
  scenario({ params: { amplitude: 1 }, diagram: ({ params }) => ({ y: wire(sine({ amplitude: params.amplitude })) }) });

/** Five kinds of block in turn, two of them with state, and no two with the same numbers. */
export const chain = (blocks: number) =>
  driven((input) => {
    let signal = input;
    for (let block = 0; block < blocks; block += 5) {
      const k = 1 + block / blocks;
      const stored = signal.pipe(gain(k), integrator({ initial: k }), saturation({ min: -k, max: k }));
      signal = sum(stored, input).pipe(unitDelay());
    }
    return signal;
  });

/** One path with no state, so each block waits for the one before. */
export const gains = (blocks: number) =>
  driven((input) =>
    Array.from({ length: blocks }).reduce(
      (signal: Signal, _, block) => gain(1 + (block % 2 ? 1e-6 : -1e-6))(signal),
      input,
    ),
  );

export const layers = (width: number) =>
  driven((input) => {
    const layer = (rows: number, columns: number) =>
      neuronLayer({
        activation: rows === 8 ? 'linear' : 'logsig',
        weights: Array.from({ length: rows }, (_, row) =>
          Array.from({ length: columns }, (_, column) => Math.sin(1 + row * columns + column)),
        ),
        bias: Array(rows).fill(0.1),
      });
    return mux(input, 0.5).pipe(layer(width, 2), layer(width, width), layer(8, width));
  });

export const delayed = (ticks: number) => driven(delay({ ticks }));

export function rows(count: number) {
  const values = Array.from({ length: count }, (_, row) => Math.sin(row));
  return driven((input) => sum(input, series(values)));
}
