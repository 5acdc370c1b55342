import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { always, eventually, matchesModel, run, scenario, sensor, stopWhen, subsystem } from 'tickwire';
import { constant, series } from 'tickwire/blocks';
import { lines } from 'tickwire/hw';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { scripted, virtualTime } from '../hw/support.ts';
import { assertRefused, folderWith, testWith, tickwire } from '../support.ts';

const checking = (declare) =>
  scenario({
    tick: '1 s',
    diagram() {
      declare();
      return { one: 1 };
    },
  });
const verdict = ({ checks, ticks, failed }) =>
  `${checks.map(({ status }) => status)} after ${ticks}${failed ? ', run failed' : ''}`;
const judged = async (declare, options) => verdict(await run(checking(declare), { ticks: 8, ...options }));

test('always fails on the first tick when any element is false', async () => {
  assert.is(await judged(() => always([1, series([1, 1, 0, 1])], 'x')), 'failed after 3, run failed');
  assert.is(await judged(() => always(1, 'x')), 'passed after 8');
  assert.is(await judged(() => subsystem('Off', () => always(0, 'x'), { enabled: series([0]) })), 'undecided after 8');
});

test('eventually has the ticks before its time limit', async () => {
  const onThird = (within) => () => eventually(series([0, 0, 1, 0]), 'x', { within });
  assert.is(await judged(onThird('3 s')), 'passed after 8');
  assert.is(await judged(onThird('2 s')), 'failed after 2, run failed');
  assert.is(await judged(onThird('3 s'), { ticks: 2 }), 'undecided after 2');
});

test('a run cannot stop well before an eventually is met', async () => {
  const stopsOnThird = (condition) => () => {
    eventually(series(condition), 'x', { within: '1 min' });
    stopWhen(series([0, 0, 1]));
  };
  assert.is(await judged(stopsOnThird([0, 0, 1])), 'passed after 3');
  assert.is(await judged(stopsOnThird([0, 0, 0, 1])), 'failed after 3, run failed');
});

test('whenever asks afresh each time, and the oldest request sets the deadline', async () => {
  const answering = (asked, answers) => () =>
    eventually(series(answers), 'x', { within: '2 s', whenever: series(asked) });
  assert.is(await judged(answering([1, 0, 0, 1, 0], [0, 1, 0, 0, 1, 0])), 'passed after 8');
  assert.is(await judged(answering([1, 0, 0, 1, 1, 0], [0, 1, 0, 0, 0, 1])), 'failed after 5, run failed');
  assert.is(await judged(answering([0], [0])), 'undecided after 8');
});

const several = () => {
  always(series([1, 1, 0]), 'a');
  always(series([1, 1, 0, 1]), 'b');
  always(1, 'c');
  eventually(1, 'd', { within: 1 });
};
test('each check has its own verdict when one ends the run', async () => {
  assert.is(await judged(several), 'failed,failed,undecided,passed after 3, run failed');
});
testWith('cc')('and the same on the native back end', async () => {
  assert.is(await judged(several, { backend: 'native' }), await judged(several));
});

test('matchesModel compares a live sensor with what it marks, or any sensor with a given model', async () => {
  const matching = (options) => () => {
    sensor('current', constant(1, { unit: 'A' }));
    matchesModel('current', { tolerance: '100 mA', ...options?.() });
  };
  const onRig = async (readings, options) => {
    const time = virtualTime();
    const port = scripted(time, 100, (_n, now) => `${readings[Math.round(now / 1000)] ?? 1}\n`);
    return verdict(
      await time.rig(checking(matching(options)), {
        devices: [{ device: lines({ columns: ['current'] }), port }],
        ticks: 8,
      }),
    );
  };
  assert.is(await onRig([1.09, 0.91]), 'passed after 8');
  assert.is(await onRig([1, 1, 0.89]), 'failed after 3, run failed');
  assert.is(await onRig([1, 1, 0.89], () => ({ relative: 0.02 })), 'passed after 8');
  assert.is(await onRig([2, 2, 1, 2, 2, 2], () => ({ grace: '3 s' })), 'failed after 6, run failed');
  assert.is(await judged(matching()), 'undecided after 8');
  assert.is(await judged(matching(() => ({ model: series([1, 1.05, 1.2]) }))), 'failed after 3, run failed');
});

test('mistakes in a check are named', async () => {
  await assertRefused(() => judged(() => eventually(1, 'x')), /no time limit/);
  await assertRefused(() => judged(() => always(1)), /needs a name/);
  await assertRefused(() => judged(() => [always(1, 'x'), always(1, 'x')]), /name of another check/);
  await assertRefused(
    () => judged(() => [sensor('speed', 0), matchesModel('sped', { tolerance: 1 })]),
    /Did you mean "speed"/,
  );
});

test('a failed check gives exit code 1 and JUnit XML, and fails its row of a sweep', () => {
  const cwd = folderWith({
    'limit.ts': `import { always, eventually, scenario } from 'tickwire';
import { clock, lessThan } from 'tickwire/blocks';
export default scenario({ duration: '1 s', params: { limit: 0.5 }, diagram({ params }) {
  always(lessThan(clock(), params.limit), 't < "limit" & so on');
  eventually(1, 'starts', { within: '1 s' });
  return { t: clock() };
} });`,
  });
  const { status, stderr } = tickwire(['run', 'limit.ts', '--junit', 'out.xml'], { cwd });
  assert.is(status, 1, stderr);
  assert.match(stderr, '(limit.ts:4) failed on tick 20');
  const xml = readFileSync(join(cwd, 'out.xml'), 'utf8');
  assert.match(xml, '<testsuite name="limit.ts" tests="3" failures="1" errors="0" skipped="0"');
  assert.match(xml, 'name="t &#60; &#34;limit&#34; &#38; so on"><failure message=');
  const { json } = tickwire(['sweep', 'limit.ts', '--vary', 'limit=0.5,2,3', '--json'], { cwd });
  assert.equal([json.runs, json.failed], [3, 1]);
});

test.run();
