import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, scenario } from 'tickwire';
import { constant, drive } from 'tickwire/blocks';
import { defineRobot, evaluateNetwork, loadNetwork, reconstructedNetworks } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { seededRandom } from '../../models/training/random.ts';
import search from '../../scenarios/rover-search.ts';
import { HUSKY_FLOORS, leaveOneRunOut, SPEEDS_AND_RATES } from '../husky.ts';
import { assertNear, assertRefused, firstTicks, folderWith, testWithData, tickwire } from '../support.ts';

const random = seededRandom(1);
const amperes = (speed) => 0.4 + 3 * speed + 0.2 * Math.sin(25 * speed);
const lines = (count, line) => Array.from({ length: count }, (_, k) => line(k)).join('\n');
const noisy = (speed) => 1000 * amperes(speed) + 40 * (random() - 0.5);
const cwd = folderWith({
  'ramp.csv': `Time (s);Speed (m/s);Current (mA)\n${lines(300, (k) => [k / 10, k / 1000, noisy(k / 1000)].join(';').replaceAll('.', ','))}`,
  'wheels.csv': `time,velL,velR,curL,curR\n${lines(400, (k) => {
    const [left, right] = [0.3 * Math.sin(k / 7), 0.3 * Math.sin(k / 11.3)];
    return [k / 10, left, right, 0.2 + 9 * left ** 2, 0.2 + 9 * right ** 2];
  })}`,
  'skid.csv': `left,right,current,linearSpeed,rotationalSpeed\n${lines(169, (k) => {
    const [left, right] = [(k % 13) / 20 - 0.3, Math.floor(k / 13) / 20 - 0.3];
    return [left, right, 1 + left ** 2 + right ** 2, 0.45 * (left + right), 2 * (right - left)];
  })}`,
  'bare.csv': '1,2\n3,4',
});
const train = (line) => tickwire(['train', ...line.split(' ')], { cwd });
const pack = { capacity: '2 Ah' };

test('a log becomes a network, and the network a robot that runs a mission', async () => {
  const { status, json } = train('ramp.csv --inputs speed --outputs current --hidden 6 --out net.json --json');
  assert.equal([status, json.hidden, json.holdOut, json.warnings], [0, [6], 'stretches', []]);
  assert.ok(json.r > 0.997 && json.rae < 8, JSON.stringify(json));
  const net = loadNetwork(join(cwd, 'net.json'));
  for (const speed of [0.01, 0.1, 0.2, 0.29]) assertNear(evaluateNetwork(net, [speed]).current, amperes(speed), 0.008);
  const robot = defineRobot({ wheelBase: '25 cm', battery: pack, floors: { carpet: net } });
  const { stopped, time, final } = await run({ ...search, robot });
  assert.is(stopped, 'found');
  assertNear(final.used / ((amperes(0.18) * time) / 3.6), 1, 0.01);
  const fixed = defineRobot({ wheelBase: 0.25, battery: pack, inputs: { Speed: 0.05 }, floors: { carpet: net } });
  assertNear(
    firstTicks(1, () => constant([0.2, 0.2]).pipe(drive({ robot: fixed })).current),
    amperes(0.05),
    0.008,
  );
});

test("a robot takes a network's own names, and says which it cannot place", async () => {
  train('wheels.csv --inputs velL,velR,rate(velL) --outputs curL,curR --epochs 60 --out wheels.json');
  const spec = { wheelBase: 0.3, battery: pack, floors: { lab: loadNetwork(join(cwd, 'wheels.json')) } };
  const driven = (wiring) =>
    run(
      scenario({ diagram: () => constant([0.2, -0.1]).pipe(drive({ robot: defineRobot({ ...spec, ...wiring }) })) }),
      { ticks: 3 },
    );
  const { final } = await driven({ inputs: { velL: 'left', velR: 'right' }, current: ['curL', 'curR'] });
  assertNear([final.current, final.wheels], [0.4 + 9 * 0.05, 0.2, -0.1], 0.02);
  await assertRefused(() => driven({}), /"current".*curL, curR/);
  await assertRefused(() => driven({ current: 'curL' }), /"inputs".*"velL"/);
  await assertRefused(() => driven({ inputs: { velL: 'left', velR: 'right', vell2: 0 } }), /Did you mean "velL"/);
  await assertRefused(() => driven({ wheelbase: 1 }), /"wheelBase"/);
});

