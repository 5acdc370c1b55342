import { execFileSync } from 'node:child_process';
import { closeSync, constants, lstatSync, openSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { PartialFile, writeWhole } from '../../engine/files.ts';
import { folderWith, testWith } from '../support.ts';

testWith('mkfifo')('a pipe is written to, and not replaced', () => {
  const pipe = join(folderWith(), 'results');
  execFileSync('mkfifo', [pipe]);
  const reader = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  writeWhole(pipe, 'passed');
  assert.ok(statSync(pipe).isFIFO());
  assert.is(readFileSync(reader, 'utf8'), 'passed');
  closeSync(reader);
});

test('a link is written through, and stays a link', () => {
  const folder = folderWith({ 'real.csv': 'old' });
  const [real, link] = [join(folder, 'real.csv'), join(folder, 'link.csv')];
  symlinkSync(real, link);
  writeWhole(link, 'whole');
  assert.is(readFileSync(real, 'utf8'), 'whole');
  const growing = new PartialFile(link);
  growing.append('grown');
  growing.finish();
  assert.is(readFileSync(real, 'utf8'), 'grown');
  assert.ok(lstatSync(link).isSymbolicLink());
});

test.run();
