import { compile, type Scenario, Simulation } from 'tickwire';
import { Batch } from '../engine/run/batch.ts';
import { assertClose, bestSeconds, heading, scratch } from './measure.ts';
import { chain, delayed, gains, layers, rows } from './scale-cases.ts';

// An empty cache, so that each build is timed.
process.env.XDG_CACHE_HOME = scratch;

/** V8 interprets about this many ticks before it has optimised them. */
const WARM_UP = 3000;

function timed<T>(work: () => T): [T, number] {
  const start = performance.now();
  return [work(), performance.now() - start];
}

/** Nanoseconds a tick, once the rate has had `seconds` to settle. */
async function settled(advance: (ticks: number) => unknown, seconds: number): Promise<number> {
  let ticks = 16;
  const until = performance.now() + seconds * 1000;
  while (performance.now() < until) if (timed(() => advance(ticks))[1] < 20) ticks *= 2;
  return ((await bestSeconds(() => advance(ticks), 3)) * 1e9) / ticks;
}

const line = (label: string, cells: readonly (string | number)[]): void =>
  console.log(
    `  ${label.padEnd(24)}${cells.map((cell) => (typeof cell === 'number' ? String(Number(cell.toPrecision(3))) : cell).padStart(12)).join('')}`,
  );

async function measure(label: string, scenario: Scenario, parts: number): Promise<void> {
  const [compiled, compiling] = timed(() => compile(scenario));
  const [js, emitting] = timed(() => new Simulation(compiled, { backend: 'js' }));
  const [native, building] = timed(() => new Simulation(compiled, { backend: 'native' }));
  const [batch, buildingLanes] = timed(() => new Batch(compiled, 'native', { runs: 1000 }));
  const [, warming] = timed(() => js.advance(WARM_UP));
  native.advance(WARM_UP);
  assertClose(label, js.row[0], native.row[0], 0);
  const cases = new Float64Array(batch.lanes * batch.caseWidth).fill(1);
  const costs = [
    await settled((ticks) => js.advance(ticks), parts > 5000 ? 3 : 0.5),
    await settled((ticks) => native.advance(ticks), 0.2),
    (await settled((ticks) => batch.run(cases, ticks), 0.3)) / batch.lanes,
  ];
  const megabytes = process.resourceUsage().maxRSS / 1024;
  line(label, [
    compiling + emitting,
    warming,
    building,
    buildingLanes,
    ...costs.map((cost) => cost / parts),
    megabytes,
  ]);
}

heading('Milliseconds to be ready; nanoseconds a tick for each block, or each weight; and the peak memory so far');
line('', ['js ms', 'warm-up ms', 'native ms', 'lanes ms', 'js ns', 'native ns', 'lanes ns', 'MB']);
for (const blocks of [100, 1000, 10_000]) await measure(`${blocks} mixed blocks`, chain(blocks), blocks);
for (const blocks of [1000, 10_000]) await measure(`${blocks} gains`, gains(blocks), blocks);
for (const width of [64, 256]) await measure(`2-${width}-${width}-8 network`, layers(width), width * (width + 10));
for (const ticks of [1000, 100_000]) await measure(`delay of ${ticks}`, delayed(ticks), 1);
for (const count of [10_000, 1_000_000]) await measure(`series of ${count}`, rows(count), 1);
