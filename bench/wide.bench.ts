// Every command and its library call, on a small input and on one ten times larger. Arguments pick jobs by name.
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { bestSeconds, heading } from './measure.ts';
import { inScratch } from './wide-inputs.ts';
import { JOBS, type Job } from './wide-jobs.ts';

const [GROWTH, TRIES] = [10, 2];
const wanted = process.argv.slice(2);
const emptyCache = (): string => (process.env.XDG_CACHE_HOME = mkdtempSync(inScratch('cache-')));

async function secondsAt({ prepare, isFirstBuild }: Job, size: number): Promise<{ command?: number; call: number }> {
  const { command, call } = await prepare(size);
  const timed = (work: () => unknown): Promise<number> =>
    bestSeconds(() => {
      if (isFirstBuild) emptyCache();
      return work();
    }, TRIES);
  const spawn = (args: string[]) => () =>
    execFileSync(process.execPath, ['dist/cli/tickwire.cjs', ...args], { stdio: 'pipe' });
  return { command: command && (await timed(spawn(command.map(String)))), call: await timed(call) };
}

const figure = (number: number): string => number.toLocaleString('en', { maximumFractionDigits: 0 });
const times = (small?: number, large?: number): string =>
  small && large ? `${figure(small * 1000)} → ${figure(large * 1000)}` : '';

emptyCache();
heading(`Milliseconds, the best of ${TRIES} tries. Growth is the library call's, for ${GROWTH} times the size.\n`);
console.log('| Job | Size | Command | Library call | Growth |\n|---|---|--:|--:|--:|');
for (const job of JOBS) {
  if (wanted.length > 0 && !wanted.some((word) => job.name.includes(word))) continue;
  const [size, unit] = job.size;
  const [small, large] = [await secondsAt(job, size), await secondsAt(job, size * GROWTH)];
  const cells = [
    job.name,
    `${figure(size)} → ${figure(size * GROWTH)} ${unit}`,
    times(small.command, large.command),
    times(small.call, large.call),
    `${(large.call / small.call).toFixed(1)}×`,
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
if (wanted.length === 0)
  console.log('\nThe drawing of ten times the blocks is ten times as wide and has ten times the wires across it.');
