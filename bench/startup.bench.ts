import { execFileSync } from 'node:child_process';
import { bestSeconds, COMMAND, heading } from './measure.ts';

heading('Start-up: milliseconds, best of 15');
const node = (...args: string[]) => bestSeconds(() => execFileSync(process.execPath, args), 15);
for (const name of ['starter', 'fig31', 'create2-search']) {
  const [bare, ours] = [await node('-e', '0'), await node(COMMAND, 'run', `scenarios/${name}.ts`)];
  const verdict = ours / bare <= 5 ? '' : '  MISSED';
  console.log(
    `  run ${name.padEnd(16)}${(ours * 1000).toFixed(0).padStart(4)}, node -e 0 ${(bare * 1000).toFixed(0)}: ${(ours / bare).toFixed(2)}×  target at most 5×${verdict}`,
  );
}
