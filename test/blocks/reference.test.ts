import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import * as blocks from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

test('the block reference is up to date', () => {
  const { status, stderr } = spawnSync(process.execPath, ['docs.mjs', '--check'], { encoding: 'utf8' });
  assert.is(status, 0, stderr);
});

test('it lists every block', () => {
  const page = readFileSync('docs/blocks.md', 'utf8');
  const missing = Object.keys(blocks).filter((name) => /^[a-z]/.test(name) && !page.includes(`| \`${name}(`));
  assert.equal(missing, []);
});

test("it gives a subsystem's settings", () =>
  assert.match(readFileSync('docs/blocks.md', 'utf8'), /Settings of `subsystem`[^#]*\| `states` \|/));

test.run();
