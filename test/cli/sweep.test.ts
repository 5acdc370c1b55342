import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, folderWith, tickwire } from '../support.ts';

const SEARCH = resolve('scenarios/create2-search.ts');
const cwd = folderWith({
  'ratio.ts': `import { scenario } from 'tickwire';
import { divide } from 'tickwire/blocks';
export default scenario({ duration: 1, params: { x: 1 }, diagram: ({ params }) => ({ y: divide(12, params.x) }) });`,
  'hosted.ts': `import { scan } from 'rxjs';
import { fromOperator, scenario } from 'tickwire';
export default scenario({ params: { x: 1 }, diagram: ({ params }) => ({ y: params.x.pipe(fromOperator(scan((a, b) => a + b))) }) });`,
  'hall.map': 'type octile\nheight 2\nwidth 4\nmap\n@...\n@@@.\n',
});
const sweep = (...args) => tickwire(['sweep', ...args, '--json', '--out', 'rows.csv', '--overwrite'], { cwd });
const rows = () =>
  readFileSync(join(cwd, 'rows.csv'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));

test('a row has the run, seed, varied values and finals, and replays under run', () => {
  const { json } = sweep(
    SEARCH,
    '--vary',
    'speed=0.1:0.2:3',
    '--vary',
    'policy=random-walk,no-step-back',
    '--seeds',
    '2',
    '--seed',
    '7',
  );
  const [header, ...body] = rows();
  assert.equal(header, ['run', 'seed', 'speed', 'policy', 'ticks', 'stopped', 'steps', 'turns', 'used', 'x', 'y']);
  assert.equal([json.runs, json.failed, json.ticks], [12, 0, body.reduce((sum, row) => sum + Number(row[4]), 0)]);
  assert.equal(body[7].slice(0, 4), ['7', '8', '0.15', 'no-step-back']);
  const again = tickwire([
    'run',
    SEARCH,
    '--seed',
    '8',
    '--set',
    'speed=0.15',
    '--set',
    'policy=no-step-back',
    '--json',
  ]).json;
  assert.equal(body[7].slice(4), [again.ticks, again.stopped, ...Object.values(again.final)].map(String));
});

test('a faulty row is marked, left out of the statistics and explained', () => {
  const { json } = sweep('ratio.ts', '--vary', 'x=0:4:5');
  assert.equal([json.failed, json.stopped, rows()[1][4]], [1, { duration: 4, fault: 1 }, 'fault']);
  const { mean, median, p95, min, std } = json.signals.y;
  assertNear([mean, median, p95, min, std], [6.25, 4, 12, 3, Math.sqrt(16.25)]);
  assert.match(json.firstFault.message, /Divide \(ratio.ts:3\) gave Infinity/);
});

test('flat batteries are counted apart', () => {
  const { json } = sweep(SEARCH, '--seeds', '200', '--set', 'robot.battery.capacity=70 mAh');
  assert.ok(json.failed > 60 && json.failed < 140);
  assert.equal([json.stopped['battery empty'], json.signals.used.max < 70], [json.failed, true]);
});

test('a map file, its start and its target can be set', () => {
  const { json } = sweep(
    SEARCH,
    '--set',
    'map.target=3,1',
    '--set',
    'map=hall.map',
    '--set',
    'map.start=1,0',
    '--set',
    'policy=no-step-back',
  );
  assert.is(json.signals.steps.mean, 3);
});

test('workers load a scenario with JavaScript blocks themselves', () => {
  sweep('hosted.ts', '--vary', 'x=1:100:100', '--ticks', '3', '--workers', '2');
  assert.equal(
    rows()
      .slice(1)
      .map((row) => Number(row[5])),
    Array.from({ length: 100 }, (_, index) => 3 * (index + 1)),
  );
});

test('a bad value is refused before any run', () => {
  const { status, stderr } = sweep(SEARCH, '--vary', 'floor=carpet,hardfloor');
  assert.equal([status, /Did you mean "hard-floor"/.test(stderr)], [2, true]);
});

test('an empty list and a list of lists reach the diagram as such', () => {
  const cwd = folderWith({
    'walls.ts': `import { scenario } from 'tickwire';
      import { constant } from 'tickwire/blocks';
      export default scenario({
        options: { walls: [[0, 0]] },
        diagram: ({ options }) => ({ area: constant(options.walls.reduce((sum, [x, y]) => sum + x * y, 0)) }),
      });`,
  });
  const swept = (lists) =>
    tickwire(['sweep', 'walls.ts', '--ticks', '1', '--vary', `walls=${lists}`, '--json'], { cwd });
  assert.equal(
    swept('[],[[2,3]],[[2,3],[4,5]]').json.groups.walls.map(({ signals }) => signals.area.mean),
    [0, 6, 26],
  );
  assert.match(swept('[[2,x]]').stdout, /as JSON/);
});

test.run();
