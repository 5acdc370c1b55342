import { join } from 'node:path';
import fc from 'fast-check';
import { actuator, defineBlock, failWhen, feedback, memory, op, scenario, sensor, stopWhen, subsystem } from 'tickwire';
import * as b from 'tickwire/blocks';
import { grid, robots } from 'tickwire/models';
import { folderWith } from './support.ts';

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

const log = join(folderWith({ 'log.csv': 'time,level\n0,1\n0.1,-2\n0.5,0.5\n9,3\n' }), 'log.csv');

/** The cells are tiny, so that the robot reaches a few within the ticks of a test. */
function search(speed, policy) {
  const [robot, map] = [robots.create2, grid({ size: 4, cellSize: 0.01, target: [3, 3] })];
  return feedback(({ body }) => {
    const explorer = b.gridExplorer({ robot, map, policy, speed, odometry: body.odometry, onTarget: body.onTarget });
    return { body: explorer.wheels.pipe(b.drive({ robot, floor: 'hard-floor', map })) };
  }).body.x;
}

const each = (names, recipe) => Object.fromEntries(names.split(' ').map((name) => [name, recipe(b[name])]));
const METHODS = ['forward', 'backward', 'trapezoidal'];
const pick = (choices, k) => choices[(k * 4 + 8) % choices.length];

