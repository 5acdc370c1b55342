import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import * as ort from 'onnxruntime-web';
import { mux, network, series } from 'tickwire/blocks';
import { loadNetwork, saveNetwork } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { encodeModel } from '../../models/onnx/protobuf.ts';
import { tensorOf } from '../../models/onnx/tensors.ts';
import { assertNear, assertRefused, firstTicks, folderWith } from '../support.ts';

ort.env.wasm.numThreads = 1;
const fixture = (name) => resolve('test/fixtures/onnx', name);
const { inputs: rows, predictions } = JSON.parse(readFileSync(fixture('predictions.json'), 'utf8'));

/** The engine's outputs for each row. */
const predict = (net) =>
  firstTicks(rows.length, () => {
    const columns = net.inputs.map((_, column) => series(rows.map((row) => row[column])));
    return mux(...Object.values(mux(...columns).pipe(network(net))));
  });

async function runtimePredicts(path, type) {
  const session = await ort.InferenceSession.create(readFileSync(path));
  const { output } = await session.run({ input: new ort.Tensor(type, rows.flat(), [rows.length, 3]) });
  await session.release();
  return [...output.data];
}

const numbers = (length, seed) => Array.from({ length }, (_, index) => Math.sin(seed + 2.3 * index));
const layer = (activation, neurons, columns) => ({
  activation,
  weights: numbers(neurons, 0).map((_, row) => numbers(columns, row * row + neurons)),
  bias: numbers(neurons, columns),
});
const ours = {
  format: 'tickwire-network',
  version: 1,
  note: 'kept',
  inputs: [
    { name: 'time', unit: 's', mean: 1.5, std: 0.9, min: 0, max: 3 },
    { name: 'speed', mean: 0.107, std: 0.0649 },
    { name: 'slope °', mean: 0, std: 1 },
  ],
  layers: [layer('logsig', 6, 3), layer('tansig', 5, 6), layer('relu', 4, 5), layer('linear', 2, 4)],
  outputs: [
    { name: 'current', unit: 'A', mean: 1.25, std: 0.6 },
    { name: 'voltage', unit: 'V', mean: 7.6, std: 1 },
  ],
};

const port = (name, size) => ({ name, type: { tensor: { element: 1, shape: { dims: [{ name: 'n' }, { size }] } } } });

/** A file whose nodes each take the result of the one before where their operands say 'x'. */
function modelFile(steps, { graph = {}, files = {} } = {}) {
  const nameAfter = (index) => (index < 0 ? 'input' : index === steps.length - 1 ? 'output' : `t${index}`);
  const nodes = steps.map(([operator, operands = ['x'], attributes = []], index) => ({
    operator,
    inputs: operands.map((each, place) =>
      each === 'x' ? nameAfter(index - 1) : each.dims ? `c${index}${place}` : each,
    ),
    outputs: [nameAfter(index)],
    attributes,
  }));
  const initializers = steps.flatMap(([, operands = []], index) =>
    operands.flatMap((each, place) => (each.dims ? { ...each, name: `c${index}${place}` } : [])),
  );
  const bytes = encodeModel({
    irVersion: 7,
    operatorSets: [{ domain: '', version: 14 }],
    graph: { name: 'g', nodes, initializers, inputs: [port('input', 3)], outputs: [port('output', 3)], ...graph },
  });
  return join(folderWith({ 'net.onnx': bytes, ...files }), 'net.onnx');
}
const constant = (dims, seed = 1) =>
  tensorOf(
    '',
    dims,
    numbers(
      dims.reduce((a, b) => a * b, 1),
      seed,
    ).map((each) => each + Math.sign(each) / 2),
    'float',
  );

for (const [name, expected] of Object.entries(predictions)) {
  test(`skl2onnx's ${name} gives scikit-learn's predictions`, () => {
    assertNear(predict(loadNetwork(fixture(`${name}.onnx`))), expected, name.endsWith('double') ? 1e-13 : 2e-6);
  });
}

const torch = JSON.parse(readFileSync(fixture('torch-predictions.json'), 'utf8'));
for (const [name, expected] of Object.entries(torch.predictions)) {
  test(`${name} gives PyTorch's predictions`, () => {
    assertNear(predict(loadNetwork(fixture(`${name}.onnx`))), expected, 2e-6);
  });
}

test('our networks run to the same values in onnxruntime-web', async () => {
  const path = join(folderWith(), 'net.onnx');
  saveNetwork(path, ours);
  assertNear(await runtimePredicts(path, 'float64'), predict(ours), 1e-14);
  saveNetwork(path, ours, { precision: 'float' });
  assertNear(await runtimePredicts(path, 'float32'), predict(ours), 2e-6);
});

test('a network comes back from ONNX with every number, name and note', () => {
  const path = join(folderWith(), 'NET.ONNX');
  saveNetwork(path, ours);
  assert.equal(loadNetwork(path), ours);
});

test('a file that version 1 wrote still opens', () => {
  assert.equal(loadNetwork(fixture('tickwire-v1.onnx')), loadNetwork(resolve('test/fixtures/network-v1.json')));
});

