import { join } from 'node:path';
import fc from 'fast-check';
import { scenario } from 'tickwire';
import { linspace, sweep } from 'tickwire/batch';
import { constant, convert, noise, product, sum } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { randomFrom } from '../../batch/random.ts';
import { latinHypercube, sobol } from '../../batch/sampling.ts';
import { percentile } from '../../batch/statistics.ts';
import { assertNear, assertRefused, folderWith } from '../support.ts';

let traces = 0;
const line = scenario({
  tick: 1,
  duration: 1,
  params: { x: 0, v: '1 m/s' },
  options: { slope: 1 },
  diagram({ params, options }) {
    traces++;
    return { y: sum(product(params.x, options.slope), 1), speed: params.v, n: noise() };
  },
});

async function rowsOf(options) {
  const rows = [];
  await sweep(line, { ...options, onRow: (row) => rows.push(row) });
  return rows;
}

test("Sobol points are SciPy's unscrambled ones, in all 64 dimensions", () => {
  const columns = Array.from({ length: 64 }, () => new Float64Array(1024));
  sobol(columns);
  const checksum = columns.reduce(
    (all, column, d) => all + column.reduce((sum, x, i) => sum + 1024 * x * (i + 1) * (d + 1), 0),
    0,
  );
  assert.is(checksum, 558830313472);
});

test('a Latin hypercube has one point in each strip of each dimension', () => {
  const hasOneInEach = (count, seed) => {
    const columns = [new Float64Array(count), new Float64Array(count)];
    latinHypercube(columns, randomFrom(seed));
    return columns.every((column) => column.sort().every((share, strip) => Math.floor(share * count) === strip));
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 300 }), fc.nat(), hasOneInEach), { seed: 1 });
});

test('samples are scaled to their ranges and crossed with lists, and each diagram is compiled once', async () => {
  traces = 0;
  const vary = { x: { from: 1, to: 10_000, log: true }, v: { from: '0 km/h', to: '36 km/h' }, slope: [1, 2] };
  const rows = await rowsOf({ vary, samples: 4 });
  assert.is(traces, 2);
  assertNear(
    rows.map(({ final }) => final.y),
    [2, 3, 101, 201, 1001, 2001, 11, 21],
    1e-9,
  );
  assert.equal(
    rows.map(({ varied }) => varied.v),
    [0, 0, 5, 5, 2.5, 2.5, 7.5, 7.5],
  );
  await assertRefused(() => sweep(line, { vary }), /needs a count/);
});

test('cases give their own values and seeds', async () => {
  const cases = [
    { x: 3, slope: 2, seed: 40 },
    { x: 5, slope: 1, seed: 7 },
  ];
  const rows = await rowsOf({ cases, seeds: 2 });
  assert.equal(
    rows.map(({ seed, final }) => [seed, final.y]),
    [
      [40, 7],
      [41, 7],
      [7, 6],
      [8, 6],
    ],
  );
  assert.is(rows[1].final.n, (await rowsOf({ seed: 41 }))[0].final.n);
  await assertRefused(() => sweep(line, { cases: [{ x: 1 }, { slope: 1 }] }), /Case 2/);
});

test('a table of cases may have units, decimal commas and capitals, and a bad cell is named by its line', async () => {
  const folder = folderWith({
    'cases.csv': '\uFEFFX;v (km/h);slope\r\n1,5;36;2\r\n\r\n2;2 m/s;0,5\r\n',
    'bad.csv': 'x,v\n1,2\n3,fast\n',
    'gap.csv': 'x,v\n1,2\n3,4\n5,\n',
  });
  const rows = await rowsOf({ cases: join(folder, 'cases.csv') });
  assert.equal(
    rows.map(({ final }) => [final.y, final.speed]),
    [
      [4, 10],
      [2, 2],
    ],
  );
  await assertRefused(() => sweep(line, { cases: join(folder, 'bad.csv') }), /line 3: "v" cannot be read/);
  await assertRefused(() => sweep(line, { cases: join(folder, 'gap.csv') }), /line 4: "v" is empty/);
});

test('a column of temperatures is shifted to the scale of its parameter, and another quantity is refused', async () => {
  const room = scenario({
    params: { outside: '10 degC' },
    duration: '26 ms',
    diagram: ({ params }) => ({ y: params.outside }),
  });
  const from = (text) => sweep(room, { cases: join(folderWith({ 'cases.csv': text }), 'cases.csv') });
  const { min, max } = (await from('outside (degF)\n23\n68\n')).signals.y;
  assert.equal([min, max], [-5, 20]);
  await assertRefused(() => from('outside (m)\n20\n'), /is m, which cannot be given in degC/);
});

test("a table's notes are left out, but a row of totals or a misspelt heading is refused", async () => {
  const from = (text) => rowsOf({ cases: join(folderWith({ 'cases.csv': text }), 'cases.csv') });
  const rows = await from('Case,x,Remarks\naverage,2,"slow, on purpose"\nworst,3,\n');
  assert.equal(
    rows.map(({ final }) => final.y),
    [3, 4],
  );
  assert.is((await from('Case,x\nsum,1\nb,2')).length, 2);
  for (const text of ['Case,x\na,1\nb,2\nTotal,3', ',x\n1,1\n2,2\nAverage,1.5', 'x,slope\n1,1\n2,2\nTOTAL:,3'])
    await assertRefused(() => from(text), /line 4.*sum up others/);
  await assertRefused(() => from('x,slop\n1,2'), /Did you mean "slope"/);
  await assertRefused(() => from('Notes\na\nb'), /no column for a setting/);
});

