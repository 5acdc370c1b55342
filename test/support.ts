import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { scenario, start } from 'tickwire';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

const skipping = (reason) => (name, _body) => console.log(`Skipped "${name}": ${reason}.`);

/** `test`, if these programs are installed. Otherwise it says that it was skipped, and under CI it fails. */
export function testWith(...programs) {
  const missing = programs.filter((program) => spawnSync('sh', ['-c', 'command -v "$0"', program]).status !== 0);
  if (missing.length === 0) return test;
  if (process.env.TICKWIRE_NO_SKIPS)
    return (name, _body) => test(name, () => assert.unreachable(`${missing} must be installed`));
  return skipping(`it needs ${missing.join(' and ')}`);
}

/** Other people's maps and logs, which are no part of the repository. */
export const dataFolder = resolve(process.env.TICKWIRE_DATA ?? '../shared/data');
export const testWithData = existsSync(dataFolder)
  ? test
  : skipping('it needs the public data sets, in the folder that TICKWIRE_DATA names');

const scratch = mkdtempSync(join(tmpdir(), 'tickwire test-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A fresh folder, with a space in its name, that holds these files until the process ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const commandPath = resolve('dist/cli/tickwire.cjs');

/** Runs the built command. */
export function tickwire(args, { env = {}, ...options } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [commandPath, ...args], {
    encoding: 'utf8',
    env: { ...process.env, ...env },
    ...options,
  });
  return {
    status,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

/** The first ticks of the signal that `wire` returns. */
export function firstTicks(ticks, wire, spec = {}, options = {}) {
  const simulation = start(scenario({ ...spec, diagram: (context) => ({ y: wire(context) }) }), options);
  return Array.from({ length: ticks }, () => {
    simulation.advance();
    assert.not(simulation.fault, simulation.fault?.message);
    return simulation.values.y;
  });
}

/** Numbers, or nested arrays of them, that agree within an absolute tolerance. */
export function assertNear(actual, expected, tolerance = 1e-12) {
  const [got, wanted] = [[actual].flat(Infinity), [expected].flat(Infinity)];
  assert.is(got.length, wanted.length, `${got.length} values where ${wanted.length} were expected`);
  for (const [index, value] of got.entries()) {
    assert.ok(
      Math.abs(value - wanted[index]) <= tolerance,
      `value ${index} is ${value}, not within ${tolerance} of ${wanted[index]}`,
    );
  }
}

/** Expects an InputError whose message matches every pattern. */
export async function assertRefused(action, ...patterns) {
  const error = await (async () => action())().then(
    () => undefined,
    (thrown) => thrown,
  );
  assert.is(error?.name, 'InputError', error ? error.stack : 'nothing was refused');
  for (const pattern of patterns) assert.match(error.message, pattern, `"${error.message}" does not match ${pattern}`);
}
