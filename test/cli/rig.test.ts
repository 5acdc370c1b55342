import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstValueFrom } from 'rxjs';
import { create2, emulate, openSerial } from 'tickwire/hw';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import search from '../../scenarios/create2-search.ts';
import { openPty, until } from '../hw/support.ts';
import { commandPath, folderWith, testWith, tickwire } from '../support.ts';

const withPty = testWith('socat');
const SEARCH = join(process.cwd(), 'scenarios/create2-search.ts');
const BENCH = `import { scenario, sensor } from 'tickwire';
import { integrator } from 'tickwire/blocks';
export default scenario({ diagram() {
  const a = sensor('a', 0);
  return { a, b: sensor('b', 0), total: a.pipe(integrator()) };
} });`;
/** It hangs on the tick after its first command, since a busy machine may miss any number of ticks before that. */
const HANGS = `import { actuator, fromFunction, scenario } from 'tickwire';
import { product, unitDelay } from 'tickwire/blocks';
const sleep = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
export default scenario({ params: { hangs: 1 }, diagram({ params }) {
  const sent = actuator('wheels', [0.1, 0.1]).pipe(unitDelay());
  return { sent, hang: product(sent, params.hangs).pipe(fromFunction((left) => (left > 0 && sleep(), 0))) };
} });`;
/** So that a busy machine is not taken for a silent device. */
const PATIENT = ['--hold', '5 s'];

/** Starts the command in a process group of its own. */
function started(args) {
  const cwd = folderWith({ 'bench.ts': BENCH, 'hangs.ts': HANGS });
  const child = spawn(
    process.execPath,
    [commandPath, 'rig', ...args, '--out', 'live.csv', '--record', 'run.rec', '--json'],
    { cwd, detached: true },
  );
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : '');
  return {
    pid: child.pid,
    cwd,
    read,
    hasLogged: (rows) => until(() => read('live.csv.partial').split('\n').length > rows + 1, `${rows} rows`),
    ended: once(child, 'close').then(([status]) => ({
      status,
      ...output,
      json: output.stdout && JSON.parse(output.stdout),
    })),
  };
}

/** Run after a failure too, which would otherwise keep the process alive. */
const closers = [];
test.after.each(() => Promise.all(closers.splice(0).map((close) => close())));

async function plugged() {
  const pty = await openPty();
  closers.push(pty.unplug);
  return pty;
}

async function sketch() {
  const pty = await plugged();
  let count = 0;
  const printing = setInterval(() => pty.write(`${++count / 10},${-count}\r\n`), 10).unref();
  return { ...pty, fallSilent: () => clearInterval(printing) };
}

async function robot() {
  const pty = await plugged();
  const [link] = emulate(search, [create2()]);
  closers.push(link.close);
  let heard = Buffer.alloc(0);
  pty.onData((bytes) => {
    heard = Buffer.concat([heard, bytes]);
    link.write(bytes);
  });
  link.received.subscribe(({ bytes }) => pty.write(bytes));
  return {
    args: ['--port', pty.path, '--device', 'create2', ...PATIENT],
    hasHeard: (pattern) => until(() => pattern.test(heard.join(' ')), pattern),
  };
}
const RELEASED = / 145 0 0 0 0 128 173$/;

withPty('a rig reads a sketch through a pty, and its recording replays bit for bit', async () => {
  const pty = await sketch();
  const run = started([
    'bench.ts',
    '--port',
    pty.path,
    '--device',
    'lines',
    '--columns',
    'a,b',
    '--ticks',
    '20',
    ...PATIENT,
  ]);
  const { status, json, stderr } = await run.ended;
  assert.equal([status, json.ticks, json.final.a], [0, 20, -json.final.b / 10], stderr);
  assert.ok(json.final.total > 0);
  assert.match(stderr, 'Live: a, b. Simulated: none.');
  const again = tickwire(['run', 'bench.ts', '--replay', 'run.rec', '--out', 'again.csv', '--json'], { cwd: run.cwd });
  assert.equal(again.json, { ...json, asRecorded: true });
  assert.is(run.read('again.csv'), run.read('live.csv'));
});

withPty('unplugging, even in a flood, ends the run with its log intact', async () => {
  for (const flood of ['', '7'.repeat(1e6)]) {
    const pty = await sketch();
    const run = started(['bench.ts', '--port', pty.path, '--columns', 'a,b', ...PATIENT]);
    await run.hasLogged(5);
    pty.fallSilent();
    pty.write(flood);
    if (flood) await until(() => run.read('run.rec.partial').length > 1e5 || run.read('run.rec'), 'the flood');
    pty.unplug();
    const { status, json } = await run.ended;
    assert.is(status, 1);
    assert.match(json.stopped, /port lost|stale sensor/);
    assert.is(run.read('live.csv').split('\n').length, json.ticks + 2);
  }
});

