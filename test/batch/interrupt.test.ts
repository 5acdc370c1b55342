import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { loadScenario } from 'tickwire';
import { optimize, sweep } from 'tickwire/batch';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith } from '../support.ts';
import { launchTickwire, until } from './processes.ts';

const cwd = folderWith({
  'bowl.ts': `import { scenario } from 'tickwire';
import { expression } from 'tickwire/blocks';
export default scenario({ params: { x: 3 }, diagram: ({ params }) => ({ y: expression('(x - 1)^2', { ...params }) }) });`,
});
const bowl = await loadScenario(join(cwd, 'bowl.ts'));

/** Does the work whole, then aborts it at its first progress, then resumes it. Gives the aborted result. */
async function abortedOnce(work, options) {
  const [whole, out] = [join(folderWith(), 'whole.csv'), join(folderWith(), 'rows.csv')];
  const unbroken = await work(bowl, { ...options, out: whole });
  const controller = new AbortController();
  const aborted = await work(bowl, {
    ...options,
    out,
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
  assert.equal([existsSync(out), existsSync(`${out}.partial`)], [false, true]);
  assert.equal(await work(bowl, { ...options, out }), unbroken);
  assert.is(readFileSync(out, 'utf8'), readFileSync(whole, 'utf8'));
  return aborted;
}

test('an aborted sweep sums up the runs that are done, and resumes', async () => {
  const x = Array.from({ length: 200 }, (_, index) => index + 1);
  const { interrupted, runs, signals } = await abortedOnce(sweep, { vary: { x }, ticks: 1, workers: 1 });
  assert.ok(interrupted && runs < 200);
  assert.is(signals.y.max, (runs - 1) ** 2);
});

test('an aborted search gives its best so far, and resumes', async () => {
  const options = { minimize: 'y', over: { x: { from: -5, to: 5 } }, ticks: 1, population: 6 };
  const { ended, evaluations, best, value, check } = await abortedOnce(optimize, options);
  assert.equal([ended, evaluations, value, check.values], ['interrupted', 6, (best.x - 1) ** 2, [value]]);
});

test('Ctrl-C prints what is done, and the command still dies of it', async () => {
  const args = ['sweep', 'bowl.ts', '--ticks=100000', '--seeds=100000000', '--backend=js', '--json', '--out=rows.csv'];
  const [running, partial] = [launchTickwire(args, { cwd }), join(cwd, 'rows.csv.partial')];
  await until(() => statSync(partial, { throwIfNoEntry: false })?.size > 20_000);
  const { size } = statSync(partial);
  await until(() => statSync(partial).size > size);
  await running.kill('SIGINT');
  const { interrupted, runs } = JSON.parse(running.stdout);
  assert.equal([interrupted, running.child.signalCode], [true, 'SIGINT']);
  assert.is(readFileSync(partial, 'utf8').split('\n').length, runs + 2);
  assert.match(running.stderr, 'The same command resumes it.');
});

test.run();
