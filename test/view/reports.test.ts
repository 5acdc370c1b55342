import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { loadScenario, scenario, sensor } from 'tickwire';
import { clock, divide, subtract } from 'tickwire/blocks';
import { create2, lines } from 'tickwire/hw';
import { reportRig } from 'tickwire/view';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { scripted, virtualTime } from '../hw/support.ts';
import { assertNear, commandPath, folderWith, testWith, tickwire } from '../support.ts';
import { AWKWARD, chartsOf, closeBrowser, readReport } from './pages.ts';

const inBrowser = testWith('chromium');

const folder = folderWith({
  'bowl.ts': `import { failWhen, scenario } from 'tickwire'; import { expression } from 'tickwire/blocks';
    export default scenario({ duration: 0.1, params: { a: 0 }, options: { kind: 'plain' }, diagram({ params: { a } }) {
      failWhen(expression('a > 9.5', { a }), '${AWKWARD}');
      return { '${AWKWARD}': expression('a * a', { a }), near: expression('a * a', { a }), far: expression('(a - 2)^2', { a }) };
    } });`,
  'log.csv': `speed,${AWKWARD} (A)\n${Array.from({ length: 80 }, (_, row) => `${Math.sin(row)},${Math.sin(row) ** 2}`).join('\n')}`,
});

/** Runs a command with `--report`, and reads its page in the browser. */
async function reportOf(...args) {
  const report = join(folder, `${args[0]}.html`);
  const { status, stderr, stdout } = tickwire([...args, '--report', report, '--json'], { cwd: folder });
  assert.is(status, 0, stderr);
  return { json: JSON.parse(stdout), charts: chartsOf(report), ...(await readReport(report)) };
}

inBrowser('a sweep shows distributions, and results against each varied name', async () => {
  const { headings, charts, text } = await reportOf(
    'sweep',
    'bowl.ts',
    '--vary',
    'a=1:10:10',
    '--vary',
    `kind=plain,${AWKWARD}`,
  );
  assert.equal(headings, ['Distributions', 'Against a', 'Against kind', 'Final values']);
  const [histogram, againstA, againstKind] = charts.filter(({ title }) => title === 'near');
  const [bars, share] = histogram.series;
  // The run at a = 10 fails, which leaves the squares of 1 to 9, twice each.
  assert.is(
    bars.y.reduce((sum, runs) => sum + runs),
    18,
  );
  assertNear(share.y[share.x.indexOf(25)], 500 / 9);
  for (const { y } of againstA.series) assert.equal(y, [1, 4, 9, 16, 25, 36, 49, 64, 81]);
  assertNear(againstKind.series[0].y, [285 / 9, 285 / 9]);
  assert.equal(againstKind.x.categories, ['plain', AWKWARD]);
  assert.equal(charts.find(({ title }) => title === 'Failed runs').series[0].y, [0, 0, 0, 0, 0, 0, 0, 0, 0, 100]);
  for (const shown of [`Ended by: ${AWKWARD}`, `kind = ${AWKWARD}`, `\n${AWKWARD}\t`])
    assert.ok(text.includes(shown), shown);
});

inBrowser('an optimisation shows its convergence and its Pareto front', async () => {
  const aims = ['--minimize', 'near', '--minimize', 'far'];
  const { headings, charts, json } = await reportOf(
    'optimize',
    'bowl.ts',
    ...aims,
    '--over',
    'a=-5:5',
    '--evaluations',
    '600',
  );
  assert.equal(headings, ['Convergence', 'Pareto front']);
  assert.is(charts[0].series[0].y.at(-1), json.history.at(-1).values[0]);
  // Between the two bowls' centres, the distances to them add up to 2.
  const { x, y } = charts[2].series[0];
  assert.is(x.length, json.front.length);
  assertNear(
    x.map((near, at) => Math.sqrt(near) + Math.sqrt(y[at])),
    x.map(() => 2),
    0.1,
  );
});

inBrowser('a training shows its fit, regression and error against size', async () => {
  const search = ['--search', 'one-layer', '--shapes', '3', '--epochs', '20', '--workers', '1'];
  const { headings, charts, json } = await reportOf(
    'train',
    'log.csv',
    '--inputs',
    'speed',
    '--outputs',
    AWKWARD,
    ...search,
  );
  assert.equal(headings, [`${AWKWARD} (A)`, 'Training']);
  assert.equal(
    charts.map(({ title }) => title),
    ['Fit', 'Regression', 'Error by epoch', 'Error against size'],
  );
  const { x, y } = charts[1].series[0];
  assertNear(
    Math.sqrt(x.reduce((sum, target, row) => sum + (target - y[row]) ** 2, 0) / x.length),
    json.outputs[AWKWARD].rmse,
    1e-6,
  );
  assert.equal(
    charts[3].series[0].y,
    json.trials.map(({ rae }) => rae),
  );
});

