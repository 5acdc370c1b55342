import fc from 'fast-check';
import { defineBlock, failWhen, feedback, memory, op, scenario, stopWhen, subsystem } from 'tickwire';
import * as b from 'tickwire/blocks';

const ring = defineBlock('Ring', {
  state: { ring: memory(5, 0.5), at: 0 },
  output: (_input, { ring, at }) => ring.at(at),
  update: (input, { ring, at }) => ({
    ring: ring.set(at, input, op.gt(input, -1)),
    at: op.select(op.lt(at, 4), op.add(at, 1), 0),
  }),
});

const rarely = defineBlock('Rarely', {
  state: { kept: 1 },
  output: ({ x, y }, { kept }) => op.when(op.gt(x, 0.5), op.when(op.lt(y, 0), op.div(kept, x), op.sqrt(y)), kept),
  update: ({ x, y }, { kept }) => ({ kept: op.when(op.gt(x, 0.5), op.sin(op.add(kept, y)), kept) }),
});

const layer = (activation, k, rows, columns) =>
  b.neuronLayer({
    activation,
    weights: Array.from({ length: rows }, (_, row) =>
      Array.from({ length: columns }, (_, column) => Math.sin(k + row * 3 + column) + 0.01),
    ),
    bias: Array(rows).fill(k),
  });

/** Each takes two earlier signals and a number, and gives a scalar signal. */
export const RECIPES = {
  gain: (x, _y, k) => x.pipe(b.gain(k)),
  sum: (x, y, k) => b.sum(x, y, k),
  subtract: (x, y) => b.subtract(x, y),
  product: (x, y) => b.product(x, y),
  divide: (x, y) => b.divide(x, y),
  safeDivide: (x, y) => b.select(b.notEqual(y, 0), b.divide(x, y), 0),
  min: (x, y) => b.min(x, y),
  max: (x, y, k) => b.max(x, y, k),
  abs: (x) => b.abs(x),
  sqrt: (x, _y, k) => b.sqrt(b.sum(x, 2 + k)),
  log: (x) => b.log(b.abs(x)),
  exp: (x) => b.exp(x),
  sin: (x, _y, k) => b.sin(x.pipe(b.gain(10 ** (k * 6)))),
  cos: (x) => b.cos(x),
  tanh: (x) => b.tanh(x),
  logic: (x, y, k) => b.or(b.and(b.lessThan(x, y), b.atLeast(x, k)), b.not(b.atMost(y, 1))),
  select: (x, y, k) => b.select(b.greaterThan(x, k), y, x),
  saturation: (x, y, k) => x.pipe(b.saturation({ min: -Math.abs(k), max: b.abs(y) })),
  unitDelay: (x, y, k) => x.pipe(b.unitDelay({ initial: k > 0 ? y : k }), b.unitDelay()),
  integrator: (x, y, k) =>
    x.pipe(b.integrator({ method: k > 0 ? 'trapezoidal' : 'backward', max: 3, reset: b.greaterThan(y, 1) })),
  loop: (x, _y, k) => feedback((y) => b.subtract(x, y).pipe(b.gain(k * 40), b.integrator())),
  noise: (_x, _y, k) => b.noise(k > 0 ? { std: k } : { min: k, max: 1 }),
  series: (_x, _y, k) => b.series([k, 0, 1, -2, 0.5]),
  layers: (x, y, k) =>
    b.demux(
      b.mux(x, y).pipe(layer(k > 0 ? 'logsig' : 'tansig', k, 9, 2), layer(k > 1 ? 'relu' : 'linear', k, 5, 9)),
    )[3],
  ring: (x) => ring(x),
  rarely: (x, y) => rarely({ x, y }),
  enabled: (x, y) =>
    subsystem('Sometimes', () => b.log(b.abs(x)).pipe(b.integrator(), ring), { enabled: b.greaterThan(y, 0) }),
};

export const diagrams = fc.array(
  fc.record({
    recipe: fc.constantFrom(...Object.keys(RECIPES)),
    from: fc.tuple(fc.nat(), fc.nat()),
    k: fc.integer({ min: -8, max: 8 }).map((quarters) => quarters / 4),
  }),
  { minLength: 1, maxLength: 24, size: 'max' },
);

export const scenarioOf = (steps) =>
  scenario({
    params: { a: 0.5 },
    diagram({ params }) {
      const signals = [b.noise(), b.sine({ amplitude: params.a }), params.a];
      // Units are dropped, so that any two signals can meet.
      for (const { recipe, from, k } of steps)
        signals.push(RECIPES[recipe](...from.map((index) => signals[index % signals.length]), k).pipe(b.gain(1)));
      stopWhen(b.greaterThan(signals[0], 2.2), 'high');
      failWhen(b.lessThan(signals[0], -2.6), 'low');
      return Object.fromEntries(
        signals.slice(3).flatMap((signal, index) => (index % 2 === steps.length % 2 ? [] : [[`s${index}`, signal]])),
      );
    },
  });
