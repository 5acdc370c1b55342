import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { run, scenario } from 'tickwire';
import { constant, network, neuronLayer, series } from 'tickwire/blocks';
import { loadNetwork, parseNetwork, saveNetwork } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, assertRefused, firstTicks, folderWith } from '../support.ts';

const fixture = resolve('test/fixtures/network-v1.json');
const net = loadNetwork(fixture);
const logsig = (x) => 1 / (1 + Math.exp(-x));
const byHand = (speed, x = (speed - 0.1) / 0.05) => (0.5 * logsig(1.5 * x) + 2 * logsig(1 - 2 * x) + 0.1) * 0.6 + 1.25;
const currents = (speeds, options) =>
  firstTicks(speeds.length, () => series(speeds).pipe(network(net, options)).current);

test('a network file computes its equations', () =>
  assertNear(
    currents([0, 0.1, 0.214]),
    [0, 0.1, 0.214].map((speed) => byHand(speed)),
  ));

test('wide layers match plain arithmetic for each activation', () => {
  const input = Array.from({ length: 31 }, (_, column) => Math.cos(column));
  const weights = Array.from({ length: 23 }, (_, row) => input.map((_, column) => Math.sin(row * 7 + column)));
  const sums = weights.map((row, index) =>
    row.reduce((sum, weight, column) => sum + weight * input[column], index / 9),
  );
  for (const [activation, plain] of Object.entries({
    logsig,
    tansig: Math.tanh,
    relu: (x) => Math.max(x, 0),
    linear: (x) => x,
  })) {
    assertNear(
      firstTicks(1, () =>
        constant(input).pipe(neuronLayer({ activation, weights, bias: sums.map((_, index) => index / 9) })),
      ),
      sums.map(plain),
    );
  }
});

test('leaving the domain stops the run, unless told otherwise', async () => {
  const { fault } = await run(scenario({ diagram: () => series([0.1, 0.3]).pipe(network(net)) }), { ticks: 5 });
  assert.match(
    fault.message,
    /Network\/Domain.* on tick 1 .*speed is 0.3 m\/s, outside the network's domain of 0 to 0.214/,
  );
  assertNear(
    [currents([0.3], { outside: 'clamp' }), currents([0.3], { outside: 'extrapolate' })],
    [byHand(0.214), byHand(0.3)],
  );
});

test('a network refuses the wrong width or unit', async () => {
  await assertRefused(
    () => firstTicks(1, () => constant([1, 2]).pipe(network(net)).current),
    /\(speed\) to have width 1/,
  );
  await assertRefused(
    () => firstTicks(1, () => constant(0.1, { unit: 'km/h' }).pipe(network(net)).current),
    /speed in m\/s, but gets km\/h/,
  );
});

test('a network file is saved whole, and a broken one names its fault', async () => {
  const copy = join(folderWith(), 'copy.json');
  saveNetwork(copy, net);
  assert.equal(JSON.parse(readFileSync(copy, 'utf8')), JSON.parse(readFileSync(fixture, 'utf8')));
  await assertRefused(() => parseNetwork({ ...net, version: 99 }), /version 99/);
  await assertRefused(() => parseNetwork({ ...net, layers: [net.layers[1]] }), /2 weights for 1 inputs/);
  await assertRefused(() => parseNetwork({ ...net, inputs: [{ name: 'x', mean: 0, std: 0 }] }), /inputs\[0\].std/);
});

test('a network file that is nested too deep, or has a garbled unit or a quoted version, says so', async () => {
  const text = readFileSync(fixture, 'utf8');
  const faults = [
    [text.replace('"kept as it is"', '['.repeat(1e5) + ']'.repeat(1e5)), /nested more than 100 deep/],
    [Buffer.from(text.replace('"A"', '"µA"'), 'latin1'), /Save it again as UTF-8/],
    [text.replace('"version": 1', '"version": "1"'), /has version "1"/],
  ];
  for (const [content, message] of faults)
    await assertRefused(() => loadNetwork(join(folderWith({ 'net.json': content }), 'net.json')), message);
});

test.run();
