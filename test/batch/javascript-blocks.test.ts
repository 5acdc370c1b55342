import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defer, finalize } from 'rxjs';
import { fromFunction, fromOperator, loadScenario, run, scenario } from 'tickwire';
import { evaluator, sweep } from 'tickwire/batch';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, folderWith } from '../support.ts';

async function finals(swept, options) {
  const values = [];
  await sweep(swept, { ...options, onRow: ({ final }) => values.push(final.y) });
  return values;
}

test('a variable of diagram() starts afresh in each run, and is shared by the blocks of that run', async () => {
  const summing = scenario({
    tick: 1,
    duration: 3,
    params: { x: 0 },
    diagram({ params }) {
      let total = 0;
      const [add, read] = [fromFunction((x) => (total += x)), fromFunction(() => total)];
      return { y: params.x.pipe(add, read) };
    },
  });
  assert.equal(await finals(summing, { vary: { x: [5, 1, 2] } }), [15, 3, 6]);
  assert.equal(evaluator(summing).evaluate([[5], [1], [2]]), [[15], [3], [6]]);
});

test('no operator stays subscribed after a sweep, an evaluation or a refused run', async () => {
  let [opened, closed] = [0, 0];
  const counting = (ticks) =>
    defer(() => {
      opened++;
      return ticks.pipe(finalize(() => closed++));
    });
  const counted = scenario({
    params: { x: 1 },
    diagram: ({ params }) => ({ y: params.x.pipe(fromOperator(counting)) }),
  });
  for (const use of [
    () => sweep(counted, { ticks: 2, seeds: 4 }),
    () => evaluator(counted, { ticks: 2 }).evaluate([[1]]),
    () => assertRefused(() => run(counted), /never stops/),
  ]) {
    [opened, closed] = [0, 0];
    await use();
    assert.ok(opened > 0);
    assert.is(closed, opened);
  }
});

const source = (compute, input = '1') => `
import { threadId } from 'node:worker_threads';
import { fromFunction, scenario } from 'tickwire';
import { constant } from 'tickwire/blocks';
export default scenario({
  tick: 1,
  duration: 1,
  options: { k: 2 },
  diagram: ({ options }) => ({ y: constant(${input}).pipe(fromFunction((x) => ${compute})) }),
});`;
const saved = (text) => join(folderWith({ 'case.ts': text }), 'case.ts');
const onThreads = { seeds: 8, workers: 2 };

test('threads take the scenario that a file exports', async () => {
  const threads = await finals(await loadScenario(saved(source('threadId'))), onThreads);
  assert.ok(threads.at(-1) > 0);
});

test('a scenario built on a loaded one is swept as itself, not as the file', async () => {
  const loaded = await loadScenario(saved(source('x * options.k')));
  assert.equal(await finals(scenario({ ...loaded, options: { k: 7 } }), onThreads), Array(8).fill(7));
});

test('a file that is edited after it was loaded does not reach the rows', async () => {
  const path = saved(source('x * options.k'));
  const loaded = await loadScenario(path);
  writeFileSync(path, source('x * options.k * 100'));
  assert.equal(await finals(loaded, onThreads), Array(8).fill(2));
});

test('a file that gives the threads another diagram is refused', async () => {
  const loaded = await loadScenario(saved(source('x', 'threadId')));
  await assertRefused(() => sweep(loaded, onThreads), /gave another diagram/);
});

test.run();
