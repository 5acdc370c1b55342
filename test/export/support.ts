import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, Simulation, scenario, sensor } from 'tickwire';
import { constant, gain, mux, sum } from 'tickwire/blocks';
import { exportScenario } from 'tickwire/export';
import { folderWith } from '../support.ts';

export const STRICT = ['-std=c99', '-pedantic', '-Wall', '-Wextra', '-Werror'];

/** A row for each tick of the engine: the status, then the logged numbers. `before` may set inputs and parameters. */
export function engineRows(diagram, ticks, { feed = [], seed = 0, before = (_simulation, _tick) => {} } = {}) {
  const simulation = new Simulation(compile(diagram, { feed }), { seed, backend: 'js' });
  const rows = [];
  while (rows.length < ticks && simulation.status === 0) {
    before(simulation, rows.length);
    simulation.advance();
    rows.push([simulation.status, ...simulation.row]);
  }
  return rows;
}

/** Exports a scenario as `plant.c` beside this `main.c`, builds the two, and returns the program's path. */
export function builtWith(diagram, main, { compiler = 'cc', flags = STRICT, ...options } = {}) {
  const folder = folderWith();
  exportScenario(diagram, { ...options, out: join(folder, 'plant.c') });
  writeFileSync(join(folder, 'main.c'), `#include "plant.h"\n${main}\n`);
  execFileSync(compiler, [...flags, 'plant.c', 'main.c', '-o', 'plant', '-lm'], { cwd: folder, stdio: 'pipe' });
  return join(folder, 'plant');
}

/** Bytes as rows, each of which starts with a count of the numbers in it. */
export function rowsIn(bytes, Numbers) {
  const numbers = [...new Numbers(new Uint8Array(bytes).buffer)];
  const rows = [];
  for (let at = 0; at < numbers.length; at += numbers[at] + 1) rows.push(numbers.slice(at + 1, at + 1 + numbers[at]));
  return rows;
}

/** The same rows as `engineRows`, from exported C, with the actuators last. `before` is C that sees `model` and `tick`. */
export function exportedRows(diagram, ticks, { before = '', ...options } = {}) {
  const main = `#include <stdio.h>
static plant_model model;
int main(void) {
  double head[2] = {1 + sizeof model.outputs / sizeof(double), 0};
  plant_init(&model);
  for (long tick = 0; tick < ${ticks} && head[1] == PLANT_RUNNING; tick++) {
    ${before}
    head[1] = plant_step(&model);
    fwrite(head, sizeof head, 1, stdout);
    fwrite(&model.outputs, sizeof model.outputs, 1, stdout);
  }
  return 0;
}`;
  return rowsIn(execFileSync(builtWith(diagram, main, options), { maxBuffer: 2 ** 30 }), Float64Array);
}

/** Names that would be code, or markup, if they were not kept as text. */
export const AWKWARD_NAMES = [
  ...[
    'double',
    'class',
    'linux',
    'NAN',
    'M_PI',
    'a b',
    'a-b',
    'a_b',
    '2nd',
    '__x',
    'Ω',
    '温度',
    'tempé',
    'time',
    'seed',
  ],
  ...['*/ #error no /*', 'x??/', 'two\nlines', 'end\\', '<a href="x">&', '%s%n', '\u202eback', 'nul\0', 'plant_step'],
];

/** Each awkward name as a parameter, a sensor, an output and a unit. Output i is 3i. */
export const awkward = () =>
  scenario({
    params: Object.fromEntries(AWKWARD_NAMES.map((name, index) => [name, index])),
    diagram: ({ params }) => ({
      ...Object.fromEntries(
        AWKWARD_NAMES.map((name, index) => [
          name,
          sum(sensor(name, constant(index, { unit: name })).pipe(gain(2)), params[name]),
        ]),
      ),
      pair: mux(constant(1, { unit: '<&">' }), constant(2, { unit: 'mAh' })),
    }),
  });
