// Every command and its library call, on a small input and on one ten times larger. Arguments pick jobs by name.
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { bestSeconds, COMMAND, heading } from './measure.ts';
import { inScratch } from './wide-inputs.ts';
import { FIXED_JOBS, JOBS, type Job, type Ways } from './wide-jobs.ts';

const [GROWTH, TRIES] = [10, 2];
const wanted = process.argv.slice(2);
const isWanted = (name: string): boolean => wanted.length === 0 || wanted.some((word) => name.includes(word));
const emptyCache = (): string => (process.env.XDG_CACHE_HOME = mkdtempSync(inScratch('cache-')));

/** The seconds of the command and of the call. */
async function secondsOf(ways: () => Ways, isFirstBuild = false): Promise<(number | undefined)[]> {
  const timed = (work: () => unknown): Promise<number> =>
    bestSeconds(() => {
      if (isFirstBuild) emptyCache();
      return work();
    }, TRIES);
  const spawn = () =>
    execFileSync(process.execPath, [COMMAND, ...(ways().command ?? []).map(String)], { stdio: 'pipe' });
  const { command, call } = ways();
  return [command && (await timed(spawn)), call && (await timed(call))];
}

async function secondsAt({ prepare, isFirstBuild }: Job, size: number): Promise<(number | undefined)[]> {
  const ways = await prepare(size);
  return secondsOf(() => ways, isFirstBuild);
}

const figure = (number: number): string => number.toLocaleString('en', { maximumFractionDigits: 0 });
const times = (...seconds: (number | undefined)[]): string =>
  seconds.flatMap((each) => (each ? [figure(each * 1000)] : [])).join(' → ');
const printRow = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);

emptyCache();
heading(`Milliseconds, the best of ${TRIES} tries. Growth is the library call's, for ${GROWTH} times the size.\n`);
console.log('| Job | Size | Command | Library call | Growth |\n|---|---|--:|--:|--:|');
for (const job of JOBS.filter(({ name }) => isWanted(name))) {
  const [size, unit] = job.size;
  const [small, large] = [await secondsAt(job, size), await secondsAt(job, size * GROWTH)];
  printRow(
    job.name,
    `${figure(size)} → ${figure(size * GROWTH)} ${unit}`,
    times(small[0], large[0]),
    times(small[1], large[1]),
    `${(Number(large[1]) / Number(small[1])).toFixed(1)}×`,
  );
}
for (const [name, ways] of Object.entries(FIXED_JOBS))
  if (isWanted(name)) printRow(name, '', ...(await secondsOf(ways)).map((seconds) => times(seconds)), '');
// The queue's server and worker would keep this process alive.
process.exit();