test('any chain of the operators agrees with onnxruntime-web', async () => {
  const shapes = fc.constantFrom([], [1], [3], [1, 3]);
  const operand = fc.tuple(shapes, fc.nat(50)).map(([dims, seed]) => constant(dims, seed));
  const matrix = fc.nat(50).map((seed) => constant([3, 3], seed));
  const step = fc.oneof(
    fc.tuple(fc.constantFrom('Sigmoid', 'Tanh', 'Relu', 'Identity', 'Flatten')),
    fc.tuple(fc.constantFrom('Add', 'Sub', 'Mul', 'Div'), fc.tuple(fc.constant('x'), operand)),
    fc.tuple(fc.constantFrom('Add', 'Sub', 'Mul'), fc.tuple(operand, fc.constant('x'))),
    matrix.map((weights) => ['MatMul', ['x', weights]]),
    fc.tuple(matrix, operand, fc.nat(1)).map(([weights, bias, int]) => [
      'Gemm',
      ['x', weights, bias],
      [
        { name: 'transB', type: 2, int },
        { name: 'alpha', type: 1, float: 0.5 },
        { name: 'beta', type: 1, float: -2 },
      ],
    ]),
  );
  const agrees = async (steps) => {
    const path = modelFile(steps);
    assertNear(predict(loadNetwork(path)), await runtimePredicts(path, 'float32'), 1e-4);
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 7 }), agrees), { seed: 9, numRuns: 100 });
});

test('weights may lie in a second file in the same folder', async () => {
  const weights = constant([3, 3]);
  const elsewhere = (location) => {
    const external = Object.entries({ location, offset: '3', length: '36' }).map(([key, value]) => ({ key, value }));
    const files = { 'net.onnx.data': new Uint8Array([1, 2, 3, ...weights.raw, 4]) };
    return loadNetwork(modelFile([['MatMul', ['x', { dims: [3, 3], type: 1, external }]]], { files }));
  };
  assert.equal(elsewhere('net.onnx.data'), loadNetwork(modelFile([['MatMul', ['x', weights]]])));
  await assertRefused(() => elsewhere('lost.data'), /lost\.data: no such file/);
  await assertRefused(() => elsewhere('../net.onnx.data'), /outside the model's folder/);
});

test('channels can be labelled as a file is loaded', async () => {
  const path = fixture('scaled-tanh-double.onnx');
  const { inputs, outputs } = loadNetwork(path, { outputs: [{ name: 'current', unit: 'A' }, 'drift'] });
  assert.equal(
    [...inputs, ...outputs].map(({ name, unit }) => unit ?? name),
    ['X_0', 'X_1', 'X_2', 'A', 'drift'],
  );
  await assertRefused(() => loadNetwork(path, { inputs: ['time'] }), /has 3 inputs, but 1 were named/);
});

test('what is not a plain network is refused by name', async () => {
  const refuses = (steps, pattern, graph) => assertRefused(() => loadNetwork(modelFile(steps, { graph })), pattern);
  await assertRefused(() => loadNetwork(fixture('classifier.onnx')), /classifier\.onnx/, /operators Softmax, /);
  await refuses([['LeakyRelu']], /the operator LeakyRelu\./);
  await refuses([['Tanh'], ['Add', ['x', 'input']]], /Add node "output" .* plain chain/);
  await refuses([['Mul', ['x', 'x']]], /Mul node/);
  await refuses([['Div', [constant([3]), 'x']]], /divides by the signal/);
  await refuses([['MatMul', [constant([3, 3]), 'x']]], /on its right/);
  await refuses([['MatMul', ['x', constant([4, 3])]]], /shape \[4,3\] for a signal of width 3/);
  await refuses([['Add', ['x', constant([3, 1])]]], /shape \[3,1\]/);
  await refuses([['Add', ['x', { ...constant([3]), type: 10 }]]], /half precision/);
  await refuses([['Div', ['x', tensorOf('', [], [0], 'float')]]], /not a valid network/);
  await refuses([['Cast', ['x'], [{ name: 'to', int: 7 }]]], /other than float or double/);
  await refuses([['Reshape', ['x', { dims: [2], type: 7, ints: [-1, 1] }]], ['Tanh']], /changes the shape/);
  await refuses([['Unsqueeze', ['x', { dims: [1], type: 7, ints: [-1] }]], ['Tanh']], /changes the shape/);
  await refuses([['Unsqueeze', ['x'], [{ name: 'axes', ints: [2] }]], ['Tanh']], /changes the shape/);
  await refuses([['Shape']], /the operator Shape\..* use nn\.Flatten/);
  await refuses([['Dropout']], /the operator Dropout\..*model\.eval/);
  await refuses([['BatchNormalization', ['x'], [{ name: 'training_mode', int: 1 }]]], /training mode/);
  await refuses([['BatchNormalization', ['x', constant([3])]]], /needs a constant scale, bias/);
  await refuses([['Tanh']], /2 input tensors/, { inputs: [port('input', 3), port('more', 1)] });
  await refuses([['Tanh']], /fixed width/, { inputs: [port('input')] });
});

test('a damaged file gives a message', async () => {
  const [whole, path] = [readFileSync(fixture('relu-float.onnx')), join(folderWith(), 'cut.onnx')];
  for (const content of ['', '{ "format": "tickwire-network" }', whole.subarray(0, 400)]) {
    writeFileSync(path, content);
    await assertRefused(() => loadNetwork(path), /cut\.onnx: it (holds no graph|is cut short)/);
  }
});

test.run();
