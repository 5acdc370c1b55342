import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportScenario } from 'tickwire/export';
import { loopInC } from './loop-baselines.ts';
import { loopWith, madeUpNetwork } from './loop-scenario.ts';
import { assertClose, compare, heading, runC, scratch } from './measure.ts';

const [RUNS, TICKS] = [128, 10_000];

const MAIN = `#include <stdio.h>
#include <time.h>
int main(void) {
  static loop_model model;
  double best = 1e9;
  for (int attempt = 0; attempt < 5; attempt++) {
    clock_t start = clock();
    for (int run = ${RUNS - 1}; run >= 0; run--) {
      loop_init(&model);
      model.params.target = 0.3 + 0.3 * run / ${RUNS};
      for (int tick = 0; tick < ${TICKS}; tick++) loop_step(&model);
    }
    best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
  }
  printf("{\\"rate\\": %f, \\"total\\": %.17g}", ${RUNS}.0 * ${TICKS} / best, *(double *)&model.outputs);
}`;

heading(
  'A PI loop and a network, both built with gcc -O2: million ticks a second (exported C, plain C with libm, ratio)',
);
for (const sizes of [
  [2, 20, 8],
  [2, 7, 1],
  [2, 19, 19, 1],
]) {
  const net = madeUpNetwork(sizes);
  const [source] = exportScenario(loopWith(net), { out: join(scratch, 'loop.c') }).files;
  const [ours, theirs] = [runC(readFileSync(source, 'utf8') + MAIN), runC(loopInC(net, RUNS, TICKS))];
  assertClose('plain C', ours.total, theirs.total, 1e-10);
  compare(sizes.join('-'), ours.rate / 1e6, theirs.rate / 1e6);
}
