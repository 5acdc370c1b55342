import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { run, scenario, start } from 'tickwire';
import { sweep } from 'tickwire/batch';
import { constant, integrator, noise, sin, sum, unitDelay } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { boundedIndex } from '../../engine/compile/evaluate.ts';
import { interpret } from '../../engine/compile/interpret.ts';
import { diagrams, scenarioOf } from '../random-diagram.ts';
import { testWith } from '../support.ts';

const TICKS = 60;
const settings = (numRuns) => ({
  seed: Number(process.env.TICKWIRE_SEED ?? 26),
  numRuns: numRuns * Number(process.env.TICKWIRE_EFFORT ?? 1),
  endOnFailure: true,
});

async function everyTick(diagram, options) {
  const numbers = [];
  const onRows = (rows) => numbers.push(...rows.numbers.subarray(0, rows.count * rows.width));
  const { backend, ...result } = await run(diagram, { ticks: TICKS, ...options, onRows });
  assert.is(backend, options.backend);
  return { numbers, result };
}

async function rowsOf(diagram, options) {
  const rows = [];
  await sweep(diagram, {
    ticks: TICKS,
    seeds: 15,
    vary: { a: [0, 0.5, -3] },
    ...options,
    onRow: (row) => rows.push(row),
  });
  return rows;
}

testWith('cc')('js and native agree on every tick and in every lane, faults included', async () => {
  const reasons = new Set();
  const property = fc.asyncProperty(diagrams, fc.nat(), async (steps, seed) => {
    const diagram = scenarioOf(steps);
    deepStrictEqual(
      await everyTick(diagram, { seed, backend: 'native' }),
      await everyTick(diagram, { seed, backend: 'js' }),
    );
    const rows = await rowsOf(diagram, { backend: 'native', workers: 1 });
    deepStrictEqual(rows, await rowsOf(diagram, { backend: 'js', workers: 1 }));
    for (const { stopped } of rows) reasons.add(stopped);
  });
  await fc.assert(property, settings(15));
  assert.equal([...reasons].sort(), ['duration', 'fault', 'high', 'low']);
});

testWith('cc')('narrower vectors give the same bits', async () => {
  const [diagram] = fc
    .sample(
      diagrams.filter((steps) => steps.length > 20),
      { seed: 5, numRuns: 1 },
    )
    .map(scenarioOf);
  const expected = await rowsOf(diagram, { backend: 'js', workers: 1 });
  for (const flags of process.arch === 'x64' ? ['-march=x86-64', '-march=native -mno-avx512f'] : ['-O1']) {
    process.env.TICKWIRE_CFLAGS = flags;
    const rows = await rowsOf(diagram, { backend: 'native', workers: 1 }).finally(
      () => delete process.env.TICKWIRE_CFLAGS,
    );
    deepStrictEqual(rows, expected);
  }
});

testWith('cc')('a diagram that is cut into many functions gives the same bits', async () => {
  const chain = scenario({
    params: { a: 0 },
    diagram() {
      const first = noise();
      let signal = constant(0);
      for (let block = 0; block < 250; block++)
        signal = sum(signal, first).pipe(block % 50 ? integrator() : sin, unitDelay({ initial: block }));
      return { signal };
    },
  });
  deepStrictEqual(await everyTick(chain, { backend: 'native' }), await everyTick(chain, { backend: 'js' }));
  deepStrictEqual(
    await rowsOf(chain, { backend: 'native', workers: 1 }),
    await rowsOf(chain, { backend: 'js', workers: 1 }),
  );
});

test('generated code, with its regions and parts, does what a plain reading of the program does', () => {
  const property = fc.property(diagrams, fc.nat(), (steps, seed) => {
    const simulation = start(scenarioOf(steps), { seed, backend: 'js' });
    const { program } = simulation;
    const memory = simulation.snapshot().state;
    while (simulation.status === 0 && simulation.ticks < 20) {
      const values = interpret(program, memory);
      simulation.advance();
      deepStrictEqual(
        [simulation.status, ...simulation.row],
        program.results.map(({ value }) => values[value]),
      );
      for (const { slot, value, when, index, length } of program.updates)
        if (when === undefined || values[when]) memory[slot + boundedIndex(values[index], length)] = values[value];
    }
  });
  fc.assert(property, settings(40));
});

test('the random diagrams draw on every block', () => {
  const usedByOthers = 'readLog domainGuard normalizer denormalizer isExit turned';
  const source = readFileSync('test/random-diagram.ts', 'utf8') + usedByOthers;
  const rows = readFileSync('docs/blocks.md', 'utf8').matchAll(/^\| `(\w+)\(/gm);
  assert.equal(
    [...rows].map(([, name]) => name).filter((name) => !new RegExp(`\\b${name}\\b`).test(source)),
    [],
  );
});

test('a restored snapshot goes on as an unbroken run does', async () => {
  const property = fc.asyncProperty(diagrams, fc.nat(), fc.nat(20), async (steps, seed, pause) => {
    const diagram = scenarioOf(steps);
    const paused = start(diagram, { seed, set: { a: 0.7 } });
    paused.advance(pause);
    fc.pre(paused.status === 0);
    const from = structuredClone(paused.snapshot());
    // From one line, since a fault's message names the line that it was called from.
    const finish = (options) => run(diagram, { ticks: TICKS, backend: 'js', ...options });
    deepStrictEqual(await finish({ from }), await finish({ seed, set: { a: 0.7 } }));
  });
  await fc.assert(property, settings(40));
});

test("a sweep's rows are the same for any number of workers, and equal to run with that seed", async () => {
  const property = fc.asyncProperty(diagrams, fc.integer({ min: 2, max: 3 }), async (steps, workers) => {
    const diagram = scenarioOf(steps);
    const rows = await rowsOf(diagram, { workers });
    deepStrictEqual(rows, await rowsOf(diagram, { workers: 1 }));
    for (const row of rows.filter(({ run }) => run % 4 === 0)) {
      const { ticks, stopped, final } = await run(diagram, { ticks: TICKS, seed: row.seed, set: row.varied });
      deepStrictEqual({ ticks, stopped, final }, { ticks: row.ticks, stopped: row.stopped, final: row.final });
    }
  });
  await fc.assert(property, settings(6));
});

test('a run faults exactly when a logged number is not finite or a block is named', async () => {
  const property = fc.asyncProperty(diagrams, fc.nat(), async (steps, seed) => {
    const { result, numbers } = await everyTick(scenarioOf(steps), { seed, backend: 'js' });
    if (result.stopped !== 'fault') return assert.ok(numbers.every(Number.isFinite));
    assert.not(Number.isFinite(result.fault.value));
    assert.is(result.fault.tick, result.ticks - 1);
    assert.ok(numbers.slice(0, numbers.length - numbers.length / result.ticks).every(Number.isFinite));
  });
  await fc.assert(property, settings(80));
});

test.run();
