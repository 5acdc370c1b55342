import { join } from 'node:path';
import { observe, run, scenario, sensor, simulate, start } from 'tickwire';
import { evaluator, optimize, serveQueue, sweep } from 'tickwire/batch';
import { create2, emulate, lines, mega, replay, rig } from 'tickwire/hw';
import * as models from 'tickwire/models';
import { draw, reportRig, reportRun, watchRig, watchRun } from 'tickwire/view';
import { test } from 'uvu';
import { assertRefused, folderWith } from './support.ts';

test('a misspelt option of a library call is refused, with the nearest name', async () => {
  const echo = scenario({ params: { x: 0 }, diagram: ({ params }) => ({ y: params.x }) });
  const over = { x: { from: 0, to: 1 } };
  const calls = {
    seed: () => start(echo, { sed: 1 }),
    duration: () => run(echo, { ticks: 1, duraton: '1 s' }),
    retune: () => simulate(echo, { retun: [] }),
    ticks: () => observe(echo, 'y', { tick: 1 }),
    seeds: () => sweep(echo, { ticks: 1, seedss: 10 }),
    count: () => sweep(echo, { ticks: 1, samples: 4, vary: { x: { ...over.x, cuont: 3 } } }),
    require: () => optimize(echo, { ticks: 1, minimize: 'y', over, requires: 'y > 0.5' }),
    outputs: () => evaluator(echo, { ticks: 1, output: ['y'] }),
    workers: () => serveQueue('', { worker: 1 }),
  };
  for (const [meant, call] of Object.entries(calls)) await assertRefused(call, new RegExp(`Did you mean "${meant}"`));
});

test('a misspelt option of a model, a map or a budget is refused too', async () => {
  const rows = Array.from({ length: 20 }, (_, x) => ({ x, y: x * x }));
  const names = { inputs: ['x'], outputs: ['y'] };
  const [data, map, net] = [models.dataSet(rows, names), models.grid({ size: 3 }), models.reconstructedNetworks.global];
  const file = join(folderWith(), 'net.json');
  models.saveNetwork(file, net);
  const { heatMap } = await models.budget({ map });
  const calls = {
    hidden: () => models.train(data, { hiden: [2] }),
    regularization: () => models.fitNetwork(data, { regularisation: 'none' }),
    folds: () => models.crossValidate(data, { fold: 2 }),
    shapes: () => models.searchShapes(data, { shape: 2 }),
    units: () => models.dataSet(rows, { ...names, unit: { y: 'A' } }),
    y: () => models.dataSet(rows, { ...names, units: { Y: 'mA' } }),
    inputs: () => models.logData('log.csv', { input: ['x'], outputs: ['y'] }),
    confidence: () => models.budget({ map, confidance: 0.999 }),
    charge: () => models.predictBudget({ size: 4, obstacles: 1, charg: '1 mAh' }),
    sizes: () => models.paperRows({ size: [3] }),
    colour: () => models.heatMapText(heatMap, { color: true }),
    obstacles: () => models.grid({ size: 3, obstacle: [[1, 1]] }),
    cellSize: () => models.asciiMap('S.T', { cellsize: 1 }),
    target: () => models.loadMap('map.txt', { taget: [1, 1] }),
    outputs: () => models.loadNetwork(file, { output: ['y'] }),
    unit: () => models.loadNetwork(file, { inputs: ['t', { name: 'v', unti: 'mm/s' }] }),
    precision: () => models.saveNetwork(file, net, { precison: 'float' }),
    unrounded: () => models.publishedNetwork('carpet-1', { unround: true }),
  };
  for (const [meant, call] of Object.entries(calls)) await assertRefused(call, new RegExp(`Did you mean "${meant}"`));
  await assertRefused(() => models.dataSet(rows, { inputs: 'x', outputs: ['y'] }), /List the columns/);
  await assertRefused(() => models.grid({ size: 3, obstacles: 2 }), /list of cells.*predictBudget/);
  await assertRefused(() => models.grid({ size: 3, obstacles: [1, 1] }), /list of cells/);
});

test('so is one of a rig, a device or a view', async () => {
  const bench = scenario({ diagram: () => ({ a: sensor('a', 0) }) });
  const rigged = { devices: [{ device: lines() }], emulate: true, ticks: 1 };
  const calls = {
    record: () => rig(bench, { ...rigged, recrod: 'a.rec' }),
    port: () => rig(bench, { ...rigged, devices: [{ device: lines(), prot: 'absent' }] }),
    compare: () => replay(bench, 'test/fixtures/recording-v1.rec', { compar: true }),
    seed: () => emulate(bench, [lines()], { sed: 1 }),
    listenOnly: () => lines({ listenonly: true }),
    countsPerMetre: () => mega({ acs712: 5, countsPerMeter: 2000 }),
    baud: () => create2({ bauds: 19_200 }),
    depth: () => draw(bench, { dept: 1 }),
    hold: () => reportRig(bench, { ...rigged, report: 'rig.html', hodl: '1 s' }),
    scopePort: () => watchRig(bench, { ...rigged, scopeport: 0 }),
    speed: () => watchRun(bench, { speeed: 2, signal: AbortSignal.abort() }),
  };
  for (const [meant, call] of Object.entries(calls)) await assertRefused(call, new RegExp(`Did you mean "${meant}"`));
  await assertRefused(() => rig(bench, { ...rigged, devices: [lines()] }), /as \{ device, port \}/);
  await assertRefused(() => reportRun(bench, { ticks: 1, reprot: 'run.html' }), /\{ report: /);
});

test.run();
