import { resolve } from 'node:path';
import { defineBlock, loadScenario, op, scenario } from 'tickwire';
import { clock, gain, mux, neuronLayer, noise, series } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ROUTINE_NAMES, ROUTINES } from '../../engine/compile/routines.ts';
import { NARROW_ROUTINES } from '../../export/c/narrow-routines.ts';
import { MEGA_HERTZ, megaRunning } from '../mega.ts';
import { assertNear, testWith } from '../support.ts';
import { builtWith, engineRows, rowsIn, STRICT } from './support.ts';

const withAvr = testWith('avr-gcc');
const GPIOR0 = 0x3e;
const GPIOR1 = 0x4a;

/** Rows of status and outputs from an emulated Mega, and the most cycles that a step took. Spare registers carry both. */
function megaRows(diagram, ticks, { before = '', ...options } = {}) {
  const main = `#include <avr/io.h>
static plant_model model;
static void send(const void *bytes, unsigned count) { for (unsigned i = 0; i < count; i++) GPIOR0 = ((const uint8_t *)bytes)[i]; }
int main(void) {
  double head[2] = {1 + sizeof model.outputs / sizeof(double), 0};
  plant_init(&model);
  for (long tick = 0; tick < ${ticks} && head[1] == PLANT_RUNNING; tick++) {
    int status;
    ${before}
    GPIOR1 = 0;
    status = plant_step(&model);
    GPIOR1 = 1;
    head[1] = status;
    send(head, sizeof head);
    send(&model.outputs, sizeof model.outputs);
  }
  GPIOR1 = 2;
  return 0;
}`;
  const flags = [...STRICT, '-mmcu=atmega2560', '-Os'];
  const mega = megaRunning(builtWith(diagram, main, { inputs: [], ...options, compiler: 'avr-gcc', flags }));
  const bytes = [];
  let [began, cycles, isDone] = [0, 0, false];
  mega.cpu.writeHooks[GPIOR0] = (byte) => void bytes.push(byte);
  mega.cpu.writeHooks[GPIOR1] = (mark) => {
    if (mark === 1) cycles = Math.max(cycles, mega.cpu.cycles - began);
    [began, isDone] = [mega.cpu.cycles, mark === 2];
  };
  mega.run(60, () => isDone);
  assert.ok(isDone, 'the program ends');
  return { rows: rowsIn(bytes, Float32Array), cycles };
}

const largest = (values) => Math.max(...values.map(Math.abs));
/** The figures in the docs come from these lines. */
const report = (line) => console.log(line);

withAvr('Fig. 31 runs on the Mega, close to the engine and within its tick', async () => {
  const fig31 = await loadScenario(resolve('scenarios/fig31.ts'));
  const [{ rows, cycles }, expected] = [megaRows(fig31, 116), engineRows(fig31, 116)];
  assert.is(rows.length, 116);
  const errors = expected[0].slice(1).map((_, index) => {
    const column = index + 1;
    return (
      largest(rows.map((row, k) => row[column] - expected[k][column])) / largest(expected.map((row) => row[column]))
    );
  });
  report(`Fig. 31: ${cycles} cycles; errors over each signal's peak ${errors.map((each) => each.toPrecision(2))}`);
  assert.ok(largest(errors) < 2e-5, `the error is ${largest(errors)}`);
  assert.ok(cycles < MEGA_HERTZ * 0.026, `a tick takes ${cycles} cycles`);
});

withAvr('a search on the Mega takes the route that its seed gives in the engine', async () => {
  const search = await loadScenario(resolve('scenarios/create2-search.ts'));
  const [{ rows, cycles }, expected] = [megaRows(search, 3000, { seed: 7 }), engineRows(search, 3000, { seed: 7 })];
  report(`Create 2 search: ${cycles} cycles; at the end ${rows.at(-1)}, and in the engine ${expected.at(-1)}`);
  assertNear(rows.at(-1).slice(0, expected[0].length), expected.at(-1), 0.01);
});

