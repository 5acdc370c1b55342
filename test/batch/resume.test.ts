import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { failWhen, scenario, stopWhen } from 'tickwire';
import { optimize, sweep } from 'tickwire/batch';
import { greaterThan, lessThan, noise, product } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { randomFrom } from '../../batch/random.ts';
import { assertRefused, commandPath, folderWith, testWith, tickwire } from '../support.ts';
import { launchTickwire, until } from './processes.ts';

const LABELS = ['=1+1', '@x', '-2+3', '+cmd', 'a,"b"\nc', 'é€', '-5'];
const awkward = (limit = 1.5) =>
  scenario({
    params: { scale: 1 },
    options: { '=label': 'a' },
    diagram({ params }) {
      const y = product(noise(), params.scale);
      stopWhen(greaterThan(y, limit), '=high, "very"\nhigh');
      failWhen(lessThan(y, -2), 'low');
      return { '+y': y };
    },
  });
const design = { vary: { '=label': LABELS, scale: [1, 2] }, seeds: 3, workers: 1 };
const interrupt = (diagram, options) =>
  sweep(diagram, { ...options, onProgress: assert.unreachable }).then(
    () => assert.unreachable('it ended'),
    () => {},
  );
const sizeOf = (path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

test("users' text stays text in a spreadsheet", async () => {
  const out = join(folderWith(), 'rows.csv');
  await sweep(awkward(), { ...design, out });
  const { data } = Papa.parse(readFileSync(out, 'utf8').trim());
  assert.equal(data[0], ['run', 'seed', "'=label", 'scale', 'ticks', 'stopped', "'+y"]);
  assert.equal(
    [...new Set(data.slice(1).map((row) => row[2]))],
    ["'=1+1", "'@x", "'-2+3", "'+cmd", 'a,"b"\nc', 'é€', '-5'],
  );
  assert.not(data.flat().some((cell) => /^[=+\-@]/.test(cell) && Number.isNaN(Number(cell))));
});

test('a file cut at any byte, with any rubbish after, resumes to the same bytes, rows and summary', async () => {
  const out = join(folderWith(), 'rows.csv');
  const collect = async () => {
    const [rows, notices] = [[], []];
    const summary = await sweep(awkward(), {
      ...design,
      out,
      overwrite: true,
      onRow: (row) => rows.push(row),
      onNotice: (text) => notices.push(text),
    });
    return [{ summary, rows, bytes: readFileSync(out) }, Number(/: (\d+) of/.exec(notices[0])?.[1] ?? 0)];
  };
  const [whole] = await collect();
  const resumes = async (cut, zeros) => {
    await interrupt(awkward(), { ...design, out, overwrite: true });
    writeFileSync(
      `${out}.partial`,
      Buffer.concat([whole.bytes.subarray(0, cut), Buffer.alloc(zeros), Buffer.from(zeros ? '9\n' : '')]),
    );
    const [again, kept] = await collect();
    assert.equal(again, whole);
    assertKept(kept, cut);
  };
  const ends = [...whole.bytes.toString('latin1').matchAll(/\d\n/g)].map(({ index }) => index + 2);
  const assertKept = (kept, cut) => assert.is(kept, ends.filter((end) => end <= cut).length);
  await fc.assert(fc.asyncProperty(fc.nat(whole.bytes.length), fc.constantFrom(0, 4096), resumes), {
    seed: 1,
    numRuns: 20,
    examples: [[whole.bytes.length, 0]],
  });
});

test('a changed scenario, design or seed is not resumed, and nothing is lost', async () => {
  const out = join(folderWith(), 'rows.csv');
  await interrupt(awkward(), { ...design, out });
  const before = readFileSync(`${out}.partial`);
  await assertRefused(() => sweep(awkward(1.6), { ...design, out }), /scenario or its settings changed/, /--overwrite/);
  await assertRefused(
    () => sweep(awkward(), { ...design, out, vary: { ...design.vary, scale: [1, 3] } }),
    /varied values changed/,
  );
  await assertRefused(() => sweep(awkward(), { ...design, out, seed: 1 }), /seeds changed/);
  assert.equal(readFileSync(`${out}.partial`), before);
  assert.is((await sweep(awkward(1.6), { ...design, out, overwrite: true })).runs, 42);
});

test('a finished file, or an unfinished one from elsewhere, is kept', async () => {
  const folder = folderWith({ 'done.csv': 'precious', 'log.csv.partial': 'precious' });
  await assertRefused(() => sweep(awkward(), { out: join(folder, 'done.csv') }), /already exists/, /--overwrite/);
  await assertRefused(() => sweep(awkward(), { out: join(folder, 'log.csv') }), /is missing/);
  assert.equal(
    readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8')),
    ['precious', 'precious'],
  );
});

test('rows are written through a link, which stays one', async () => {
  const folder = folderWith({ 'real.csv': 'old' });
  const [real, out] = [join(folder, 'real.csv'), join(folder, 'link.csv')];
  symlinkSync(real, out);
  await assertRefused(() => sweep(awkward(), { out }), /link.csv already exists/);
  await sweep(awkward(), { out, overwrite: true });
  assert.ok(lstatSync(out).isSymbolicLink());
  assert.match(readFileSync(real, 'utf8'), /^run,seed/);
});

test('a note of version 1 is read', async () => {
  const folder = folderWith({ 'rows.csv.partial': 'run' });
  cpSync('test/fixtures/resume-v1.json', join(folder, 'rows.csv.resume'));
  const refusal = await sweep(awkward(1.6), { ...design, out: join(folder, 'rows.csv') }).catch(
    ({ message }) => message,
  );
  assert.match(refusal, /partial: the scenario or its settings changed since/);
});

const echo = scenario({ params: { x: 0 }, diagram: ({ params }) => ({ y: params.x }) });
const CHECKPOINTS = {
  sweep: (options) => sweep(echo, { vary: { x: [1, 2, 3] }, seeds: 2, ticks: 1, ...options }),
  search: (options) =>
    optimize(echo, { minimize: 'y', over: { x: { from: 1, to: 2 } }, evaluations: 24, ticks: 1, ...options }),
};

for (const [name, work] of Object.entries(CHECKPOINTS)) {
  test(`a ${name} goes on from a checkpoint of version 1`, async () => {
    const [folder, notices] = [folderWith(), []];
    const [out, whole] = [join(folder, 'rows.csv'), join(folder, 'whole.csv')];
    for (const ending of ['partial', 'resume']) cpSync(`test/fixtures/${name}-v1.csv.${ending}`, `${out}.${ending}`);
    assert.equal(await work({ out, onNotice: (notice) => notices.push(notice) }), await work({ out: whole }));
    assert.match(notices.join(), /Resuming .*: 4 /);
    assert.is(readFileSync(out, 'utf8'), readFileSync(whole, 'utf8'));
  });
}

const cwd = folderWith({
  'walk.ts': `import { scenario } from 'tickwire';
import { integrator, noise } from 'tickwire/blocks';
export default scenario({ params: { gain: 1 }, diagram: ({ params }) => ({ y: noise().pipe(integrator({ gain: params.gain })) }) });`,
});
const command = (out) => [
  'sweep',
  'walk.ts',
  '--vary',
  'gain=1:2:100',
  '--seeds',
  '200',
  '--ticks',
  '1000',
  '--backend',
  'js',
  '--json',
  '--out',
  out,
];
const whole = tickwire(command('whole.csv'), { cwd });
const assertAsWhole = (out) => {
  assert.equal(tickwire(command(out), { cwd }).json, whole.json);
  assert.ok(readFileSync(join(cwd, out)).equals(readFileSync(join(cwd, 'whole.csv'))));
  assert.not(existsSync(join(cwd, `${out}.partial`)) || existsSync(join(cwd, `${out}.resume`)));
};

test('after kill -9 again and again, the file is that of an unbroken sweep', async () => {
  const [random, partial] = [randomFrom(1), join(cwd, 'killed.csv.partial')];
  for (let kills = 0; kills < 3; kills++) {
    const [running, goal] = [launchTickwire(command('killed.csv'), { cwd }), sizeOf(partial) + random() * 50_000];
    await until(() => sizeOf(partial) > goal);
    await running.kill();
  }
  assertAsWhole('killed.csv');
});

testWith('prlimit')('when no more can be written, it says so and keeps what was done', () => {
  const { status, stderr } = spawnSync(
    'prlimit',
    ['--fsize=200000', process.execPath, commandPath, ...command('full.csv')],
    { cwd, encoding: 'utf8' },
  );
  assert.equal([status, sizeOf(join(cwd, 'full.csv.partial'))], [2, 200_000]);
  assert.match(stderr, /^Cannot write full.csv.partial: file too large. The rows so far are kept/);
  assertAsWhole('full.csv');
});

test.run();
