import { utimesSync } from 'node:fs';
import { count, lastValueFrom, type Observable, range } from 'rxjs';
import { fromObservable, linearize, loadScenario, observe, type RunOptions, run, scenario, simulate } from 'tickwire';
import { linspace, optimize, type SweepOptions, sweep } from 'tickwire/batch';
import { integrator } from 'tickwire/blocks';
import { exportScenario } from 'tickwire/export';
import { create2, listPorts, replay, rig } from 'tickwire/hw';
import {
  budget,
  loadMap,
  loadNetwork,
  logData,
  paperRows,
  reconstructRover,
  saveNetwork,
  searchShapes,
  train,
  trainPredictor,
} from 'tickwire/models';
import { draw, reportBudget, reportOptimization, reportRun, reportSweep } from 'tickwire/view';
import { hasRedis, localQueue } from './local-queue.ts';
import { caseTable, driveLog, hall, inScratch, onLog, onMap, recording, rooms, wideNetwork } from './wide-inputs.ts';

/** The same work as a command's arguments, and as a library call, where there is each. */
export interface Ways {
  command?: (string | number)[];
  call?(): unknown;
}

export interface Job {
  name: string;
  /** The small size, and what it counts. */
  size: [number, string];
  /** Whether each try starts with no native library in the cache. */
  isFirstBuild?: boolean;
  prepare(size: number): Promise<Ways>;
}

const [SEARCH, CONTROL] = ['scenarios/create2-search.ts', 'scenarios/speed-control.ts'];
const [out, report] = [inScratch('out.csv'), inScratch('report.html')];
const flagsOf = (options: object): string[] => Object.entries(options).map(([name, value]) => `--${name}=${value}`);
const drained = (stream: Observable<unknown>): Promise<number> => lastValueFrom(stream.pipe(count()));

async function running(file: string, options: RunOptions): Promise<Ways> {
  const subject = await loadScenario(file);
  return { command: ['run', file, ...flagsOf(options)], call: () => run(subject, options) };
}

/** Loading is part of the call, since that is when the scenario reads its files. */
const reading = async (file: string): Promise<Ways> => ({
  command: ['run', file, '--ticks=100'],
  call: async () => run(await loadScenario(file), { ticks: 100 }),
});

async function sweeping(file: string, flags: string[], options: SweepOptions): Promise<Ways> {
  const subject = await loadScenario(file);
  return {
    command: ['sweep', file, ...flags, '--out', out, '--overwrite'],
    call: () => sweep(subject, { ...options, out, overwrite: true }),
  };
}

async function tuning(budget: { evaluations: number; population?: number; report?: string }): Promise<Ways> {
  const [subject, options] = [await loadScenario(CONTROL), { ...budget, seeds: 2 }];
  const aims = ['--minimize=energy', '--minimize=error', '--over=kp=1:40', '--over=ki=0:90'];
  const over = { kp: { from: 1, to: 40 }, ki: { from: 0, to: 90 } };
  const runner = (budget.report ? reportOptimization : optimize) as typeof optimize;
  return {
    command: ['optimize', CONTROL, ...aims, ...flagsOf(options)],
    call: () => runner(subject, { ...options, minimize: ['energy', 'error'], over }),
  };
}

async function exporting(blocks: number, format: string): Promise<Ways> {
  const [file, options] = [rooms(blocks / 10), { name: 'rooms', out: inScratch(`rooms.${format}`) }];
  const subject = await loadScenario(file);
  return { command: ['export', file, ...flagsOf(options)], call: () => exportScenario(subject, options) };
}

const DRIVE_COLUMNS = { inputs: ['left', 'right'], outputs: ['current'] };

const job = (name: string, size: Job['size'], prepare: Job['prepare']): Job => ({ name, size, prepare });

