import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { defineBlock, feedback, loadScenario, op, run, scenario, sensor, start, stopWhen, vary } from 'tickwire';
import { clock, constant, divide, gain, mux, noise, subtract, unitDelay } from 'tickwire/blocks';
import { ReportFailed, reportRun, Sparklines } from 'tickwire/view';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, assertRefused, folderWith, testWith, tickwire } from '../support.ts';
import { AWKWARD, closeBrowser, dragAcross, inkOf, rangesOf, readReport, visit } from './pages.ts';

const inBrowser = testWith('chromium');
const newReport = () => join(folderWith(), 'report.html');
const reached = defineBlock('Reached', { output: (time) => op.gt(time, 1) });

inBrowser('plots zoom together, and the slider moves the robot along its path', async () => {
  const logged = await loadScenario('scenarios/rover-search.ts');
  // The path is known though the scenario does not log it.
  const search = vary(logged, (draft) => {
    draft.diagram = (context) => {
      const { steps, used } = logged.diagram(context);
      return { steps, used };
    };
  });
  const report = newReport();
  const result = await reportRun(search, { seed: 3, report });
  assert.equal(result.final, (await run(search, { seed: 3 })).final);
  assert.equal((await readReport(report)).headings, ['Diagram', 'Path', 'Signals']);
  const { x, y } = (await run(logged, { seed: 3, ticks: 1001 })).final;
  await visit(report, async (page) => {
    assert.equal(await page.locator('.time-plot h3').allInnerTexts(), ['steps', 'used mAh']);
    await dragAcross(page, page.locator('.time-plot').last(), 0.5, 0.75);
    for (const range of await rangesOf(page, '.time-plot'))
      assertNear(range, [0.5 * result.time, 0.75 * result.time], 0.5);
    await page.getByText('Reset').click();
    assertNear(await rangesOf(page, '.time-plot'), [0, result.time, 0, result.time], 1e-9);
    const picture = () => page.locator('.path canvas').evaluate((canvas) => canvas.toDataURL());
    const before = await picture();
    await page.getByLabel('Time', { exact: true }).fill('1000');
    assert.match(
      await page.locator('.path output').innerText(),
      new RegExp(`t = 26 s +x = ${x.toFixed(2)} m +y = ${y.toFixed(2)} m`),
    );
    assert.is.not(await picture(), before);
    assert.not(await page.getByText('Normalizer', { exact: true }).isVisible());
    await page.getByText('Open subsystems').click();
    assert.ok(await page.getByText('Normalizer', { exact: true }).isVisible());
  });
});

inBrowser('ten million ticks fit in 5 MB, and a one-tick spike is on the screen', async () => {
  const spiked = defineBlock('Spike', {
    output: (input, _state, { tick }) => op.add(op.mul(input, 0.1), op.mul(op.eq(tick, 7_000_001), 10)),
  });
  const long = scenario({
    diagram: () => ({ spike: spiked(noise()), others: mux(clock(), clock(), clock()), noise: noise() }),
  });
  const report = newReport();
  await reportRun(long, { ticks: 10_000_000, report });
  assert.ok(statSync(report).size < 5e6);
  await visit(report, async (page) => {
    const plot = page.locator('.time-plot').first();
    const high = (await inkOf(plot)).filter(([, up]) => up > 0.8);
    assert.ok(high.length > 5);
    for (const [across] of high) assertNear(across, 0.7, 0.005);
  });
});

test('a page stays under 5 MB however many signals are logged, and says what it leaves out', async () => {
  const wide = scenario({ diagram: () => ({ ...Array.from({ length: 60 }, () => mux(noise(), noise())) }) });
  const report = newReport();
  await reportRun(wide, { ticks: 66_000, report });
  assert.ok(statSync(report).size < 5e6);
  assert.match(readFileSync(report, 'utf8'), '96 of 120 columns are shown');
});

inBrowser('a name that looks like markup is shown as text everywhere', async () => {
  const awkward = scenario({
    params: { [`${AWKWARD}p`]: 1 },
    options: { note: `<!--${AWKWARD}` },
    diagram({ params }) {
      stopWhen(reached(clock()), AWKWARD);
      return { [AWKWARD]: sensor(AWKWARD, clock()), [`${AWKWARD}v`]: mux(params[`${AWKWARD}p`], 2) };
    },
  });
  const report = newReport();
  await reportRun(awkward, { report, title: AWKWARD });
  await visit(report, async (page) => {
    assert.match(await page.title(), AWKWARD);
    for (const place of ['h1', '.verdict', '.settings dt', '.settings dd', '.facts dt', 'h3', '.entry', 'svg text'])
      assert.ok(
        (await page.locator(place).allTextContents()).some((text) => text.includes(AWKWARD)),
        place,
      );
    assert.is(await page.locator('b:not(.entry > b)').count(), 0);
  });
});

