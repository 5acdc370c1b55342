import type { Command } from 'commander';
import { parseLevels } from '../../batch/design.ts';
import type { Statistics, SweepSummary } from '../../batch/summary.ts';
import { sweep } from '../../batch/sweep.ts';
import { loadScenario } from '../../engine/index.ts';
import { assignments, example, numberArgument, type RunFlags, runOptions, withRunOptions } from '../options.ts';
import { count, EXIT, print, readableTime, shortNumber, table } from '../output.ts';
import { withProgress } from '../progress.ts';

interface SweepFlags extends RunFlags {
  vary?: Record<string, string>;
  seeds?: number;
  workers?: number;
}

const HEADINGS: Record<keyof Statistics, string> = {
  mean: 'mean',
  std: 'std',
  min: 'min',
  p5: '5%',
  median: 'median',
  p95: '95%',
  p99: '99%',
  max: 'max',
};

function describe(
  { runs, failed, ticks, stopped, signals, units, firstFault }: SweepSummary,
  seconds: number,
): string[] {
  const reasons = Object.entries(stopped).map(([reason, times]) => [
    reason,
    count(times),
    `${((100 * times) / runs).toFixed(1)}%`,
  ]);
  const rows = Object.entries(signals).map(([name, statistics]) => [
    Object.hasOwn(units, name) ? `${name} (${units[name]})` : name,
    ...Object.keys(HEADINGS).map((key) => shortNumber(statistics[key as keyof Statistics])),
  ]);
  const heading =
    failed > 0 ? `Final values of the ${count(runs - failed, 'run')} that did not fail:` : 'Final values:';
  return [
    `${count(runs, 'run')}, ${count(failed)} failed. ${count(ticks, 'tick')} in ${readableTime(seconds)}.`,
    '',
    ...table(reasons, true),
    ...(rows.length > 0 ? ['', heading, ...table([['', ...Object.values(HEADINGS)], ...rows], true)] : []),
    ...(firstFault
      ? ['', `The first fault, in run ${firstFault.run} (seed ${firstFault.seed}):`, firstFault.message]
      : []),
  ];
}

export function define(command: Command): void {
  withRunOptions(command)
    .description('run a scenario over many values and seeds')
    .option('--vary <name=values>', 'from:to:count, or a list such as carpet,hard-floor; repeatable', assignments)
    .option('--seeds <n>', 'seeds for each point, counting up from --seed (default: 1)', numberArgument)
    .option('--workers <n>', 'threads to use (default: one a core)', numberArgument)
    .option('--out <file.csv>', 'write one row a run')
    .addHelpText('after', example('tickwire sweep search.ts --vary speed=0.1:0.2:64 --seeds 1000 --out speeds.csv'))
    .action(async (file: string, flags: SweepFlags) => {
      const { set, seeds, workers } = flags;
      const vary = Object.fromEntries(
        Object.entries(flags.vary ?? {}).map(([name, text]) => [name, parseLevels(name, text)]),
      );
      const scenario = await loadScenario(file);
      const start = performance.now();
      const summary = await withProgress('run', (onProgress) =>
        sweep(scenario, { ...runOptions(flags), set, vary, seeds, workers, onProgress }),
      );
      print(flags.json, summary, () => describe(summary, (performance.now() - start) / 1000));
      if (summary.failed === summary.runs) process.exitCode = EXIT.failed;
    });
}
