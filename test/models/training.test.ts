import fc from 'fast-check';
import { run, scenario } from 'tickwire';
import { constant, network } from 'tickwire/blocks';
import { crossValidate, dataSet, evaluateNetwork, fitNetwork, searchShapes, train } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Cholesky, strideFor } from '../../models/training/cholesky.ts';
import { countingTo } from '../../models/training/folds.ts';
import { Perceptron } from '../../models/training/perceptron.ts';
import { productFor } from '../../models/training/product.ts';
import { seededRandom } from '../../models/training/random.ts';
import { WALKS } from '../../models/training/shape-walks.ts';
import { armData, expectedSse } from '../robot-arm.ts';
import { assertNear, assertRefused, testWith } from '../support.ts';

const product = productFor('js', 0);
const numbers = (count, random) => new Float64Array(count).map(() => 2 * random() - 1);
const table = (count, row, inputs = ['x']) =>
  dataSet(
    Array.from({ length: count }, (_, k) => row(k)),
    { inputs, outputs: ['y'] },
  );
const wave = table(120, (k) => ({ x: k / 20, y: Math.sin(k / 20) }));

test('the normal equations are those of a Jacobian by finite differences, for any shape', () => {
  const shapes = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 2, maxLength: 5 });
  fc.assert(
    fc.property(shapes, fc.integer({ min: 1, max: 130 }), fc.nat(), (sizes, count, seed) => {
      const [random, model, rows] = [seededRandom(seed), new Perceptron(sizes, product), countingTo(count)];
      const columns = (length) => Array.from({ length }, () => numbers(count, random));
      const samples = { inputs: columns(sizes[0]), targets: columns(sizes.at(-1)) };
      const weights = numbers(model.weightCount, random);
      const predict = (moved, by) =>
        model
          .predict(
            weights.map((weight, index) => weight + (index === moved ? by : 0)),
            samples,
            rows,
          )
          .flatMap((column) => [...column]);
      const minus = (a, b, over = 1) => a.map((value, index) => (value - b[index]) / over);
      const jacobian = Array.from(weights, (_, moved) => minus(predict(moved, 1e-6), predict(moved, -1e-6), 2e-6));
      jacobian.push(
        minus(
          samples.targets.flatMap((column) => [...column]),
          predict(),
        ),
      );
      const matrix = new Float64Array(jacobian.length * model.stride);
      model.normalEquations(weights, samples, rows, matrix);
      for (const [i, a] of jacobian.entries()) {
        const expected = jacobian.slice(i).map((b) => a.reduce((sum, value, row) => sum + value * b[row], 0));
        assertNear([...matrix.subarray(i * model.stride + i, i * model.stride + jacobian.length)], expected, 1e-5);
      }
    }),
    { numRuns: 15, seed: 1 },
  );
});

test("Cholesky's factor solves its system and gives the inverse's diagonal", () => {
  for (const size of [1, 3, 8, 21, 101]) {
    const [random, stride] = [seededRandom(size), strideFor(size)];
    const roots = Array.from({ length: size }, () => numbers(size, random));
    const full = roots.map((a, i) =>
      roots.map((b, j) => a.reduce((sum, value, k) => sum + value * b[k], i === j ? 0.5 : 0)),
    );
    const matrix = new Float64Array(size * stride);
    for (const [i, row] of full.entries()) matrix.set(row, i * stride);
    const cholesky = new Cholesky(size, stride, product);
    assert.not(cholesky.factor(matrix, new Float64Array(size), -1e4));
    assert.ok(cholesky.factor(matrix, new Float64Array(size).fill(1), -1));
    for (const [i, expected] of cholesky.inverseDiagonal().entries()) {
      const unit = new Float64Array(size).fill(1, i, i + 1);
      const x = unit.slice();
      cholesky.solve(x);
      assertNear(
        [x[i], full.map((row) => row.reduce((sum, value, j) => sum + value * x[j], 0))],
        [expected, ...unit],
        1e-10,
      );
    }
  }
});

