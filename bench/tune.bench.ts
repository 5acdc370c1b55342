import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadScenario } from 'tickwire';
import { evaluator } from 'tickwire/batch';
import { assertClose, bestSeconds, COMMAND, compare, heading, python, scratch } from './measure.ts';

const [TICK, TICKS, TRIES] = [0.01, 1000, 10];
const BOUNDS = { kp: [0, 20], ki: [0, 10], kd: [0, 10] };
const file = join(scratch, 'tune.ts');
writeFileSync(
  file,
  `import { feedback, scenario } from 'tickwire';
import { gain, integrator, pid, product, subtract, sum } from 'tickwire/blocks';
export default scenario({
  tick: ${TICK},
  duration: ${TICK * TICKS},
  params: { kp: 1, ki: 1, kd: 1 },
  diagram({ params: { kp, ki, kd } }) {
    const { error, command } = feedback(({ position, speed, lag }) => {
      const error = subtract(1, position);
      const command = error.pipe(pid({ p: kp, i: ki, d: kd, n: Infinity, min: -5, max: 5, antiWindup: 'none' }));
      return {
        error,
        command,
        position: speed.pipe(integrator()),
        speed: subtract(subtract(lag, speed.pipe(gain(0.8))), position).pipe(integrator()),
        lag: subtract(command, lag).pipe(integrator({ gain: 10 })),
      };
    });
    return { cost: sum(product(error, error), product(command, command, 0.01)).pipe(integrator()) };
  },
});`,
);

const over = Object.entries(BOUNDS).flatMap(([name, [from, to]]) => ['--over', `${name}=${from}:${to}`]);
/** Each try has an empty cache, so neither side keeps compiled code. */
const ours = (...flags: string[]) =>
  JSON.parse(
    execFileSync(process.execPath, [COMMAND, 'optimize', file, '--minimize', 'cost', ...over, '--json', ...flags], {
      encoding: 'utf8',
      env: { ...process.env, XDG_CACHE_HOME: mkdtempSync(join(scratch, 'cache-')) },
    }),
  );

const loop = await loadScenario(file);
const { evaluate } = evaluator(loop);
heading('Tuning a PID loop, from the start of the process: tunings a second (ours, theirs, ratio)');
if (spawnSync(python, ['-c', 'import scipy, numba']).status === 0) {
  const input = JSON.stringify({ tick: TICK, ticks: TICKS, bounds: Object.values(BOUNDS), seed: 0 });
  const script = readFileSync('bench/peers/tune_scipy.py', 'utf8');
  let theirs = { value: 0, gains: [0] };
  const scipy = await bestSeconds(
    () => (theirs = JSON.parse(execFileSync(python, ['-c', script], { input, encoding: 'utf8' }))),
    TRIES,
  );
  assertClose("the cost of SciPy's gains", evaluate([theirs.gains])[0][0], theirs.value, 1e-9);
  const target = theirs.value * (1 + 1e-9);
  const reaching =
    (...flags: string[]) =>
    (): void => {
      const { value } = ours(...flags);
      if (!(value <= target)) throw new Error(`Our cost is ${value}, and SciPy's ${theirs.value}.`);
    };
  compare(
    "to SciPy's cost / differential_evolution",
    1 / (await bestSeconds(reaching('--target', `${target}`), TRIES)),
    1 / scipy,
    10,
  );
  compare('with no target, and restarts to confirm', 1 / (await bestSeconds(reaching(), TRIES)), 1 / scipy);
} else compare('to convergence', 1 / (await bestSeconds(ours)), undefined);

heading('The evaluator on runs of one tick: microseconds a row');
const brief = evaluator(loop, { ticks: 1 });
for (const rows of [1, 1000]) {
  const points = new Float64Array(3 * rows).fill(1);
  const seconds = await bestSeconds(() => {
    for (let done = 0; done < 100_000; done += rows) brief.evaluate(points);
  });
  console.log(`  ${`${rows} a call`.padEnd(46)}${(seconds * 10).toPrecision(3).padStart(8)}`);
}
