import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, folderWith, tickwire } from '../support.ts';

const SEARCH = resolve('scenarios/create2-search.ts');

test('init writes a scenario that runs, and never replaces a file', () => {
  const cwd = folderWith({ 'mine.ts': 'my work' });
  assert.match(tickwire(['init'], { cwd }).stdout, 'tickwire run scenario.ts');
  assertNear(tickwire(['run', 'scenario.ts', '--json'], { cwd }).json.final.speed, 0.3, 1e-3);
  assert.match(tickwire(['init', 'mine.ts'], { cwd }).stderr, /mine.ts: file already exists/);
  assert.is(readFileSync(join(cwd, 'mine.ts'), 'utf8'), 'my work');
});

test('init keeps a JavaScript name', () => {
  const cwd = folderWith();
  tickwire(['init', 'mine.js'], { cwd });
  assertNear(tickwire(['run', 'mine.js', '--json'], { cwd }).json.final.speed, 0.3, 1e-3);
});

test('an output never replaces the scenario or a file that is read', () => {
  const files = {
    'log.csv': 'time,a,b\n0,1,2\n1,2,3\n',
    'old.rec': readFileSync('test/fixtures/recording-v1.rec', 'utf8'),
    'mine.ts': `import { scenario } from 'tickwire'; import { fromLog } from 'tickwire/blocks';
      export default scenario({ diagram: () => ({ a: fromLog('./log.csv').a }) });`,
  };
  const cwd = folderWith(files);
  symlinkSync('log.csv', join(cwd, 'latest.csv'));
  for (const line of [
    'run mine.ts --report mine.ts',
    'run mine.ts --out log.csv',
    'run mine.ts --out latest.csv',
    'train latest.csv --inputs a --outputs b --out log.csv',
    'run mine.ts --replay old.rec --out ./old.rec',
    'train log.csv --inputs a --outputs b --out log.csv',
  ]) {
    const { status, stderr } = tickwire(line.split(' '), { cwd });
    assert.match(stderr, 'would replace it', line);
    assert.is(status, 2);
  }
  for (const [name, text] of Object.entries(files)) assert.is(readFileSync(join(cwd, name), 'utf8'), text);
});

test('each --help has an example of its command', () => {
  for (const name of readdirSync('cli/commands').map((file) => file.replace('.ts', ''))) {
    assert.match(tickwire([name, '--help']).stdout, new RegExp(`Examples?:\\n.*tickwire ${name}`), name);
  }
});

const SLIPS = [
  [['swep'], 'sweep'],
  [['help', 'optimise'], 'optimize'],
  [['run', 'scenarios/rover-serch.ts'], '"rover-search.ts"'],
  [['run', 'scenarios/fig31'], '"fig31.ts"'],
  [['run', SEARCH, '--tics', '3'], '--ticks'],
  [['run', SEARCH, '--set', 'floor=carpit'], '"carpet"'],
  [['run', SEARCH, '--set', 'policy=no-stepback'], '"no-step-back"'],
  [['run', SEARCH, '--backend', 'nativ'], '"native"'],
  [['budget', '--grid', '3', '--robot', 'rovr'], '"rover"'],
  [['optimize', SEARCH, '--minimize', 'usde', '--over', 'speed=0.1:0.2'], '"used"'],
];
for (const [args, meant] of SLIPS) {
  test(`a slip for ${meant} gets that name`, () => {
    const { status, stderr } = tickwire(args);
    assert.match(stderr, `Did you mean ${meant}?`, stderr);
    assert.is(status, 2);
  });
}

test.run();