test("MacKay's robot arm is learnt to near its noise, and 40 neurons do not overfit", async () => {
  const median = async (options) => {
    const errors = [];
    for (let seed = 1; seed <= 5; seed++)
      errors.push(expectedSse((await train(armData(200, seed), { seed, ...options })).network));
    return errors.sort((a, b) => a - b)[2];
  };
  assert.ok((await median({ hidden: [12] })) <= 1.25);
  assert.ok((await median({ hidden: [40] })) < 1.35);
  assert.ok((await median({ hidden: [40], regularization: 'none', epochs: 100 })) > 1.35);
});

testWith('cc')('a seed fixes the network, to the bit, in JavaScript and in C', async () => {
  const fit = async (options) =>
    (await train(armData(150, 1), { hidden: [9, 7], epochs: 30, ...options })).network.layers;
  assert.equal(await fit({ backend: 'js' }), await fit({ backend: 'native' }));
  assert.not.equal(await fit({ seed: 1 }), await fit({ seed: 2 }));
});

test('any depth and either activation give a file that computes what was learnt', async () => {
  for (const options of [{ hidden: [5] }, { hidden: [4, 3, 3] }, { hidden: [4, 3], activation: 'tansig' }])
    assertNear(evaluateNetwork((await fitNetwork(wave, options)).network, [2.025]).y, Math.sin(2.025), 1e-3);
});

test('a large data set, which is fitted in stages, reaches its noise', async () => {
  const { heldOut } = await train(armData(20_000, 3), { hidden: [12] });
  assertNear(
    heldOut.outputs.map(({ rmse }) => rmse),
    [0.05, 0.05],
    0.002,
  );
});

test('the scores are those of rows that the network had not seen', async () => {
  const random = seededRandom(4);
  const noise = table(60, () => ({ x: random(), z: random(), y: random() }), ['x', 'z']);
  const { rae, r, rmse, heldOut } = await train(noise, { hidden: [15], regularization: 'none' });
  const [targets, predictions] = [[...heldOut.outputs[0].targets], [...heldOut.outputs[0].predictions]];
  assert.equal(
    targets,
    [...heldOut.rows].map((row) => noise.outputs[0].values[row]),
  );
  const mean = (each) => targets.reduce((sum, y, row) => sum + each(y, predictions[row]), 0) / 12;
  const [my, mp] = [mean((y) => y), mean((_, p) => p)];
  const pearson =
    mean((y, p) => (y - my) * (p - mp)) / Math.sqrt(mean((y) => (y - my) ** 2) * mean((_, p) => (p - mp) ** 2));
  assertNear(
    [rae, rmse, r],
    [
      (100 * mean((y, p) => Math.abs(y - p))) / mean((y) => Math.abs(y - my)),
      Math.sqrt(mean((y, p) => (y - p) ** 2)),
      pearson,
    ],
    1e-8,
  );
  assert.ok(rae > 100);
});

test('time series are held out by stretch or by whole file', async () => {
  const heldOut = async (runs) => [...(await train({ ...wave, runs }, { epochs: 1 })).heldOut.rows];
  const span = (from, length) => Array.from({ length }, (_, k) => from + k);
  assert.equal(await heldOut([120]), [...span(16, 8), ...span(56, 8), ...span(96, 8)]);
  assert.equal(await heldOut([60, 10, 25, 15, 10]), span(70, 25));
});

test('a slow ripple in a log is learnt, and not taken for drift', async () => {
  const random = seededRandom(1);
  const log = table(400, (k) => ({ x: k / 400, y: k / 400 + 0.02 * Math.sin(k / 20) + 0.002 * random() }));
  assert.ok((await train({ ...log, runs: [400] }, { epochs: 200 })).rae < 1);
});

