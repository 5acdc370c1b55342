import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith, testWith, tickwire } from '../support.ts';

const logging = (opening, signal = 'constant(value)') => `${opening}
  import { scenario } from 'tickwire';
  import { constant, fromLog } from 'tickwire/blocks';
  export default scenario({ diagram: () => ({ y: ${signal} }) });`;
const runIn = (cwd, file = 'main.ts') => tickwire(['run', file, '--ticks', '1', '--json'], { cwd });
function assertLogs(value, cwd, file) {
  const { json, stderr } = runIn(cwd, file);
  assert.is(json.final?.y, value, stderr);
}
const LOG = 'time,a\n0,7\n1,7\n';

const PROJECTS = {
  'a helper reads the file beside itself, not the one beside the scenario': {
    'main.ts': logging("import { value } from './lib/helper.js';"),
    'value.txt': '1',
    'lib/value.txt': '7',
    'lib/helper.ts': `#!/usr/bin/env node
      import { readFileSync } from 'node:fs';
      export const value: number = Number(readFileSync(new URL('./value.txt', import.meta.url)));`,
  },
  'a file makes its own __dirname': {
    'main.ts': logging(`import { readFileSync } from 'node:fs'; import { dirname } from 'node:path';
      const __dirname = dirname(import.meta.filename) + '/data';
      const value = Number(readFileSync(__dirname + '/value.txt'));`),
    'data/value.txt': '7',
  },
  'a CommonJS package finds its data and shares the running copy': {
    'main.ts': logging("import { seven } from 'parts';", 'seven()'),
    'node_modules/parts/value.txt': '7',
    'node_modules/parts/index.js': `const { constant } = require('tickwire/blocks');
      exports.seven = () => constant(Number(require('fs').readFileSync(__dirname + '/value.txt')));`,
  },
  'JSON, tsconfig paths and top-level await serve': {
    'main.ts': logging("import data from '@/data.json'; const value = await Promise.resolve(data.value);"),
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'src/data.json': '{ "value": 7 }',
  },
  'a shipped example is imported by name': {
    'main.ts': logging("import starter from 'tickwire/scenarios/starter.ts'; const value = starter.params.k + 3;"),
  },
};
for (const [name, files] of Object.entries(PROJECTS)) test(name, () => assertLogs(7, folderWith(files)));

test('a CommonJS scenario runs, and sweeps on threads', () => {
  const cwd = folderWith({
    'main.cjs': `const { fromFunction, scenario } = require('tickwire');
      module.exports = scenario({ params: { k: 1 }, diagram: ({ params }) => ({ y: params.k.pipe(fromFunction((k) => 7 * k)) }) });`,
  });
  assertLogs(7, cwd, 'main.cjs');
  const { json } = tickwire('sweep main.cjs --vary k=1,2 --ticks 1 --workers 2 --out y.csv --json'.split(' '), { cwd });
  assert.is(json.signals.y.max, 14);
});

test('a sweep to a file reads the sources of a scenario that imports JSON in both ways', () => {
  const cwd = folderWith({
    'data.json': '3',
    'main.ts': `import a from './data.json' with { type: 'json' }; import b from './data.json';
      import { fromFunction, scenario } from 'tickwire';
      export default scenario({ params: { k: 1 }, diagram: ({ params }) => ({ y: params.k.pipe(fromFunction((k) => a * b * k)) }) });`,
  });
  const { json, stderr } = tickwire('sweep main.ts --vary k=1,2 --ticks 1 --out y.csv --json'.split(' '), { cwd });
  assert.is(json.signals?.y.max, 18, stderr);
});

testWith('cc')('a package loads its compiled addon', () => {
  const cwd = folderWith({
    'main.ts': logging("import value from 'addon';"),
    'node_modules/addon/index.js': "module.exports = require('./seven.node');",
    'seven.c': `int napi_create_int32(void *, int, void **);
      void *napi_register_module_v1(void *env, void *value) { napi_create_int32(env, 7, &value); return value; }`,
  });
  spawnSync('cc', ['-shared', '-fPIC', 'seven.c', '-o', 'node_modules/addon/seven.node'], { cwd });
  assertLogs(7, cwd);
});

test('a relative path starts from the file that names it, through links and odd folder names', () => {
  const cwd = folderWith({
    'é #1 (100%)/runs/main.ts': logging("import { log } from '../log.ts';", 'log().a'),
    'é #1 (100%)/log.ts': "import { fromLog } from 'tickwire/blocks'; export const log = () => fromLog('./log.csv');",
    'é #1 (100%)/log.csv': LOG,
  });
  symlinkSync('é #1 (100%)/runs', join(cwd, 'linked'));
  symlinkSync('linked/main.ts', join(cwd, 'link.ts'));
  for (const file of ['é #1 (100%)/runs/main.ts', 'linked/main.ts', 'link.ts']) assertLogs(7, cwd, file);
});

test('a program in a folder with brackets in its name finds the file beside it', () => {
  const cwd = folderWith({
    'copy (1)/log.csv': LOG,
    'copy (1)/main.mjs': `import { readLog } from '${pathToFileURL('dist/blocks.js')}';
      console.log(readLog('./log.csv').names.join());`,
  });
  const { stdout, stderr } = spawnSync(process.execPath, ['copy (1)/main.mjs'], { cwd, encoding: 'utf8' });
  assert.is(stdout, 'time,a\n', stderr);
});

const SLIPS = {
  "import { gain as value } from 'tickwire/block';": /main.ts:1: .*Did you mean "tickwire\/blocks"/,
  "import { gian as value } from 'tickwire/blocks';": /tickwire\/blocks has no "gian". Did you mean "gain"/,
  "import { sweep as value } from 'tickwire';": /no "sweep". Import it from 'tickwire\/batch'/,
  "import value from 'tickwire';": /tickwire has no default export/,
  "const name = 'absent'; const value = await import(name);": /^main.ts failed as it loaded.{1,200}$/,
  '\n\nconst value = import.meta.url.nothing();': /\(main.ts:3\)/,
};
for (const [opening, message] of Object.entries(SLIPS)) {
  test(`the message names the cause of: ${opening.trim()}`, () => {
    const { status, json } = runIn(folderWith({ 'main.ts': logging(opening) }));
    assert.match(json.error, message);
    assert.is(status, 2);
  });
}

test("an example's path outside a checkout leads to the examples", () => {
  assert.match(runIn(folderWith(), 'scenarios/fig31.ts').json.error, `are in ${resolve('scenarios')}`);
});

test('init writes a file that can be edited, from a read-only install', () => {
  const cwd = folderWith();
  for (const folder of ['dist/cli', 'scenarios']) cpSync(folder, join(cwd, folder), { recursive: true });
  chmodSync(join(cwd, 'scenarios/starter.ts'), 0o444);
  spawnSync(process.execPath, ['dist/cli/tickwire.cjs', 'init'], { cwd });
  assert.ok(statSync(join(cwd, 'scenario.ts')).mode & 0o200);
});

test('the build carries the licences of what it bundles', () => {
  const notices = readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8');
  for (const file of ['mathjs/NOTICE', 'mathjs/LICENSE', 'rxjs/LICENSE.txt', 'uplot/LICENSE', 'ml-matrix/LICENSE'])
    assert.ok(notices.includes(readFileSync(`node_modules/${file}`, 'utf8').trim()), file);
  assert.match(notices, 'Frances Y. Kuo and Stephen Joe');
});

test.run();