/** Each takes two earlier signals and a number, and gives a scalar signal. */
export const RECIPES = {
  ...each(
    'cbrt expm1 tan atan sinh cosh asinh floor ceil trunc round sign negate',
    (block) => (x, _y, k) => x.pipe(b.gain(k * 3), block),
  ),
  ...each('asin acos atanh log1p', (block) => (x) => x.pipe(b.tanh, block)),
  ...each('log2 log10 acosh', (block) => (x, _y, k) => b.hypot(x, 1 + k * k).pipe(block)),
  ...each('atan2 hypot mod xor equal', (block) => (x, y) => block(x, y)),
  ...each('derivative risingEdge fallingEdge changed increased decreased', (block) => (x) => x.pipe(block)),
  ...each('runningMin runningMax runningMean rms', (block) => (x, y) => x.pipe(block({ reset: b.greaterThan(y, 1) }))),
  pow: (x, y, k) => b.pow(b.abs(x), k > 0 ? y : -2 * k),
  rem: (x, _y, k) => b.rem(x.pipe(b.gain(10 ** (k * 20))), k > 0 ? 7 : 0.3),
  dot: (x, y, k) => b.dot([x, y], b.constant([k, 2])),
  convert: (x) => x.pipe(b.gain(1, { unit: 'A' }), b.convert('mA')),
  sources: (x, _y, k) =>
    b.sum(
      b.step({ at: k, to: x }),
      b.ramp({ slope: k }),
      b.pulse({ period: 0.1, amplitude: x }),
      b.chirp({ to: 90 }),
      b.clock().pipe(b.gain(k)),
    ),
  delay: (x, y, k) => b.sum(b.mux(x, y).pipe(b.delay({ ticks: k * 4 + 8, initial: y }))),
  movingAverage: (x, _y, k) => x.pipe(b.movingAverage(k * 4 + 9)),
  zeroOrderHold: (x, y, k) => x.pipe(b.zeroOrderHold({ period: k * 4 + 10, offset: 1, initial: y })),
  transferFunction: (x, y, k) => x.pipe(b.transferFunction({ numerator: [y, 1], denominator: [2, k, 0.5] })),
  discreteFilter: (x, _y, k) => x.pipe(b.discreteFilter({ numerator: [k, 0, 1], denominator: [1, -0.5] })),
  stateSpace: (x, y, k) =>
    b.mux(x, y).pipe(
      b.stateSpace({
        A: [
          [0.5, k],
          [0, -0.3],
        ],
        B: [
          [1, 0],
          [y, 1],
        ],
        C: [1, k],
        initial: x,
      }),
    ),
  discretize: (x, _y, k) =>
    x.pipe(b.discretize({ numerator: [1, 9], denominator: [1, k, 9] }, k > 0 ? 'zoh' : 'tustin')),
  pid: (x, y, k) =>
    x.pipe(
      b.pid({
        p: k,
        i: y,
        d: 0.1,
        n: 20,
        filter: pick(METHODS, k),
        min: -1,
        max: 2,
        antiWindup: pick(['clamping', 'back-calculation'], k),
      }),
    ),
  deadZone: (x, y) => x.pipe(b.deadZone({ min: -0.5, max: b.abs(y) })),
  rateLimiter: (x, y, k) => x.pipe(b.rateLimiter({ rising: b.abs(y), falling: k > 0 ? -9 : -Infinity })),
  relay: (x, y, k) => x.pipe(b.relay({ on: k / 4, off: -0.5, high: y })),
  quantizer: (x) => x.pipe(b.quantizer({ interval: 0.25 })),
  backlash: (x, y) => x.pipe(b.backlash({ width: b.abs(y) })),
  lookup: (x, y, k) =>
    x.pipe(b.lookup({ breakpoints: [-1, 0, 0.2, 3], values: [k, k > 1 ? y : 2, -1, 0], clip: k < 0 })),
  lookup2d: (x, y, k) =>
    b.lookup2d({
      breakpoints: [
        [-1, 0, 1],
        [0, 2],
      ],
      values: [
        [1, k],
        [0, 2],
        [k, -1],
      ],
      clip: k < 0,
    })(x, y),
  expression: (x, y, k) => b.expression('x > k and 1 / y < 2 ? sin(x) ^ 2 : y % 3', { x, y, k }),
  stateMachine: (x, y, k) =>
    b.stateMachine({
      states: { low: { out: y }, high: { out: k }, resting: {} },
      transitions: [
        { from: 'low', to: 'high', when: b.greaterThan(x, 0) },
        { from: 'high', to: 'resting', when: b.lessThan(y, k) },
        { to: 'low', after: 0.1 },
      ],
    }).outputs.out,
  battery: (x) => x.pipe(b.gain(1), b.battery({ capacity: '1 mAh', voltage: 12, resistance: 0.1 })).energy,
  network: (x, y, k) =>
    b.mux(x, y).pipe(
      b.gain(1),
      b.network(
        {
          inputs: ['x', 'y'].map((name) => ({ name, mean: k, std: 2, min: -1, max: 1 })),
          layers: [{ activation: 'tansig', weights: [[1, k]], bias: [0.5] }],
          outputs: [{ name: 'out', mean: 1, std: 3 }],
        },
        { outside: 'clamp' },
      ),
    ).out,
  fromLog: (_x, _y, k) => b.fromLog(log, { interpolation: k > 0 ? 'hold' : 'linear' }).level,
  encoder: (x) => x.pipe(b.gain(1), b.encoder({ resolution: 0.01, bits: 6 })).counts,
  acs712: (x) => x.pipe(b.gain(1), b.acs712({ variant: 5, noise: 0.02 })).current,
  kinematics: (x, y) => b.mux(x, y).pipe(b.gain(1), b.kinematics({ wheelBase: 0.2 })).x,
  search: (_x, _y, k) => search(0.1, pick(['random-walk', 'no-step-back', b.depthFirst(), b.qLearning()], k)),
  triggered: (x, y, k) =>
    subsystem('Triggered', () => b.sum(x, b.noise()).pipe(b.runningMean), {
      trigger: y,
      edge: pick(['rising', 'falling', 'either'], k),
    }),
  nested: (x, y, k) =>
    subsystem(
      'Slow',
      () =>
        subsystem('Restarting', () => b.sqrt(y).pipe(b.delay(2), b.pid({ i: x, d: 1 })), {
          enabled: b.greaterThan(y, k / 4),
          states: 'reset',
          outputs: pick(['held', 'reset'], k),
          initial: x,
        }),
      { period: 2, offset: 1 },
    ),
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
      const signals = [b.noise(), sensor('wave', b.sine({ amplitude: params.a })), actuator('a', params.a)];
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
