/*
 * Compiling its own JavaScript would take the command longer than a small run does. So it is one script, which the
 * build runs a few times and then saves V8's bytecode for. Another version of V8 ignores that, and compiles as usual.
 */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

const [source, bytecode] = ['./parts.script', './parts.bytecode'].map((name) => new URL(name, import.meta.url));
const script = new Script(readFileSync(source, 'utf8'), {
  filename: fileURLToPath(source),
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});
const bundle = { exports: {} as typeof import('./parts.ts') };
script.runInThisContext()(bundle, createRequire(source), (specifier: string) => import(specifier), source.href);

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