test('every routine has a form for narrow doubles', () => {
  for (const name of ROUTINE_NAMES) assert.is(NARROW_ROUTINES[name]?.length, ROUTINES[name].results, name);
});

const SIZES = [
  1e-20, 1e-7, 3e-4, 0.01, 0.11, 0.3, 0.5, 0.77, 0.999, 1, 1.001, 1.4, 2, 3.3, 8, 19, 80, 5000, 1e12, 1e30,
];
const OWN_MEANINGS = { logsig: (x) => 1 / (1 + Math.exp(-x)), relu: (x) => Math.max(x, 0), rem: (x, y) => x % y };
const POINTS = [0, ...SIZES, ...SIZES.map((size) => -size)].map(Math.fround);

withAvr('every elementary function stays right in 32 bits', () => {
  const cases = ROUTINE_NAMES.flatMap((name) => (name === 'sincos' ? ['sin', 'cos'] : name)).map((name) => {
    const [exact, isWave] = [OWN_MEANINGS[name] ?? Math[name], name === 'sin' || name === 'cos'];
    const fits = (value) => value === 0 || (Math.abs(value) > 1e-36 && Math.abs(value) < 1e36);
    const all = POINTS.map((x, index) => [x, POINTS[(7 * index + 4) % POINTS.length]].slice(0, exact.length));
    const points = all.filter((args) => fits(exact(...args)) && !(isWave && Math.abs(args[0]) > 20));
    return { name, exact, isWave, points };
  });
  const applied = ({ name, points }) =>
    defineBlock(name, { output: (args) => op[name](...args.elements()) })(
      mux(...points[0].map((_, place) => series(points.map((args) => args[place])))),
    );
  const { rows } = megaRows(scenario({ diagram: () => ({ all: mux(...cases.map(applied)) }) }), POINTS.length);
  assert.is(rows.length, POINTS.length, `${rows.at(-1)}`);
  const wrong = cases.flatMap(({ name, exact, isWave, points }, index) => {
    const errors = points.map((args, tick) => {
      const [got, wanted] = [rows[tick][1 + index], exact(...args)];
      return got === wanted ? 0 : (got - wanted) / (isWave ? 1 : wanted);
    });
    const worst = errors.findIndex((error) => !(Math.abs(error) < largest(errors)));
    report(`${name}: ${largest(errors).toPrecision(2)} at ${points[worst]}`);
    return points.length >= 10 && largest(errors) < 1e-5 ? [] : name;
  });
  assert.equal(wrong, []);
});

withAvr('layers, random numbers and huge constants survive too', () => {
  const weights = Array.from({ length: 7 }, (_, row) => [Math.sin(row + 1), Math.cos(row)]);
  const diagram = scenario({
    params: { limit: 1e300 },
    diagram({ params }) {
      const pair = mux(noise(), noise({ min: 0, max: 1 }));
      const layers = ['tansig', 'relu'].map((activation) =>
        pair.pipe(neuronLayer({ activation, weights, bias: Array(7).fill(0.1) })),
      );
      return { pair, layers: mux(...layers), tiny: mux(clock().pipe(gain(1e-300)), params.limit.pipe(gain(0))) };
    },
  });
  assertNear(megaRows(diagram, 50, { seed: 5 }).rows, engineRows(diagram, 50, { seed: 5 }), 1e-5);
});

withAvr('a model that tells the time faults where its count of ticks would stick', () => {
  const before = 'if (tick == 0) model.memory[0] = 16777214.0;';
  const statuses = (wire) =>
    megaRows(scenario({ diagram: () => ({ y: wire() }) }), 4, { before }).rows.map(([status]) => status);
  assert.equal(statuses(clock), [0, 0, -1]);
  assert.equal(
    statuses(() => series([1, 2])),
    [0, 0, 0, 0],
  );
});

test.run();