withPty('a locked port, a missing one and a plain file are refused, and leave no files', async () => {
  const pty = await plugged();
  closers.push((await openSerial(pty.path, 115_200)).close);
  for (const [port, cause] of [
    [pty.path, /locked by another program/],
    ['absent', /no such port/],
    ['hangs.ts', /not a serial port/],
  ]) {
    const run = started(['bench.ts', '--port', port, '--columns', 'a,b']);
    const { status, stderr } = await run.ended;
    assert.equal([status, run.read('run.rec'), run.read('run.rec.partial')], [2, '', '']);
    assert.match(stderr, cause);
  }
});

withPty('commands that a slow wire cannot carry are replaced, and the stop is not held behind them', async () => {
  async function wire(baud) {
    const pty = await plugged();
    const end = { link: await openSerial(pty.path, baud), heard: '' };
    closers.push(end.link.close);
    pty.onData((bytes) => (end.heard += bytes));
    end.link.guard({ halt: Buffer.from('stop'), release: Buffer.alloc(0), patience: 1e6 });
    for (const letter of 'abc') end.link.command(Buffer.alloc(1000, letter));
    return end;
  }
  // A thousand bytes take 200 s at 50 baud.
  const slow = await wire(50);
  await firstValueFrom(slow.link.caughtUp);
  await slow.link.close();
  await until(() => slow.heard.endsWith('stop'), 'the stop');
  assert.is(slow.heard, `${'a'.repeat(1000)}stop`);
  const quick = await wire(115_200);
  await until(() => quick.heard.endsWith('c'), 'the newest command');
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  withPty(`${signal} stops the Create 2 and finishes the files`, async () => {
    const create = await robot();
    const run = started([SEARCH, ...create.args]);
    await run.hasLogged(5);
    process.kill(-run.pid, signal);
    const { json } = await run.ended;
    await create.hasHeard(RELEASED);
    assert.equal([json.stopped, run.read('live.csv').split('\n').length], ['interrupted', json.ticks + 2]);
  });
}

withPty('a simulation that hangs, and is then killed, still stops the Create 2 and leaves a recording', async () => {
  const create = await robot();
  const run = started(['hangs.ts', ...create.args]);
  try {
    await create.hasHeard(/145 0 100 0 100 145 0 0 0 0$/);
  } finally {
    process.kill(-run.pid, 'SIGKILL');
  }
  await create.hasHeard(RELEASED);
  const { json } = tickwire(['run', 'hangs.ts', '--replay', 'run.rec.partial', '--set', 'hangs=0', '--json'], {
    cwd: run.cwd,
  });
  assert.equal([json.stopped, json.final.sent], ['recording ended', [0.1, 0.1]]);
});

withPty('so does the death of the process that holds the port', async () => {
  const create = await robot();
  const run = started([SEARCH, ...create.args]);
  await run.hasLogged(5);
  const children = readFileSync(`/proc/${run.pid}/task/${run.pid}/children`, 'utf8').trim().split(' ');
  process.kill(
    Number(children.find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('port-worker'))),
    'SIGKILL',
  );
  assert.is((await run.ended).json.stopped, 'port lost');
  await create.hasHeard(RELEASED);
});

test('--emulate picks the device for the robot, and needs no port', () => {
  for (const [file, channel] of [
    [SEARCH, 'bump'],
    ['scenarios/rover-search.ts', 'voltage'],
  ]) {
    const { status, json } = tickwire(['rig', file, '--emulate', '--ticks', '5', '--json', ...PATIENT]);
    assert.equal([status, json.ticks, json.simulated, json.badFrames], [0, 5, [], 0]);
    assert.ok(json.unmatched.includes(channel));
  }
});

test('flags that do not fit are refused', () => {
  for (const [args, message] of [
    [[], /--port.*--emulate/],
    [['--emulate', '--device', 'create'], /Did you mean "create2"/],
    [['--emulate', '--device', 'create2', '--acs712', '5'], /--acs712 does not apply/],
    [['--emulate', '--live', 'curent'], /Did you mean "current"/],
  ]) {
    const { status, stderr } = tickwire(['rig', SEARCH, ...args]);
    assert.is(status, 2);
    assert.match(stderr, message);
  }
});

test('outputs that cannot all be kept are refused before anything moves, and leave no files', () => {
  const cwd = folderWith();
  for (const [args, message] of [
    [['--record', 'run.rec', '--junit', 'absent/checks.xml'], /Cannot write absent.checks\.xml/],
    [['--record', 'run.rec', '--out', 'absent/live.csv'], /Cannot write absent.live\.csv/],
    [['--record', 'run.xml', '--junit', './run.xml'], /Two outputs would both be/],
  ]) {
    const { status, stderr } = tickwire(['rig', SEARCH, '--emulate', '--ticks', '1', ...args], { cwd });
    assert.equal([status, readdirSync(cwd)], [2, []]);
    assert.match(stderr, message);
  }
});

test('ports explains itself without udev', () => {
  const { status, json } = tickwire(['ports', '--json'], { env: { PATH: '' } });
  assert.equal([status, Array.isArray(json.ports)], [0, true]);
  if (process.platform === 'linux') assert.match(json.note, /udev/);
});

test.run();
