import { readFileSync } from 'node:fs';
import { sweep } from 'tickwire/batch';
import { toolchain } from '../engine/backends/toolchain.ts';
import search from '../scenarios/create2-search.ts';
import { assertClose, bestSeconds, compare, heading, runC } from './measure.ts';

heading('Search missions on a 6×6 grid: million ticks a second on one core (ours, theirs, ratio)');
let summary;
const seconds = await bestSeconds(
  async () => (summary = await sweep(search, { seeds: 10_000, workers: 1, backend: 'native' })),
  3,
);
const c = runC(readFileSync('bench/peers/search.c', 'utf8'), ['2000']);
assertClose('mean steps', summary.signals.steps.mean, c.steps, 0.08);
assertClose('ticks a step', summary.ticks / summary.runs / summary.signals.steps.mean, c.ticks / c.steps, 0.01);
compare(
  'native sweep / hand-written scalar C',
  summary.ticks / seconds / 1e6,
  c.rate / 1e6,
  toolchain().width === 8 ? 4 : 2,
);
