/*
 * Compiling its own JavaScript would take the command longer than a small run does. So it is one script, which the
 * build runs a few times and then saves V8's bytecode for. Another version of V8 ignores that, and compiles as usual.
 * This file is built as CommonJS, which Node starts sooner than a module.
 */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

const [source, bytecode] = ['parts.script', 'parts.bytecode'].map((name) => join(__dirname, name));
const script = new Script(readFileSync(source, 'latin1'), {
  // The bytecode keeps this name. A path would be the build's, and an installed copy would take its frames for the user's.
  filename: 'tickwire',
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});
const bundle = { exports: {} as typeof import('./parts.ts') };
script.runInThisContext()(bundle, require, (specifier: string) => import(specifier), pathToFileURL(source).href);

export const { parts } = bundle.exports;

const TYPICAL_USES = [
  'run scenarios/rover-search.ts',
  'run scenarios/create2-search.ts --json',
  'sweep scenarios/dc-motor.ts --ticks 2 --seeds 2 --workers 1',
  'optimize scenarios/starter.ts --minimize used --over k=1:8 --ticks 2 --evaluations 20',
  'budget --grid 4',
];

/** For the build: compiles the functions that most commands need, by using them, and saves the result. */
export async function warmUp(): Promise<void> {
  for (const line of TYPICAL_USES) await parts.main(line.split(' '));
  writeFileSync(bytecode, script.createCachedData());
}
