import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bestSeconds, compare, heading, scratch } from './measure.ts';

const [RUNS, MOST_MEGABYTES] = [1_000_000, 300];
const reporter = join(scratch, 'peak.cjs');
writeFileSync(
  reporter,
  `if (require('node:worker_threads').isMainThread) process.on('exit', () => console.error(process.resourceUsage().maxRSS));`,
);

const SWEEPS = {
  'Fig. 31, 116 ticks a run': ['scenarios/fig31.ts', '--vary', 'acceleration=0.01:0.07:1000000'],
  'Searches for the next cell, very uneven in length': [
    'scenarios/create2-search.ts',
    '--set',
    'map.target=1,0',
    '--ticks',
    '20000',
    '--vary',
    'speed=0.1:0.2:100',
    '--seeds',
    '10000',
  ],
};

for (const [name, args] of Object.entries(SWEEPS)) {
  let megabytes = 0;
  const rate = async (workers: number): Promise<number> => {
    const flags = ['--workers', `${workers}`, '--out', join(scratch, 'rows.csv'), '--overwrite', '--json'];
    const seconds = await bestSeconds(() => {
      const { stdout, stderr } = spawnSync(
        process.execPath,
        ['-r', reporter, 'dist/cli/tickwire.js', 'sweep', ...args, ...flags],
        { encoding: 'utf8' },
      );
      if (JSON.parse(stdout).runs !== RUNS) throw new Error(stderr);
      megabytes = Math.max(megabytes, (Number(stderr) * 1024) / 1e6);
    }, 2);
    return RUNS / seconds / 1000;
  };
  heading(`${name}. A million runs to a CSV file, by the command: thousand runs a second`);
  compare('two workers / one', await rate(2), await rate(1), 1.8);
  const verdict = `target under ${MOST_MEGABYTES}${megabytes < MOST_MEGABYTES ? '' : '  MISSED'}`;
  console.log(`  ${'peak memory, MB'.padEnd(46)}${megabytes.toFixed(0).padStart(8)}  ${verdict}`);
}
