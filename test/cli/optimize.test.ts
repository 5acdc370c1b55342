import { resolve } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, tickwire } from '../support.ts';

const optimize = (name, ...args) => tickwire(['optimize', resolve(`scenarios/${name}.ts`), ...args]);

test("the rover's least energy is at the top of its speed range, without stepping back", () => {
  const over = ['--over', 'speed=0.05:0.214', '--over', 'policy=random-walk,no-step-back', '--set', 'map.target=3,1'];
  const { json } = optimize(
    'rover-search',
    '--minimize',
    'used',
    ...over,
    '--seeds',
    '6',
    '--population',
    '12',
    '--evaluations',
    '120',
    '--json',
  );
  assert.equal([json.best.policy, json.best.speed > 0.21, json.check.failed], ['no-step-back', true, 0]);
});

test('a fit finds the mass and drag that made the synthetic log', () => {
  const { json } = optimize('fit-log', '--minimize', 'misfit', '--over', 'mass=2:20', '--over', 'drag=0:20', '--json');
  assertNear([json.best.mass / 7, json.best.drag / 8, json.value / 0.005], [1, 1, 1], 0.1);
});

test('energy trades against tracking error along a front', () => {
  const args = [
    '--minimize',
    'energy,error',
    '--over',
    'kp=1:100:log',
    '--over',
    'ki=1:200:log',
    '--require',
    'error < 0.1',
  ];
  const { json } = optimize('speed-control', ...args, '--seeds', '2', '--evaluations', '900', '--json');
  assert.ok(json.front.length > 20);
  for (const [index, { values }] of json.front.slice(1).entries())
    assert.ok(values[0] > json.front[index].values[0] && values[1] < json.front[index].values[1] && values[1] < 0.1);
});

test('a search with no feasible candidate exits with 1 and gives the cause', () => {
  const { status, stdout } = optimize('rover-search', '--minimize', 'used', '--over', 'speed=0.3:0.4', '--seeds', '1');
  assert.equal([status, /No candidate was feasible.*failed \(fault\)/.test(stdout)], [1, true]);
});

test.run();