inBrowser('a run that faults, lasts one tick or logs nothing still has its page', async () => {
  const faulty = scenario({ tick: 1, diagram: () => ({ y: divide(1, subtract(clock(), 20)) }) });
  const cases = [
    [faulty, 100, /fault.*Divide/s],
    [scenario({ diagram: () => ({ y: constant(0) }) }), 1, /1 tick,/],
    [scenario({ diagram: () => ({}) }), 5, /5 ticks/],
  ];
  for (const [source, ticks, text] of cases) {
    const report = newReport();
    await reportRun(source, { ticks, report });
    await visit(report, async (page) => assert.match(await page.locator('body').innerText(), text), {
      colorScheme: 'dark',
    });
  }
});

test('a report that cannot be written is refused before the run', async () => {
  const [source, onStart] = [scenario({ duration: 1, diagram: () => ({ y: clock() }) }), () => assert.unreachable()];
  const folder = folderWith({ 'taken.html/file': '' });
  await assertRefused(() => reportRun(source, { onStart, report: join(folder, 'cruise.ts') }), /must end in \.html/);
  await assertRefused(() => reportRun(source, { onStart, report: join(folder, 'none/run.html') }), /no such file/);
  await assertRefused(() => reportRun(source, { onStart, report: join(folder, 'taken.html') }), /is a folder/);
});

const level = scenario({
  tick: 1,
  duration: 10,
  params: { level: '1 V' },
  diagram: ({ params }) => ({ y: params.level }),
});
const textOf = (report) => readFileSync(report, 'utf8').replace(/(\s*<[^>]*>\s*)+/g, '|');

test("a run from a snapshot takes set, and its page has the snapshot's values", async () => {
  const [simulation, report] = [start(level, { seed: 7, set: { level: 3 } }), newReport()];
  simulation.advance(4);
  const from = simulation.snapshot();
  assert.is((await reportRun(level, { from, report })).final.y, 3);
  assert.match(textOf(report), '|level|3 V|seed|7|');
  assert.is((await reportRun(level, { from, report, set: { level: 4 } })).final.y, 4);
});

test('a snapshot of a robot that logs no pose can be reported', async () => {
  const logged = await loadScenario('scenarios/rover-search.ts');
  const search = vary(logged, (draft) => {
    draft.diagram = (context) => ({ used: logged.diagram(context).used });
  });
  const simulation = start(search);
  simulation.advance(50);
  const { final } = await reportRun(search, { from: simulation.snapshot(), ticks: 100, report: newReport() });
  assert.equal(final, (await run(search, { ticks: 100 })).final);
});

test('a page lists the retunes of its run', async () => {
  const retunes = [{ tick: 6, patches: [{ op: 'replace', path: ['params', 'level'], value: 5 }] }];
  const report = newReport();
  await reportRun(level, { retunes, report });
  assert.match(textOf(report), /\|level\|1 V\|seed\|0\|y\|5\|V\|Retunes\|.*\|level \(V\)\|6\|5\|/);
});

test('a run of no ticks shows no final values', async () => {
  const report = newReport();
  await reportRun(level, { report, signal: AbortSignal.abort() });
  assert.match(textOf(report), /\|0 ticks.*\|seed\|0\|Diagram\|/);
});

inBrowser('an unstable loop is plotted up to its overflow', async () => {
  for (const factor of [1.05, -1.05]) {
    const unstable = scenario({
      duration: 1000,
      diagram: () => ({ y: feedback((y) => y.pipe(gain(factor), unitDelay({ initial: 1 }))) }),
    });
    const [report, plots] = [newReport(), new Sparklines()];
    await reportRun(unstable, { report, ...plots.taps });
    assert.match(plots.of('y').line, factor > 0 ? /^▁{31}█$/ : /^▅{31}▁$/);
    await visit(report, async (page) => {
      const high = (await inkOf(page.locator('.time-plot'))).filter(([, up]) => up > 0.8);
      assert.ok(high.length > 5);
      for (const [across] of high) assertNear(across, 1, 0.01);
    });
  }
});

test('a page that fails after the run loses neither its result nor its files', async () => {
  const pages = folderWith();
  const onStart = () => rmSync(pages, { recursive: true });
  const error = await reportRun(level, { report: join(pages, 'run.html'), onStart }).catch((error) => error);
  assert.instance(error, ReportFailed);
  assert.equal(error.result.final, { y: 1 });

  const cwd = folderWith({
    'pages/keep': '',
    'gone.ts': `import { rmSync } from 'node:fs'; import { fromFunction, scenario } from 'tickwire'; import { clock } from 'tickwire/blocks';
      const remove = (time) => (rmSync('pages', { recursive: true, force: true }), time);
      export default scenario({ tick: 1, duration: 3, diagram: () => ({ y: clock().pipe(fromFunction(remove)) }) });`,
  });
  const args = 'run gone.ts --json --report pages/run.html --out run.csv --junit run.xml'.split(' ');
  const { status, stdout, stderr } = tickwire(args, { cwd });
  assert.equal([status, JSON.parse(stdout).final], [2, { y: 2 }]);
  assert.match(stderr, /has no report. Cannot write pages.run.html/);
  assert.match(readFileSync(join(cwd, 'run.csv'), 'utf8'), /\n2,2\n$/);
  assert.match(readFileSync(join(cwd, 'run.xml'), 'utf8'), '<testsuite');
});

test.after(closeBrowser);
test.run();
