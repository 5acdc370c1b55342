import { readFileSync } from 'node:fs';
import { lastValueFrom, toArray } from 'rxjs';
import { run, scenario, simulate, start, vary } from 'tickwire';
import { sweep } from 'tickwire/batch';
import { clock, constant, drive, mux, ramp } from 'tickwire/blocks';
import {
  evaluateNetwork,
  grid,
  publishedBlock,
  publishedNetwork,
  reconstructedNetworks,
  robots,
} from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { reconstructedData } from '../../models/robots/reconstruction.ts';
import { meanOf } from '../../models/vectors.ts';
import fig31 from '../../scenarios/fig31.ts';
import search from '../../scenarios/rover-search.ts';
import expected from '../fixtures/published-values.json';
import { assertNear, assertRefused, firstTicks } from '../support.ts';

const SLOPE = 0.107 / 1.5;
const FLOORS = ['carpet', 'hard-floor'];

test('the published networks give the independently computed values, as printed and on the ramp', () => {
  for (const [name, { asPrinted, onRampUnrounded = [] }] of Object.entries(expected)) {
    for (const { input, output } of asPrinted)
      assertNear(Object.values(publishedNetwork(name)(...input)), output, 1e-9);
    const unrounded = publishedNetwork(name, { unrounded: true });
    assertNear(
      onRampUnrounded.map((_, k) => Object.values(unrounded(k / 10, (k / 10) * SLOPE))),
      onRampUnrounded,
      1e-6,
    );
  }
});

test('the two first published networks are blocks on their 31 points, and nowhere else', async () => {
  for (const name of ['carpet-1', 'hard-floor-1']) {
    const wire = (slope = SLOPE) => mux(clock(), ramp({ slope })).pipe(publishedBlock(name)).current;
    assertNear(
      firstTicks(31, () => wire(), { tick: '100 ms' }),
      expected[name].onRampUnrounded,
      1e-6,
    );
    const fault = async (tick, slope) =>
      (await run(scenario({ tick, diagram: () => ({ y: wire(slope) }) }), { ticks: 40 })).message;
    assert.match(await fault('26 ms'), /tick 1 .*time is 0.026 s/);
    assert.match(await fault('100 ms', 0.05), /tick 1 .*speed is 0.005/);
    assert.match(await fault('100 ms'), /tick 31 /);
  }
  await assertRefused(() => publishedBlock('carpet-2'), /carpet-1/);
});

test("Fig. 31 gives smooth currents and the paper's means", async () => {
  const frames = await lastValueFrom(simulate(fig31).pipe(toArray()));
  const column = (name) => frames.map((frame) => (frame.values ?? frame)[name]);
  assert.is(frames.length, 116);
  const published = { carpet: [1.2486, 7.622, 0.0617, 0.0094], hardFloor: [1.2139, 7.6241, 0.059, -0.0107] };
  for (const [floor, [current, voltage, linear, rotational]] of Object.entries(published)) {
    const currents = column(`${floor}Current`);
    assert.ok(currents.every((each, k) => each > 0.3 && each < 2.6 && (k === 0 || each > currents[k - 1])));
    assertNear(meanOf(currents) / current, 1, 0.01);
    assertNear(meanOf(column(`${floor}Voltage`)), voltage, 0.002);
    assertNear(
      [meanOf(column(`${floor}LinearSpeed`)) / linear, meanOf(column(`${floor}RotationalSpeed`)) / rotational],
      [1, 1],
      0.03,
    );
    assertNear(column(`${floor}Used`).at(-1) / ((current * 2.99) / 3.6), 1, 0.015);
  }
});

test('the shipped data set is the one that is rebuilt, and the global network follows it between its points', () => {
  const { inputs, outputs } = reconstructedData();
  const lines = readFileSync('models/networks/reconstructed/data.csv', 'utf8').trim().split('\n').slice(1);
  assertNear(
    lines.map((line) => line.split(',').map(Number)),
    lines.map((_, row) => [...inputs, ...outputs].map(({ values }) => values[row])),
    0,
  );
  let earlier = 0;
  for (let speed = 0; speed <= 0.214; speed += 0.0001) {
    const { carpetLinearSpeed, hardFloorLinearSpeed, carpetCurrent } = evaluateNetwork(reconstructedNetworks.global, [
      2.7,
      speed,
    ]);
    assertNear(
      [carpetLinearSpeed, hardFloorLinearSpeed],
      [1.492 * Math.max(0, speed - 0.082), 1.354 * Math.max(0, speed - 0.079)],
      6e-4,
    );
    assert.ok(carpetCurrent > earlier - 1e-4);
    earlier = carpetCurrent;
  }
});