test('a network of both wheels gives the turns and the reversing that it learnt', async () => {
  const robotOn = (outputs) => {
    train(`skid.csv --inputs left,right --outputs current,${outputs} --hidden 6 --out skid.json`);
    return defineRobot({ wheelBase: 0.3, battery: pack, floors: { carpet: loadNetwork(join(cwd, 'skid.json')) } });
  };
  const motionOf = (robot, command) => {
    const [[left, right]] = firstTicks(1, () => constant(command).pipe(drive({ robot })).wheels);
    return [(left + right) / 2, (right - left) / 0.3];
  };
  const robot = robotOn('linearSpeed,rotationalSpeed');
  assertNear(motionOf(robot, [0.1, 0.2]), [0.135, 0.2], 0.003);
  assertNear(motionOf(robot, [-0.2, 0.2]), [0, 0.8], 0.003);
  assertNear(motionOf(robot, [-0.2, -0.2]), [-0.18, 0], 0.003);
  assertNear(motionOf(robot, [0, 0]), [0, 0], 0);
  assertNear(motionOf(robotOn('linearSpeed'), [-0.2, 0.1]), [-0.045, 1], 0.003);
  assertNear(motionOf(robotOn('rotationalSpeed'), [-0.2, 0.1]), [-0.05, 0.6], 0.003);
  const { stopped, time, final } = await run({ ...search, robot });
  assert.is(stopped, 'found');
  assertNear(time / ((final.steps * 0.4) / 0.162 + (final.turns * Math.PI) / 2 / 0.72), 1, 0.01);
});

test('one ramp gives a warning, and a search prints error against neurons', () => {
  const { status, stdout, stderr } = train(
    'ramp.csv --inputs time,speed --outputs current --search one-layer --shapes 4 --workers 2',
  );
  assert.is(status, 0);
  assert.match(stderr, /cannot be told apart/);
  assert.match(stdout, /4 shapes.*← chosen/s);
});

test('a mistake exits with 2, names its cause, and writes nothing', () => {
  const mistakes = {
    'ramp.csv --inputs sped --outputs current': /Did you mean "Speed"/,
    'bare.csv --inputs a --outputs b': /--columns/,
    'missing.csv --inputs a --outputs b': /Cannot read .*missing.csv/,
    'ramp.csv ./ramp.csv --inputs speed --outputs current': /given twice/,
    '. --inputs a --outputs b': /Cannot read .*it is a folder/,
    'ramp.csv --inputs speed --outputs speed': /twice/,
    'ramp.csv --inputs speed --outputs current --hidden 4 --search': /cannot be used with/,
    'ramp.csv --inputs speed --outputs current --folds 10': /--folds is only for --search/,
    'ramp.csv --inputs speed --outputs current --hidden 2.5': /whole number/,
    'ramp.csv --inputs speed --outputs current --out ramp.csv': /would replace it/,
  };
  for (const [line, message] of Object.entries(mistakes)) {
    const { status, stderr } = train(`--out never.json ${line}`);
    assert.is(status, 2, line);
    assert.match(stderr, message);
  }
  assert.not(existsSync(join(cwd, 'never.json')));
});

test("one command rebuilds the rover's data and networks", () => {
  assert.is(tickwire(['reconstruct', '--out', 'rover'], { cwd }).status, 0);
  assert.is(
    readFileSync(join(cwd, 'rover/data.csv'), 'utf8'),
    readFileSync('models/networks/reconstructed/data.csv', 'utf8'),
  );
  for (const [name, shipped] of Object.entries(reconstructedNetworks)) {
    const point = shipped.inputs.map(({ mean }) => mean);
    const [rebuilt, expected] = [loadNetwork(join(cwd, `rover/${name}.json`)), shipped].map((net) =>
      Object.values(evaluateNetwork(net, point)),
    );
    assertNear(rebuilt, expected, 1e-3);
  }
});

testWithData('on ice, three neurons stay within 10% with the seeds that ten do worst with', async () => {
  for (const seed of [4, 9])
    assertNear((await leaveOneRunOut('ice', SPEEDS_AND_RATES, { seed, hidden: [3] })).network.summed, 0, 10);
});

testWithData("by default, left-out Husky runs are predicted within 10% of each floor's charge", async () => {
  for (const floor of HUSKY_FLOORS) assertNear((await leaveOneRunOut(floor, SPEEDS_AND_RATES)).network.summed, 0, 10);
});

test.run();