inBrowser('a budget shows its heat map and its chance of finishing', async () => {
  const { headings, charts, json, text } = await reportOf('budget', '--grid', '4');
  assert.equal(headings, ['Budget by target cell', 'Chance of finishing']);
  assert.equal(json, tickwire(['budget', '--grid', '4', '--json']).json);
  assert.match(text, `${Math.round(json.heatMap.mAh[1][2])}`);
  const { x, y } = charts[0].series[0];
  assertNear(y[x.findIndex((mAh) => mAh >= json.mAh)], 99, 0.1);
});

inBrowser("a rig shows its ticks' lateness, and so does its replay", async () => {
  const [search, recording] = [join(process.cwd(), 'scenarios/create2-search.ts'), join(folder, 'search.rec')];
  const live = await reportOf('rig', search, '--emulate', '--ticks', '20', '--hold', '5 s', '--record', recording);
  assert.equal(live.headings, ['Diagram', 'Model against measurement', 'Timing', 'Path', 'Signals']);
  assert.is(
    live.charts[0].series[0].y.reduce((sum, ticks) => sum + ticks),
    20,
  );
  const again = await reportOf('run', search, '--replay', recording);
  assert.equal([again.headings, again.charts], [live.headings, live.charts]);
});

/** The page of a rig in virtual time, where no tick is ever missed. */
async function rigReport(subject, options, time = virtualTime()) {
  const report = join(folderWith(), 'rig.html');
  const running = reportRig(subject, { ticks: 20, clock: time.clock, report, ...options });
  await nextTurn();
  time.scheduler.flush();
  return { ...(await running), ...(await readReport(report)) };
}

inBrowser('a rig shows its sensors beside their model', async () => {
  const { text } = await rigReport(await loadScenario('scenarios/create2-search.ts'), {
    devices: [{ device: create2() }],
    emulate: true,
  });
  // The Create 2 reports whole milliamperes.
  assert.match(text, /measured\s+0\.40[34]\s+model\s+0\.40351/);
});

inBrowser("a rig outlasts a fault in its report's model, and the page names it", async () => {
  const time = virtualTime();
  const subject = scenario({ tick: 0.025, diagram: () => ({ a: sensor('a', divide(1, subtract(0.25, clock()))) }) });
  const devices = [{ device: lines({ columns: ['a'] }), port: scripted(time, 10, () => '7\n') }];
  const { failed, ticks, text } = await rigReport(subject, { devices }, time);
  assert.equal([failed, ticks], [false, 20]);
  assert.match(text, /The model stopped, and the run went on\. Divide.*tick 10/);
});

test('a run prints small plots, with or without a report', () => {
  for (const more of [[], ['--report', join(folder, 'fig31.html')]]) {
    const { stdout } = tickwire(['run', 'scenarios/fig31.ts', ...more]);
    assert.match(stdout, /carpetCurrent +2\.\d+ A +▁▁[▁-█]{28}██ {2}0\.4\d+ to 2\.\d+/);
  }
});

test('a run loads the libraries that draw only for a report', () => {
  const lister = join(
    folderWith({ 'list.cjs': "process.on('exit', () => console.error(Object.keys(require.cache)));" }),
    'list.cjs',
  );
  const loadsDagre = (...more) =>
    tickwire(['run', 'scenarios/fig31.ts', ...more], {
      env: { NODE_OPTIONS: `--require "${lister}"` },
    }).stderr.includes('dagre');
  assert.equal([loadsDagre(), loadsDagre('--report', join(folder, 'fig31.html'))], [false, true]);
});

test('run --watch prints its address, and its result when it is interrupted', async () => {
  const child = spawn(
    process.execPath,
    [commandPath, 'run', 'bowl.ts', '--watch', '--set', 'a=3', '--json', '--report', 'watched.html'],
    { cwd: folder },
  );
  let said = '';
  child.stderr.on('data', (chunk) => (said += chunk));
  const printed = textOf(child.stdout);
  while (!said.includes('Finished') && child.exitCode === null) await sleep(20);
  const { status } = await fetch(/http:\S+/.exec(said)[0]).finally(() => child.kill('SIGINT'));
  assert.equal([status, (await once(child, 'exit'))[0], JSON.parse(await printed).final.near], [200, 0, 9]);
  assert.match(readFileSync(join(folder, 'watched.html'), 'utf8'), '<h1>bowl.ts');
});

test.after(closeBrowser);
test.run();