test('trained on one ramp, a network warns, and refuses points off it', async () => {
  const ramp = table(31, (k) => ({ time: k / 10, speed: k / 140, y: 0.5 + (k / 30) ** 2 }), ['time', 'speed']);
  const { network: net, warnings } = await train(ramp, { hidden: [4] });
  assert.match(warnings[0], /"time" and "speed" .* cannot be told apart/);
  const at = (point, outside) =>
    run(scenario({ diagram: () => constant(point).pipe(network(net, { outside })) }), { ticks: 1 });
  assertNear((await at([1.234, 1.234 / 14])).final.y, 0.5 + (1.234 / 3) ** 2, 1e-3);
  assert.match((await at([1.5, 0.15])).message, /speed is 0.15, outside .* 0.0714286 × time/);
  assert.match((await at([3.2, 3.2 / 14])).message, /time is 3.2, outside the network's domain of -0.15 to 3.15/);
  assertNear((await at([1.5, 0.2], 'clamp')).final.y, 0.75, 0.02);
  assert.not((await at([1.5, 0.2], 'extrapolate')).failed);
  const free = await train(armData(100, 1), { epochs: 1 });
  assert.equal([free.warnings, free.network.inputs[1].band], [[], undefined]);
});

test('bad data and options are refused by name', async () => {
  await assertRefused(
    () => train(table(9, (k) => ({ x: k, y: k === 4 ? undefined : k }))),
    /"y" is undefined in row 5/,
  );
  await assertRefused(() => train(table(9, (k) => ({ x: k, y: 1 }))), /nothing to learn/);
  await assertRefused(() => train(table(3, (k) => ({ x: k, y: k }))), /at least 5 rows/);
  await assertRefused(() => train(wave, { hidden: [100, 100] }), /10401 weights/);
  await assertRefused(() => crossValidate(wave, { hidden: [0] }), /hidden layer/);
  await assertRefused(() => searchShapes(wave, { method: 'taboo' }), /"tabu"/);
});

test('cross-validation predicts every row once, whatever the number of threads', async () => {
  const [one, two] = await Promise.all(
    [1, 2].map((workers) => crossValidate(wave, { hidden: [4], epochs: 60, workers })),
  );
  assert.equal(one, two);
  assert.is(one.folds.length, 10);
  assertNear([...one.heldOut.outputs[0].predictions], wave.outputs[0].values, 0.02);
});

test('tabu search crosses a ridge at which hill climbing stops', async () => {
  const best = {};
  for (const method of ['tabu', 'hill-climbing']) {
    const seen = [];
    const cost = ([first, second]) => Math.min(Math.abs(first - 2) + 1, Math.abs(first - 10)) + 5 * second;
    await WALKS[method]({
      largest: [20, 20],
      start: [2, 0],
      costs: async (shapes) => (seen.push(...shapes.map(cost)) < 150 ? shapes.map(cost) : undefined),
    });
    best[method] = Math.min(...seen);
  }
  assert.equal(best, { tabu: 0, 'hill-climbing': 1 });
});

test('a search finds a shape that is large enough, and lists what it tried', async () => {
  const {
    trials,
    hidden,
    rae,
    network: net,
  } = await searchShapes(wave, { shapes: 8, largest: [6, 3], folds: 3, epochs: 80, workers: 2 });
  assert.is(new Set(trials.map((trial) => String(trial.hidden))).size, 8);
  assert.equal(
    net.layers.slice(0, -1).map(({ bias }) => bias.length),
    hidden,
  );
  assert.ok(rae < 1 && trials.at(-1).bestRae < 1);
  const study = await searchShapes(wave, { method: 'one-layer', largest: [4, 0], folds: 3, epochs: 80, workers: 1 });
  assert.equal(
    study.trials.map((trial) => trial.hidden),
    [[1], [2], [3], [4]],
  );
  assert.ok(study.trials[0].rae > 10 * study.trials[3].rae);
});

test.run();
