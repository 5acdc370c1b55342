import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadNetwork } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, folderWith, tickwire } from '../support.ts';

const cwd = folderWith({
  'rooms.txt': 'S . # .\n. . # .\n',
  'thirsty.ts': `
    import { constant } from 'tickwire/blocks';
    import { robots } from 'tickwire/models';
    const tiles = (wheels) => ({ wheels, current: constant(3.6, { unit: 'A' }) });
    export default { ...robots.create2, name: 'Thirsty', floors: { tiles } };`,
  'rightwards.ts': 'export default { choose: () => ({ direction: 0 }) };',
});
const command = (line, ...more) => tickwire([...line.split(' '), ...more], { cwd });

test('--charge exits with 0 on go and 3 on no-go', () => {
  const go = command('budget --grid 6 --target 5,5 --json --charge', '0.5 Ah');
  assert.equal([go.status, go.json.steps, go.json.confidence, go.json.go], [0, 586, 0.99, true]);
  const { status, stdout } = command('budget --grid 6 --target 5,5 --charge', '300 mAh');
  assert.is(status, 3);
  assert.match(stdout, /99% confidence.*paper's rule +392\.5 mAh.*NO-GO: 300 mAh is 10\d\.\d mAh short.* 96\.\d+%/s);
});

test('with no target it draws the heat map and counts what cannot be reached', () => {
  assert.match(command('budget --map rooms.txt --svg heat.svg').stdout, /# +\?.*4 cells can be reached, and 2 cannot/s);
  assert.match(readFileSync(join(cwd, 'heat.svg'), 'utf8'), /^<svg.*3,1: cannot be reached.*<\/svg>\n$/s);
});

test('a robot and a policy can come from files', () => {
  const { json } = command('budget --grid 4 --target 3,0 --robot thirsty.ts --policy rightwards.ts --json');
  assertNear([json.steps, json.seconds, json.mAh], [3, 12, 12], 0.06);
  assert.is(json.paperMAh, undefined);
});

test('--obstacles uses the predictor, and bad input exits with 2', () => {
  const { json } = command('budget --grid 6 --obstacles 0 --target 5,5 --json');
  assert.equal([json.method, json.confidence, json.mAhIs], ['predicted', 0.95, 'upper bound']);
  assertNear(json.steps, 388, 5);
  for (const line of ['budget', 'budget --grid 12 --obstacles 1', 'budget --grid 3 --target 1']) {
    const { status, stderr } = command(line);
    assert.equal([status, /\n +at /.test(stderr)], [2, false]);
  }
});

test('predictor writes its data set and a network', () => {
  const { json } = command('predictor --sizes 3,4 --shapes 2 --workers 1 --data rows.csv --out net.json --json');
  assert.equal([json.rows, json.trials.length], [69, 2]);
  assert.match(
    readFileSync(join(cwd, 'rows.csv'), 'utf8'),
    /^size,obstacles,x,y,steps,smoothSteps\n.*\n4,0,0,2,72,7[12]\./s,
  );
  assert.is(loadNetwork(join(cwd, 'net.json')).inputs[0].max, 4);
});

test('predictor makes nothing if its network could not be saved', () => {
  const { status, stderr } = command('predictor --sizes 3 --data early.csv --out missing/net.json');
  assert.equal([status, existsSync(join(cwd, 'early.csv'))], [2, false]);
  assert.match(stderr, /Cannot write missing.net.json/);
});

test.run();
