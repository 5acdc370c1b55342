import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commandPath, folderWith } from './support.ts';

/*
 * A page's examples run in order, in one empty folder. A `ts` block is a module, saved under the name in its first
 * line's comment. A block whose fence names a file is saved as that. `sh` blocks are run, and `norun` ones are not.
 */
const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocksOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^```(\w*) ?(.*)\n([\s\S]*?)^```/gm)].map(([, language, note, text]) => ({
    language,
    note,
    text,
  }));

function usersFolder() {
  const folder = folderWith({ 'node_modules/.keep': '' });
  symlinkSync(resolve('.'), join(folder, 'node_modules/tickwire'));
  symlinkSync(resolve('node_modules/rxjs'), join(folder, 'node_modules/rxjs'));
  cpSync('scenarios', join(folder, 'scenarios'), { recursive: true });
  return folder;
}

function assertRuns(program, args, cwd, text) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, NODE: process.execPath, COMMAND: commandPath },
  });
  assert.is(status, 0, `This example failed:\n${text}\n${stdout}${stderr}`);
}

for (const page of pages) {
  const blocks = blocksOf(page).filter(({ note }) => note !== 'norun');
  if (blocks.some(({ language }) => language === 'ts' || language === 'sh')) {
    test(`the examples of ${page} run`, () => {
      const folder = usersFolder();
      for (const { language, note, text } of blocks) {
        if (note) writeFileSync(join(folder, note), text);
        if (language === 'sh')
          assertRuns('sh', ['-ec', `tickwire() { "$NODE" "$COMMAND" "$@"; }\n${text}`], folder, text);
        if (language !== 'ts') continue;
        const name = /^\/\/ (\S+\.ts)\n/.exec(text)?.[1] ?? 'example.ts';
        writeFileSync(join(folder, name), text);
        const outfile = join(folder, name.replace(/ts$/, 'mjs'));
        buildSync({ entryPoints: [join(folder, name)], outfile, bundle: true, packages: 'external', format: 'esm' });
        assertRuns(process.execPath, [outfile], folder, text);
      }
    });
  }
}

test('every link between pages leads to a file and a heading', () => {
  const anchorsOf = (page) =>
    [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const page of pages) {
    for (const [, path, anchor] of readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(
        existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)),
        `${page} links to ${path}#${anchor ?? ''}`,
      );
    }
  }
});

test.run();
