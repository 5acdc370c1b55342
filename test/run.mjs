// npm test [-- NAME…] runs every test file, or those whose path contains a NAME, each in a process of its own.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

const [folder, wanted] = ['.build/test/test', process.argv.slice(2)];
const waiting = readdirSync(folder, { recursive: true })
  .filter((file) => file.endsWith('.test.js') && (wanted.length === 0 || wanted.some((name) => file.includes(name))))
  .sort();
const cache = mkdtempSync(join(tmpdir(), 'tickwire-cache-'));
const totals = { passed: 0, failed: 0, skipped: 0 };

async function runFile(file) {
  const options = { env: { ...process.env, XDG_CACHE_HOME: cache }, maxBuffer: 2 ** 28, timeout: 900_000 };
  const start = performance.now();
  const [error, output] = await new Promise((resolve) => {
    execFile(process.execPath, [join(folder, file)], options, (failure, out, err) =>
      resolve([failure, stripVTControlCharacters(out + err)]),
    );
  });
  const figure = (name) => Number(new RegExp(`${name}: +(\\d+)`).exec(output)?.[1] ?? 0);
  const passed = figure('Passed');
  const skips = output.match(/^Skipped ".*$/gm) ?? [];
  // A file that crashes, or exits before uvu has summed up, counts as a failure.
  const failed = Math.max(figure('Total') - passed, Number(Boolean(error) || passed + skips.length === 0));
  totals.passed += passed;
  totals.failed += failed;
  totals.skipped += skips.length;
  console.log(
    `${failed ? 'FAIL' : 'ok  '} ${file.replace('.test.js', '')} (${passed}, ${((performance.now() - start) / 1000).toFixed(1)} s)`,
  );
  if (error?.signal) console.log(`     It was ended by ${error.signal}.`);
  for (const line of failed ? [output] : skips) console.log(`     ${line}`);
}

await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    while (waiting.length > 0) await runFile(waiting.shift());
  }),
);
rmSync(cache, { recursive: true });
if (totals.skipped > 0) console.log(`${totals.skipped} skipped`);
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = Number(totals.failed > 0 || totals.passed === 0);
