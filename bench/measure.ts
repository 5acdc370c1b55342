import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const COMMAND = 'dist/cli/tickwire.cjs';

export const scratch = mkdtempSync(join(tmpdir(), 'tickwire-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** The seconds that the fastest of several tries takes. */
export async function bestSeconds(work: () => unknown, tries = 5): Promise<number> {
  let best = Infinity;
  for (let attempt = 0; attempt < tries; attempt++) {
    const start = performance.now();
    await work();
    best = Math.min(best, (performance.now() - start) / 1000);
  }
  return best;
}

/** Builds a C baseline with `gcc -O2` and returns the JSON that it prints. */
export function runC(source: string, args: string[] = []) {
  writeFileSync(join(scratch, 'baseline.c'), source);
  execFileSync('gcc', ['-O2', 'baseline.c', '-o', 'baseline', '-lm'], { cwd: scratch });
  return JSON.parse(execFileSync(join(scratch, 'baseline'), args, { encoding: 'utf8' }));
}

/** The Python that has the optional peers. */
export const python = process.env.TICKWIRE_PYTHON ?? 'python3';

/** Runs a script of `bench/peers` with JSON in and out. Undefined if Python lacks `module`. */
export function runPeer(script: string, module: string, input: unknown, { oneCore = true } = {}) {
  if (spawnSync(python, ['-c', `import ${module}`]).status !== 0) return undefined;
  const command = [...(oneCore ? ['taskset', '-c', '0'] : []), python, `bench/peers/${script}`];
  return JSON.parse(
    execFileSync(command[0], command.slice(1), { input: JSON.stringify(input), encoding: 'utf8', maxBuffer: 2 ** 30 }),
  );
}

/** A ratio means nothing unless both sides computed the same thing. */
export function assertClose(what: string, ours: number, theirs: number, tolerance: number): void {
  if (!(Math.abs(ours - theirs) <= tolerance * Math.abs(theirs)))
    throw new Error(`${what}: ours gives ${ours}, the peer ${theirs}.`);
}

export function heading(text: string): void {
  console.log(`\n${text}`);
}

/** One line: two rates, their ratio, and whether that meets its target. */
export function compare(label: string, ours: number, theirs: number | undefined, target?: number): void {
  const figure = (value: number): string => value.toPrecision(3).padStart(8);
  if (theirs === undefined)
    return void console.log(`  ${label.padEnd(46)}${figure(ours)}  peer not installed (set TICKWIRE_PYTHON)`);
  const verdict = target === undefined ? '' : `  target ${target}×${ours / theirs >= target ? '' : '  MISSED'}`;
  console.log(
    `  ${label.padEnd(46)}${figure(ours)}${figure(theirs)}${(ours / theirs).toFixed(2).padStart(8)}×${verdict}`,
  );
}
