import { execFile } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { COMMAND, compare, heading, scratch } from './measure.ts';

const [RUNS, MOST_MEGABYTES, ROUNDS] = [1_000_000, 300, 2];
const reporter = join(scratch, 'peak.cjs');
writeFileSync(
  reporter,
  `if (require('node:worker_threads').isMainThread) process.on('exit', () => console.error(process.resourceUsage().maxRSS));`,
);

const SWEEPS = {
  'Fig. 31, 116 ticks a run': 'scenarios/fig31.ts --vary acceleration=0.01:0.07:1000000',
  'Searches for the next cell, uneven in length':
    'scenarios/create2-search.ts --set map.target=1,0 --ticks 2000 --vary speed=0.1:0.2:100 --seeds 10000',
  'Whole searches for cell 1,1':
    'scenarios/create2-search.ts --set map.target=1,1 --set policy=no-step-back --vary speed=0.1:0.2:100 --seeds 10000',
};

/** Runs the sweep in so many processes at once. Gives their thousands of runs a second, and the peak memory of one. */
async function measure(args: string, processes: number, workers: number) {
  const files = Array.from({ length: processes }, (_, index) => join(scratch, `rows-${index}.csv`));
  const command = ['-r', reporter, COMMAND, 'sweep', ...args.split(' '), '--json'];
  const start = performance.now();
  const outputs = await Promise.all(
    files.map((file) => promisify(execFile)(process.execPath, [...command, `--workers=${workers}`, `--out=${file}`])),
  );
  const rate = (processes * RUNS) / (performance.now() - start);
  for (const file of files) rmSync(file);
  for (const { stdout, stderr } of outputs) if (JSON.parse(stdout).runs !== RUNS) throw new Error(stderr);
  return { rate, megabytes: (Number(outputs[0].stderr) * 1024) / 1e6 };
}

for (const [name, args] of Object.entries(SWEEPS)) {
  let [one, two, apart, megabytes] = [0, 0, 0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    const [alone, threaded] = [await measure(args, 1, 1), await measure(args, 1, 2)];
    [one, two] = [Math.max(one, alone.rate), Math.max(two, threaded.rate)];
    apart = Math.max(apart, (await measure(args, 2, 1)).rate);
    megabytes = Math.max(megabytes, alone.megabytes, threaded.megabytes);
  }
  heading(`${name}. A million runs to a CSV file, by the command: thousand runs a second`);
  compare('two workers / one', two, one, 1.8);
  compare("two processes / one: this machine's ceiling", apart, one);
  const verdict = `target under ${MOST_MEGABYTES}${megabytes < MOST_MEGABYTES ? '' : '  MISSED'}`;
  console.log(`  ${'peak memory, MB'.padEnd(46)}${megabytes.toFixed(0).padStart(8)}  ${verdict}`);
}
