import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { actuator, compile, feedback, fromFunction, loadScenario, scenario, sensor, start } from 'tickwire';
import * as b from 'tickwire/blocks';
import { exportScenario } from 'tickwire/export';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { diagrams, scenarioOf } from '../random-diagram.ts';
import { assertRefused, folderWith, testWith, tickwire } from '../support.ts';
import { AWKWARD_NAMES, awkward, builtWith, engineRows, exportedRows, STRICT } from './support.ts';

const withCc = testWith('cc');
/** What users really type. On a processor with FMA, GCC then contracts unless the source forbids it. */
const EAGER = ['-O3', '-Wall', '-Wextra', '-Werror', ...(process.arch === 'x64' ? ['-march=native'] : [])];

function assertSameBits(diagram, ticks, options = {}) {
  const expected = engineRows(diagram, ticks, { seed: options.seed });
  const rows = exportedRows(diagram, ticks, { inputs: [], ...options });
  // A tick that faults has no numbers to speak of, and the actuators are not logged.
  const logged = (row) => row.slice(0, row[0] < 0 ? 1 : expected[0].length);
  deepStrictEqual(rows.map(logged), expected.map(logged));
  return expected.at(-1)[0];
}

for (const file of readdirSync('scenarios').filter((name) => name.endsWith('.ts'))) {
  withCc(`${file} gives the engine's bits in C, or names the block in the way`, async () => {
    const diagram = await loadScenario(resolve('scenarios', file));
    const { program, feeds, marks, ticks = 20_000 } = compile(diagram);
    const hidden = [...program.hosts, ...feeds.map(({ name }) => name)];
    if (hidden.length > 0) return assertRefused(() => exportScenario(diagram, { out: folderWith() }), ...hidden);
    assertSameBits(diagram, Math.min(ticks, 20_000), { seed: 7 });
    if (marks.length > 0) builtWith(diagram, 'int main(void) { return 0; }');
  });
}

const cruise = scenario({
  params: { target: '0.3 m/s' },
  diagram({ params }) {
    const speed = feedback((speed) => {
      const error = b.subtract(params.target.pipe(b.gain(2)), sensor('speed', speed));
      return actuator('throttle', error.pipe(b.saturation({ min: -1, max: 1 }))).pipe(b.integrator({ initial: 0.1 }));
    });
    return { speed };
  },
});

withCc("random diagrams give the engine's bits at -O3, faults included", () => {
  const endings = new Set();
  const agrees = (steps, seed) => {
    fc.pre(compile(scenarioOf(steps)).program.outputs.length > 0);
    endings.add(assertSameBits(scenarioOf(steps), 60, { seed, compiler: process.env.CC ?? 'cc', flags: EAGER }));
  };
  const numRuns = 10 * Number(process.env.TICKWIRE_EFFORT ?? 1);
  // The logarithm of a series that passes 0, so that a fault is met whatever the sample holds.
  const faulting = ['series', 'log'].map((recipe) => ({ recipe, from: [3, 3], k: 1 }));
  fc.assert(fc.property(diagrams, fc.nat(), agrees), {
    seed: 26,
    numRuns,
    examples: [[faulting, 0]],
    endOnFailure: true,
  });
  assert.ok(endings.has(-1) && endings.size > 1);
});

withCc('products that feed paired sums and differences are not fused, in exported C or in native', () => {
  const rotation = scenario({
    diagram() {
      const delayed = (signal) => signal.pipe(b.unitDelay({ initial: 0.7 }));
      const { x, y } = feedback(({ x, y }) => ({
        x: delayed(b.subtract(x.pipe(b.gain(0.9)), y.pipe(b.gain(0.3)))),
        y: delayed(b.sum(y.pipe(b.gain(0.9)), x.pipe(b.gain(0.3)))),
      }));
      return { x: b.subtract(b.product(x, x), y), y: b.sum(b.product(y, y), x) };
    },
  });
  assertSameBits(rotation, 100, { flags: EAGER });
  const [native, log] = [start(rotation, { backend: 'native' }), new Float64Array(200)];
  native.advance(100, log);
  deepStrictEqual(
    [...log],
    engineRows(rotation, 100).flatMap((row) => row.slice(1)),
  );
});

withCc('fast-math stops the build', () => {
  assert.throws(() => exportedRows(cruise, 1, { flags: ['-Ofast'] }), /-fno-fast-math/);
});

withCc('sensors are inputs, actuators are outputs, and parameters change between steps', () => {
  const before = (simulation, tick) => {
    simulation.setInput('speed', tick > 0 ? tick / 16 : 0.1);
    if (tick === 5) simulation.setParam('target', 0.125);
  };
  const rows = exportedRows(cruise, 10, {
    before: `if (tick > 0) { model.inputs.speed = tick / 16.0; }
    if (tick == 5) { model.params.target = 0.125; }
    plant_peek(&model);`,
  });
  deepStrictEqual(
    rows.map((row) => row.slice(0, 2)),
    engineRows(cruise, 10, { feed: ['speed'], before }),
  );
  assert.equal([rows[0][2], rows[4][2], rows[5][2]], [0.6 - 0.1, 0.6 - 0.25, 0.25 - 5 / 16]);
});

