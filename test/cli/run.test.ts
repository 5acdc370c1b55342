import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith, testWith, tickwire } from '../support.ts';

const SEARCH = resolve('scenarios/create2-search.ts');
/** A scenario file whose body starts on line 5. */
const fileWith = (body, files = {}) =>
  join(
    folderWith({
      ...files,
      'mine.ts': `import { feedback, scenario, stopWhen } from 'tickwire';
import * as b from 'tickwire/blocks';
import { loadNetwork } from 'tickwire/models';
export default scenario({ params: { target: 0.3 }, diagram({ params }: any) {
${body}
} });`,
    }),
    'mine.ts',
  );

test('a scenario that waits for nothing fails, and says so', () => {
  const cwd = folderWith({ 'stuck.ts': 'await new Promise(() => {});' });
  const { status, stderr } = tickwire(['run', 'stuck.ts'], { cwd });
  assert.is(status, 1);
  assert.match(stderr, /waits for a promise/);
});

test('a scenario in any folder runs, with paths relative to itself', () => {
  const file = fileWith("return params.target.pipe(b.gain(0.5), b.network(loadNetwork('./nets/net.json')));", {
    'nets/net.json': readFileSync('test/fixtures/network-v1.json'),
  });
  const { json, status } = tickwire(['run', file, '--for', '3 s', '--set', 'target=0.2', '--json']);
  assert.equal([status, json.ticks, json.stopped, json.units], [0, 116, 'duration', { current: 'A' }]);
  assert.is(json.final.current.toFixed(6), '2.337270');
});

test('--out writes time and every signal, exactly, also for a failed run', () => {
  const file = fileWith("return { '=ratio': b.divide(1, b.series([3, 0])), pair: b.constant([1, 2]) };");
  const out = `${file}.csv`;
  assert.is(tickwire(['run', file, '--ticks', '9', '--out', out]).status, 1);
  assert.is(readFileSync(out, 'utf8'), `time,'=ratio,pair[0],pair[1]\n0,${1 / 3},1,2\n0.026,Infinity,1,2\n`);
  assert.not(existsSync(`${out}.partial`));
});

const MISTAKES = [
  [
    'an algebraic loop',
    'return { y: feedback((y) => b.subtract(1, y).pipe(b.gain(2))) };',
    [],
    2,
    /Subtract → Gain → Subtract \(mine.ts:5\)[\s\S]*unitDelay/,
  ],
  [
    'unconnected feedback',
    'return { y: feedback((y) => { b.abs(y); }) };',
    [],
    2,
    /Unconnected feedback \(mine.ts:5\).*Return/,
  ],
  ['a width mismatch', 'return { y: b.sum([1, 2], [1, 2, 3]) };', [], 2, /Sum \(mine.ts:5\) combines widths 2 and 3/],
  [
    'a unit mismatch',
    "return b.constant(1, { unit: 'mA' }).pipe(b.battery({ capacity: '1 Ah' }));",
    [],
    2,
    /Battery \(mine.ts:5\).*convert/,
  ],
  ['a misspelt name', 'return {};', ['--set', 'traget=1'], 2, /Did you mean "target"/],
  ['a value that is no number', 'return {};', ['--set', 'target=fast'], 2, /"target" is "fast"/],
  [
    'NaN',
    'return { y: b.sqrt(b.series([1, -1])) };',
    ['--ticks', '5'],
    1,
    /Sqrt \(mine.ts:5\) gave NaN on tick 1[\s\S]*saturation/,
  ],
  ['a throw', "throw new Error('oops');", [], 2, /threw \(mine.ts:5\): oops/],
  ['a syntax error', 'return {;', [], 2, /mine.ts:5/],
  ['no way to stop', 'return { t: b.clock() };', [], 2, /never stops[\s\S]*--for/],
  [
    'a stop that never comes',
    "stopWhen(b.lessThan(b.clock(), 0), 'past'); return {};",
    [],
    1,
    /never stopped.*"past" \(mine.ts:5\)/,
  ],
  ['a dash for standard output', 'return {};', ['--ticks', '1', '--out', '-'], 2, /\/dev\/stdout/],
  [
    'a second time column',
    'return { time: b.clock() };',
    ['--ticks', '1', '--out', 'unused.csv'],
    2,
    /Two columns would be called "time"/,
  ],
];
for (const [name, body, flags, status, message] of MISTAKES) {
  test(`${name} is explained without a stack`, () => {
    const result = tickwire(['run', fileWith(body), ...flags]);
    assert.match(result.stderr, message, result.stderr);
    assert.not.match(result.stderr, /\n\s+at /);
    assert.is(result.status, status);
  });
}

test('without a compiler everything runs on js, and a forced native says why it cannot', () => {
  const env = { CC: 'no-such-compiler' };
  assert.is(tickwire(['sweep', SEARCH, '--seeds', '1000', '--json'], { env }).json.stopped.found, 1000);
  const forced = tickwire(['sweep', SEARCH, '--seeds', '4', '--backend', 'native'], { env });
  assert.equal([forced.status, /not a working C compiler/.test(forced.stderr)], [2, true]);
});

/** Runs a copy of the built command, which has no package beside it but esbuild. */
function moved(args, cwd) {
  const home = folderWith({ 'package.json': '{ "type": "module" }', 'node_modules/.keep': '' });
  cpSync('dist/cli', join(home, 'cli'), { recursive: true });
  symlinkSync(resolve('node_modules/esbuild'), join(home, 'node_modules/esbuild'));
  return spawnSync(process.execPath, [join(home, 'cli/tickwire.cjs'), ...args], { encoding: 'utf8', cwd });
}

test("away from where it was built, the command still tells its own code from the user's", () => {
  const file = fileWith("return params.target.pipe(b.network(loadNetwork('./net.json')), b.gain('x'));", {
    'net.json': readFileSync('test/fixtures/network-v1.json'),
  });
  assert.match(moved(['run', file, '--ticks', '1']).stderr, /Gain \(mine.ts:5\)/);
  const cwd = folderWith({ 'hall.txt': 'S.T' });
  assert.is(JSON.parse(moved(['budget', '--map', 'hall.txt', '--json'], cwd).stdout).meanSteps.toFixed(6), '4.000000');
});

test('without koffi everything runs on js', () => {
  const bare = (...args) => moved(['sweep', SEARCH, '--workers', '1', ...args]);
  assert.is(JSON.parse(bare('--seeds', '1000', '--json').stdout).stopped.found, 1000);
  assert.match(bare('--backend', 'native').stderr, /koffi package is missing/);
});

testWith('cc')('a build for another processor is never loaded, though the flags read the same', () => {
  const home = folderWith({ cc: 'exec cc $PRETEND "$@"' });
  const built = (PRETEND) => {
    const env = { XDG_CACHE_HOME: home, CC: 'sh cc', PRETEND };
    assert.is(tickwire(['run', SEARCH, '--backend', 'native', '--json'], { env, cwd: home }).json.backend, 'native');
    return readdirSync(join(home, 'tickwire')).length;
  };
  assert.equal(['', '', '-D__SOME_NEWER_INSTRUCTIONS__'].map(built), [1, 1, 2]);
});

test('memory does not grow with ticks under --out', () => {
  const file = fileWith('return { t: b.clock(), n: b.noise() };');
  const { status } = tickwire(['run', file, '--ticks', '1500000', '--out', `${file}.csv`], {
    env: { NODE_OPTIONS: '--max-old-space-size=32' },
  });
  assert.equal([status, readFileSync(`${file}.csv`).length > 50e6], [0, true]);
});

test.run();