export const JOBS: Job[] = [
  job('`run`, 5 signals', [2e6, 'ticks'], (ticks) => running(rooms(5), { ticks })),
  job('`run`, 10,000 ticks', [100, 'signals'], (signals) => running(rooms(signals), { ticks: 10_000 })),
  {
    ...job('`run`, first native build', [200, 'blocks'], (n) =>
      running(rooms(n / 10), { ticks: 9, backend: 'native' }),
    ),
    isFirstBuild: true,
  },
  job('`run --out`, 5 signals', [5e4, 'ticks'], (ticks) => running(rooms(5), { ticks, out })),
  job('`run --out`, 5,000 ticks', [50, 'signals'], (signals) => running(rooms(signals), { ticks: 5000, out })),
  job('`run --report`', [3e5, 'ticks'], async (ticks) => {
    const subject = await loadScenario(rooms(8));
    return {
      command: ['run', rooms(8), ...flagsOf({ ticks, report })],
      call: () => reportRun(subject, { ticks, report }),
    };
  }),
  job('`run --replay`', [5000, 'ticks'], async (ticks) => {
    const [subject, file] = [await loadScenario(SEARCH), await recording(ticks)];
    return { command: ['run', SEARCH, '--replay', file], call: () => replay(subject, file) };
  }),
  job('`rig --emulate`, in real time', [10, 'ticks'], async (ticks) => {
    const subject = await loadScenario(SEARCH);
    return {
      command: ['rig', SEARCH, '--emulate', ...flagsOf({ ticks, out })],
      call: () => rig(subject, { emulate: true, devices: [{ device: create2() }], ticks, out }),
    };
  }),
  job('`rig()`, recorded, in virtual time', [3000, 'ticks'], async (ticks) => ({ call: () => recording(ticks) })),
  job('`run` on a log', [3e4, 'rows'], async (rows) => {
    const [file, log] = [onLog(rows), driveLog(rows)];
    const subject = await loadScenario(file);
    // A log that is unchanged would not be read again.
    const touch = (): void => utimesSync(log, new Date(), new Date());
    return { command: ['run', file], call: () => Promise.resolve(touch()).then(() => run(subject)) };
  }),
  job('`run` on a ROS map', [4e5, 'pixels'], (pixels) => reading(onMap(pixels))),
  job('`run()` again and again', [30, 'calls'], async (calls) => {
    const subject = await loadScenario(CONTROL);
    return {
      async call() {
        for (let seed = 0; seed < calls; seed++) await run(subject, { seed, set: { kp: 5 + seed / calls } });
      },
    };
  }),
  job('`simulate()`, 12 signals', [2e5, 'frames'], async (ticks) => {
    const subject = await loadScenario(rooms(12));
    return { call: () => drained(simulate(subject, { ticks })) };
  }),
  job('`simulate()`, 5,000 frames', [50, 'signals'], async (signals) => {
    const subject = await loadScenario(rooms(signals));
    return { call: () => drained(simulate(subject, { ticks: 5000 })) };
  }),
  job('`observe()`, 1 of 12 signals', [2e5, 'values'], async (ticks) => {
    const subject = await loadScenario(rooms(12));
    return { call: () => drained(observe(subject, 'room7', { ticks })) };
  }),
  job('`fromObservable()`', [1e5, 'values'], async (values) => {
    const diagram = () => ({ total: fromObservable(range(values), { take: 'each' }).pipe(integrator()) });
    return { call: () => drained(simulate(scenario({ diagram }))) };
  }),
  job('`sweep --out`, 40 ticks a run', [3e4, 'runs'], (runs) =>
    sweeping(CONTROL, ['--ticks=40', `--vary=kp=1:20:${runs}`], { ticks: 40, vary: { kp: linspace(1, 20, runs) } }),
  ),
  job('`sweep --out`, uneven runs', [200, 'runs'], (seeds) => sweeping(SEARCH, [`--seeds=${seeds}`], { seeds })),
  ...(hasRedis
    ? [
        job('`sweep --queue`, one `worker`', [3e4, 'runs'], async (seeds) => {
          const options = { ticks: 40, seeds, queue: await localQueue() };
          return sweeping(CONTROL, flagsOf(options), options);
        }),
      ]
    : []),
  job('`sweep --cases`', [1e4, 'rows'], (rows) => {
    const options = { ticks: 40, cases: caseTable(rows) };
    return sweeping(CONTROL, flagsOf(options), options);
  }),
  job('`sweep --out`, 2,000 runs', [20, 'signals'], (signals) =>
    sweeping(rooms(signals), ['--ticks=100', '--vary=target=15:25:2000'], {
      ticks: 100,
      vary: { target: linspace(15, 25, 2000) },
    }),
  ),
  job('`sweep` over an option', [8, 'diagrams'], (diagrams) => {
    const tick = linspace(0.01, 0.02, diagrams);
    return sweeping(CONTROL, [`--vary=tick=${tick}`, '--seeds=20'], { seeds: 20, vary: { tick } });
  }),
  job('`sweep --report`', [1e4, 'runs'], async (seeds) => {
    const subject = await loadScenario(CONTROL);
    return {
      command: ['sweep', CONTROL, ...flagsOf({ seeds, report })],
      call: () => reportSweep(subject, { seeds, report }),
    };
  }),
  job('`optimize`, two aims', [2000, 'candidates'], (evaluations) => tuning({ evaluations })),
  job('`optimize`, 10 generations', [200, 'in each'], (population) =>
    tuning({ population, evaluations: 10 * population }),
  ),
  job('`optimize --report`', [2000, 'candidates'], (evaluations) => tuning({ evaluations, report })),
  job('`train`, 40 epochs', [3000, 'rows'], async (rows) => {
    const log = driveLog(rows);
    return {
      command: ['train', log, ...flagsOf({ ...DRIVE_COLUMNS, epochs: 40 })],
      call: () => train(logData(log, DRIVE_COLUMNS), { epochs: 40 }),
    };
  }),
  job('`train --search`, 6 shapes', [500, 'rows'], async (rows) => {
    const [log, options] = [driveLog(rows), { shapes: 6, epochs: 40 }];
    return {
      command: ['train', log, '--search', ...flagsOf({ ...DRIVE_COLUMNS, ...options })],
      call: () => searchShapes(logData(log, DRIVE_COLUMNS), options),
    };
  }),
  job('`predictor`, grids of 3 to 5', [1, 'shapes'], async (shapes) => {
    const sizes = [3, 4, 5];
    return {
      command: ['predictor', ...flagsOf({ sizes, shapes, out: inScratch('predictor.json') })],
      call: async () => trainPredictor(await paperRows({ sizes }), { shapes }),
    };
  }),
  ...['json', 'onnx'].map((ending) =>
    job(`\`saveNetwork()\` and \`loadNetwork()\`, \`.${ending}\``, [2e4, 'weights'], async (weights) => {
      const [network, file] = [wideNetwork(weights), inScratch(`wide.${ending}`)];
      return { call: () => Promise.resolve(saveNetwork(file, network)).then(() => loadNetwork(file)) };
    }),
  ),
  job('`linearize()`', [30, 'states'], async (states) => {
    const subject = await loadScenario(rooms(states));
    return { call: () => linearize(subject, { inputs: ['target'] }) };
  }),
  job('`budget`, one target', [250, 'cells'], async (cells) => {
    const [map, far] = [hall(cells), Math.round(Math.sqrt(cells)) - 1];
    return {
      command: ['budget', '--map', map, `--target=${far},${far}`],
      call: () => budget({ map: loadMap(map, { target: [far, far] }) }),
    };
  }),
  job('`budget --report`, any target', [40, 'cells'], async (cells) => {
    const map = hall(cells);
    return {
      command: ['budget', ...flagsOf({ map, report })],
      call: () => reportBudget({ map: loadMap(map), report }),
    };
  }),
  job('`budget --runs`', [1000, 'searches'], async (runs) => {
    const map = hall(36);
    return {
      command: ['budget', ...flagsOf({ map, runs }), '--target=5,5'],
      call: () => budget({ map: loadMap(map, { target: [5, 5] }), runs }),
    };
  }),
  job('`draw`', [30, 'blocks'], async (blocks) => {
    const [file, options] = [rooms(blocks / 10), { out: inScratch('drawing.svg') }];
    const subject = await loadScenario(file);
    return { command: ['draw', file, ...flagsOf(options)], call: () => draw(subject, options) };
  }),
  job('`export` to C', [500, 'blocks'], (blocks) => exporting(blocks, 'c')),
  job('`export` to an FMU', [200, 'blocks'], (blocks) => exporting(blocks, 'fmu')),
];

let drafts = 0;
/** Jobs that have no size. Each is asked for anew on each try. */
export const FIXED_JOBS: Record<string, () => Ways> = {
  '`--help`': () => ({ command: ['--help'] }),
  '`init`': () => ({ command: ['init', inScratch(`draft-${drafts++}.ts`)] }),
  '`ports`': () => ({ command: ['ports'], call: listPorts }),
  '`reconstruct`': () => ({
    command: ['reconstruct', '--out', inScratch('rover')],
    call: () => reconstructRover(inScratch('rover')),
  }),
};