withCc('a controller and its plant, exported apart, close the loop of the whole', () => {
  const folder = folderWith();
  exportScenario(cruise, { out: join(folder, 'controller.c') });
  const before = `static controller_model controller;
    if (tick == 0) controller_init(&controller);
    plant_peek(&model);
    controller.inputs.speed = model.outputs.speed;
    controller_step(&controller);
    model.inputs.throttle = controller.outputs.throttle;`;
  const flags = [...STRICT, '-include', join(folder, 'controller.h'), join(folder, 'controller.c')];
  deepStrictEqual(exportedRows(cruise, 50, { inputs: ['throttle'], before, flags }), engineRows(cruise, 50));
});

withCc('a NaN from outside is a fault, and a model that has ended stays so', () => {
  for (const place of ['inputs.speed', 'params.target']) {
    const before = `if (tick == 2) { model.${place} = 0.0 / 0.0; plant_step(&model); model.${place} = 0; }`;
    assert.equal(
      exportedRows(cruise, 9, { before }).map(([status]) => status),
      [0, 0, -1],
    );
  }
});

withCc('no heap is used, and nothing but the maths library', async () => {
  const folder = folderWith();
  exportScenario(await loadScenario(resolve('scenarios/rover-search.ts')), { out: folder });
  execFileSync('cc', [...STRICT, '-fno-stack-protector', '-c', 'model.c'], { cwd: folder });
  const symbols = execFileSync('nm', ['model.o'], { cwd: folder, encoding: 'utf8' });
  for (const [, needed] of symbols.matchAll(/ U _?(\w+)/g))
    assert.match(needed, /^(mem(cpy|set|cmp)|sqrt|floor|fabs)$/);
  assert.not.match(symbols, / [bBdD] /, 'there are no global variables');
});

withCc('any name stays text', () => {
  const [row] = exportedRows(awkward(), 1, {
    flags: ['-Wall', '-Wextra', '-Werror', '-trigraphs', '-include', 'math.h'],
  });
  assert.equal(row, [0, ...AWKWARD_NAMES.map((_, index) => 3 * index), 1, 2]);
  const { outputs } = exportScenario(awkward(), { out: folderWith() });
  assert.equal(
    outputs.slice(0, 8).map(({ exportedAs }) => exportedAs),
    ['double_', 'class_', 'linux_', 'NAN_', 'M_PI_', 'a_b_2', 'a_b_3', 'a_b'],
  );
});

testWith('avr-g++')('an Arduino sketch, which is C++, can include the header', () => {
  const { files } = exportScenario(awkward(), { out: folderWith(), name: '9 lives' });
  execFileSync('avr-g++', [
    '-mmcu=atmega2560',
    '-std=gnu++11',
    '-Wall',
    '-Werror',
    '-fsyntax-only',
    '-x',
    'c++',
    files[1],
  ]);
});

test('the source names blocks, state and signals', () => {
  const [source, header] = exportScenario(cruise, { out: folderWith() }).files.map((file) =>
    readFileSync(file, 'utf8'),
  );
  assert.match(source, /\/\* Saturation \*\/\n/);
  assert.match(source, /m\[state_Integrator\] = /);
  assert.match(header, /double target; \/\* in m\/s; starts as 0.3 \*\//);
});

test('a JavaScript block is refused by name', async () => {
  const hosted = scenario({ diagram: () => ({ y: b.clock().pipe(fromFunction(Math.cbrt, { name: 'Root' })) }) });
  await assertRefused(() => exportScenario(hosted, { out: folderWith() }), /Export cannot take "Root"/);
});

test('the command writes where it is told, and never over code of your own', () => {
  const [cwd, file] = [folderWith({ 'mine.h': 'int mine;' }), resolve('scenarios/create2-search.ts')];
  const exported = (...args) => tickwire(['export', file, '--json', ...args], { cwd });
  const { json } = exported('--format', 'c');
  assert.equal(json.files, ['create2_search.c', 'create2_search.h']);
  assert.ok(json.inputs.some(({ name }) => name === 'odometry'));
  assert.equal(exported('--whole').json.inputs, []);
  assert.equal(exported('--out', 'a b/my-robot.c', '--set', 'speed=0.2').json.name, 'my_robot');
  assert.match(readFileSync(join(cwd, 'a b/my-robot.c'), 'utf8'), 'model->params.speed = 0.2;');
  for (const [args, pattern] of [
    [['--out', 'mine.c'], /mine\.h exists, and Tickwire did not write it/],
    [['--inputs', 'odometri'], /Did you mean "odometry"/],
    [['--format', 'fmi'], /Did you mean "fmu"/],
    [['--format', 'c', '--out', 'x.fmu'], /not a \.c file/],
  ]) {
    const { status, stderr } = exported(...args);
    assert.is(status, 2);
    assert.match(stderr, pattern);
  }
  assert.equal(readdirSync(cwd).sort(), ['a b', 'create2_search.c', 'create2_search.h', 'mine.h']);
});

test.run();
