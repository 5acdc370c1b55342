import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lines, replay, rig } from 'tickwire/hw';
import search from '../scenarios/create2-search.ts';
import { bestSeconds, heading, scratch } from './measure.ts';

/** Ticks and their milliseconds. In full, it takes four and a half minutes. */
const CASES = process.env.TICKWIRE_BENCH_FULL
  ? [[10_000, 26]]
  : [
      [10_000, 5],
      [700, 26],
    ];
const SKETCH =
  "let n = 0; setInterval(() => console.log('0,0,' + (0.4 + Math.sin(n++) / 10).toFixed(3)), 15); process.stdin.resume()";

/** The processor milliseconds of this process and of the one that holds its port. */
function processorTime(): number {
  const read = (pid: string | number, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  const keepers = read(process.pid, `task/${process.pid}/children`)
    .trim()
    .split(' ')
    .filter((pid) => read(pid, 'cmdline').includes('port-worker'));
  const fields = [process.pid, ...keepers].flatMap((pid) => read(pid, 'stat').split(') ')[1].split(' ').slice(11, 13));
  return fields.reduce((sum, hundredths) => sum + 10 * Number(hundredths), 0);
}

/** How far the promptest of the last ticks has moved from that of the first, against an exact grid. */
function driftOf(times: number[], period: number): number {
  const offsets = times.map((time, tick) => time - tick * period);
  return Math.min(...offsets.slice(-25)) - Math.min(...offsets.slice(0, 25));
}
const line = (label: string, value: number, unit: string, most?: number): void =>
  console.log(
    `  ${label.padEnd(46)}${value.toFixed(3).padStart(9)} ${unit}${most ? `  target under ${most}${Math.abs(value) < most ? '' : '  MISSED'}` : ''}`,
  );

for (const [ticks, period] of CASES) {
  heading(`Rig: the search diagram on a pty, logged and recorded, ${ticks} ticks of ${period} ms`);
  const [port, record, out] = ['port', 'rec', 'csv'].map((name) => join(scratch, `${period}.${name}`));
  const socat = spawn('socat', [`pty,raw,echo=0,link=${port}`, 'stdio'], { stdio: ['pipe', 'pipe', 'ignore'] });
  const sketch = spawn(process.execPath, ['-e', SKETCH], { stdio: [socat.stdout, socat.stdin, 'ignore'] });
  while (!existsSync(port)) await sleep(10);
  const [times, used]: number[][] = [[], []];
  const result = await rig(search, {
    devices: [{ device: lines({ columns: ['odometry[0]', 'odometry[1]', 'current'] }), port }],
    ...{ ticks, record, out, hold: '5 s', set: { tick: `${period} ms` } },
    // As in the command, no frame is built for each tick.
    onRows({ firstTick: tick }) {
      times.push(performance.now());
      if (tick === 0 || tick === ticks - 1) used.push(processorTime());
    },
  }).finally(() => sketch.kill() && socat.kill());
  if (result.failed) throw new Error(result.message);
  line('Drift', driftOf(times, period), 'ms', 1);
  line('Median lateness', result.lateness.median, 'ms', 0.2);
  line(`99th percentile (${result.late} late ticks)`, result.lateness.p99, 'ms', 1);
  line(
    'Share of a core, both processes',
    (100 * (used[1] - used[0])) / (ticks * period),
    '%',
    period === 26 ? 5 : undefined,
  );
  line(
    'Replay, against real time',
    (ticks * period) / 1000 / (await bestSeconds(() => replay(search, record), 3)),
    '×',
  );
}

heading('For comparison: setInterval, 200 ticks of 26 ms');
const times: number[] = [];
await new Promise((done) => {
  const timer = setInterval(() => times.push(performance.now()) === 200 && done(clearInterval(timer)), 26);
});
line('Drift', driftOf(times, 26), 'ms');