test('the six retrained shapes agree with the global network', () => {
  for (const [floor, prefix] of [
    ['carpet', 'carpet'],
    ['hard-floor', 'hardFloor'],
  ]) {
    const all = evaluateNetwork(reconstructedNetworks.global, [1.23, 0.171]);
    const [current, voltage, linear, rotational] = ['Current', 'Voltage', 'LinearSpeed', 'RotationalSpeed'].map(
      (name) => all[prefix + name],
    );
    const answer = (model, ...point) =>
      Object.values(evaluateNetwork(reconstructedNetworks[`${floor}-${model}`], [1.23, ...point]));
    assertNear(
      [answer(1, 0.171), answer(2, 0.171), answer(3, linear, rotational)],
      [current, current, voltage, current, voltage],
      2e-3,
    );
  }
});

test('the rover answers each new command, drifts when straight, and turns on the spot', () => {
  const answers = (wire, ticks = 1) =>
    firstTicks(ticks, () => {
      const { wheels, current } = wire().pipe(drive({ robot: robots.rover }));
      return mux(wheels, current);
    });
  const [[left, right, current]] = answers(() => constant([0.18, 0.18]));
  const linear = 1.492 * (0.18 - 0.082);
  assertNear([(left + right) / 2, (right - left) / 0.2], [linear, (linear * 0.0094) / 0.0617], 2e-4);
  assertNear(
    answers(() => constant([-0.18, 0.18])),
    [-linear, linear, current],
    2e-4,
  );
  const rising = answers(() => mux(ramp({ slope: 0.18 / 0.052 }), ramp({ slope: 0.18 / 0.052 })), 3);
  assertNear([rising[0].slice(0, 2), rising[2]], [0, 0, left, right, current]);
});

const endless = { 'robot.battery.capacity': '1e9 mAh' };

test('missions keep to the cell centres on both floors, from just above the dead zone to the top speed', () => {
  const roaming = vary(search, (draft) => void (draft.map = grid({ size: 4 })));
  for (const floor of FLOORS) {
    for (const speed of [0.085, 0.1, 0.14, 0.18, 0.214]) {
      const simulation = start(roaming, { set: { ...endless, floor, speed, policy: 'random-walk' } });
      while (simulation.values.steps < 300) {
        simulation.advance(speed < 0.1 ? 400 : 10);
        assert.not(simulation.fault, simulation.fault?.message);
        const [x, y] = [simulation.values.x, simulation.values.y].map((at) =>
          Math.abs(at - 0.4 * Math.round(at / 0.4)),
        );
        assert.ok(Math.min(x, y) < 0.015, `${Math.min(x, y)} m off the grid on ${floor} at ${speed} m/s`);
      }
    }
  }
});

test('missions have the exact distribution of steps, and the same routes on any floor at any speed', async () => {
  const open = vary(search, (draft) => void (draft.map = grid({ size: 6, target: [5, 5] })));
  const means = [];
  for (const floor of FLOORS) {
    for (const speed of [0.11, 0.214]) {
      const { failed, signals } = await sweep(open, { seeds: 2000, workers: 1, set: { ...endless, floor, speed } });
      assert.is(failed, 0);
      // The mean of the walk's Markov chain, computed with SciPy.
      assertNear(signals.steps.mean, 72.554, (4 * signals.steps.std) / Math.sqrt(2000));
      means.push(signals.steps.mean);
    }
  }
  assertNear(
    means,
    means.map(() => means[0]),
    1e-9,
  );
});

test('a speed in the dead zone or past the domain ends the mission at once, and says why', async () => {
  const slow = await run(search, { set: { speed: 0.06 } });
  assert.match(slow.message, /0.06 m\/s lies in its dead zone/);
  assert.ok(slow.time < 11);
  const fast = await run(search, { set: { speed: 0.215 } });
  assert.match(fast.message, /speed is 0.215 m\/s, outside the network's domain of 0 to 0.214/);
  assert.ok(fast.ticks < 3);
});

test.run();