test('the summary groups by each name, and by all together', async () => {
  const { groups, combinations } = await sweep(line, { vary: { slope: [1, 10], x: [0, 2, 4] }, seeds: 2 });
  const means = (list) => list.map(({ signals }) => signals.y.mean);
  assertNear([means(groups.slope), means(groups.x), means(combinations)], [3, 21, 1, 12, 23, 1, 3, 5, 1, 21, 41]);
  assert.equal([combinations[4].varied, combinations[4].runs], [{ slope: '10', x: 2 }, 2]);
  const many = await sweep(line, { vary: { x: linspace(0, 999, 1000) } });
  assert.equal(
    [many.groups.x.length, many.groups.x[0].varied, many.groups.x[9].runs],
    [10, { x: { from: 0, to: 99.9 } }, 100],
  );
});

test('a logarithmic range is grouped by ratio', async () => {
  const { groups } = await sweep(line, { vary: { x: { from: 1e-3, to: 1e7, count: 1000, log: true } } });
  assert.equal(
    groups.x.map(({ runs }) => runs),
    Array(10).fill(100),
  );
  assertNear(Object.values(groups.x[3].varied.x), [1, 10]);
});

test('columns hold what rows do', async () => {
  const [y, slope] = [[], []];
  const onColumns = ({ signals, varied }) => y.push(...signals.y) + slope.push(...varied.slope);
  const rows = await rowsOf({ vary: { x: linspace(0, 1, 50), slope: [1, 2] }, onColumns });
  assert.equal([y, slope], [rows.map(({ final }) => final.y), rows.map(({ varied }) => String(varied.slope))]);
});

test('a percentile is the value that sorting gives', () => {
  const agrees = (values, percent) =>
    percentile(Float64Array.from(values), percent) ===
    Float64Array.from(values).sort()[Math.max(0, Math.ceil((percent * values.length) / 100) - 1)];
  fc.assert(fc.property(fc.array(fc.nat(20), { minLength: 1, maxLength: 200, size: 'max' }), fc.nat(100), agrees), {
    seed: 1,
    numRuns: 500,
  });
});

test('beyond its memory the summary samples for quantiles, says so, and keeps the rest exact', async () => {
  const wide = scenario({
    params: { x: 0 },
    diagram: ({ params }) => ({ x2: sum(params.x, constant(Array(200).fill(0))) }),
  });
  const { signals, quantileSample } = await sweep(wide, {
    vary: { x: linspace(0, 1, 30_001) },
    ticks: 1,
    workers: 1,
    backend: 'js',
  });
  const { mean, min, max, median, p95 } = signals['x2[7]'];
  assert.is(quantileSample, 10_000);
  assertNear([mean, min, max], [0.5, 0, 1]);
  assertNear([median, p95], [0.5, 0.95], 0.015);
});

test('lists and records are labelled and grouped by what they hold', async () => {
  const placed = scenario({
    tick: 1,
    duration: 1,
    options: { cell: [0, 0], gains: { kp: 1 } },
    diagram: ({ options }) => ({ y: constant(options.cell[0] * options.gains.kp) }),
  });
  const cases = [3, 5, 3].map((x) => ({ cell: [x, 1] }));
  const { combinations } = await sweep(placed, { cases, vary: { gains: [{ kp: 2 }] } });
  assert.equal(
    combinations.map(({ varied, runs, signals }) => [varied.cell, varied.gains, runs, signals.y.mean]),
    [
      ['[3,1]', '{"kp":2}', 2, 6],
      ['[5,1]', '{"kp":2}', 1, 10],
    ],
  );
});

test('variants that log a signal in different units are refused', () => {
  const current = scenario({
    params: { i: '1 A' },
    options: { unit: 'A' },
    diagram: ({ params, options }) => ({ y: params.i.pipe(convert(options.unit)) }),
  });
  return assertRefused(() => sweep(current, { ticks: 1, vary: { unit: ['A', 'mA'] } }), /"y" in A and in mA/);
});

test('a varied duration sets the length of each run, and is refused beside another length', async () => {
  const vary = { duration: ['2 s', '3 s'] };
  assert.equal(
    (await rowsOf({ vary })).map(({ ticks }) => ticks),
    [2, 3],
  );
  await assertRefused(() => rowsOf({ vary, duration: '5 s' }), /"duration" is varied/);
});

test('a varied name may also be logged where there is no file', async () => {
  const echo = scenario({ params: { x: 0 }, diagram: ({ params }) => ({ x: params.x }) });
  assert.is((await sweep(echo, { ticks: 1, vary: { x: [1, 3] } })).signals.x.mean, 2);
});

test('a percentile with a fraction has its exact rank', () => {
  assert.is(
    percentile(
      Float64Array.from({ length: 1500 }, (_, index) => index + 1),
      2.2,
    ),
    33,
  );
});

test('a table of cases may set the tick and the duration', async () => {
  const cases = join(folderWith({ 'cases.csv': 'Tick (ms),Duration (s)\n500,2\n100,1' }), 'cases.csv');
  assert.equal(
    (await rowsOf({ cases })).map(({ ticks }) => ticks),
    [4, 10],
  );
});

test.run();
