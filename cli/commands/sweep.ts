import type { Command } from 'commander';
import type { Group, GroupValue } from '../../batch/groups.ts';
import type { Statistics, SweepSummary } from '../../batch/summary.ts';
import { sweep } from '../../batch/sweep.ts';
import { count, evenlyPicked, headed, readableTime, shortNumber, shortValue, unitOf } from '../../engine/format.ts';
import { loadScenario } from '../../engine/index.ts';
import { type BatchFlags, batchOptions, interruptibly, withBatchOptions } from '../batch-options.ts';
import { parseChoices } from '../choices.ts';
import { assignments, example, numberArgument } from '../options.ts';
import { EXIT, print, table } from '../output.ts';
import { reported, type ViewFlags, withReport } from '../viewing.ts';

interface SweepFlags extends BatchFlags, ViewFlags {
  vary?: Record<string, string>;
  samples?: number;
  design?: 'sobol' | 'lhs';
  cases?: string;
  decimal?: '.' | ',';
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

const [GROUP_ROWS, GROUP_SIGNALS] = [24, 8];

const shown = (value: GroupValue): string =>
  typeof value === 'object' ? `${shortNumber(value.from)} to ${shortNumber(value.to)}` : shortValue(value);

function describeGroups(groups: readonly Group[], signals: readonly string[]): string[] {
  if (groups.length < 2) return [];
  const some = evenlyPicked(groups, GROUP_ROWS);
  const names = Object.keys(groups[0].varied);
  const cells = some.map((group) => [
    ...Object.values(group.varied).map(shown),
    count(group.runs),
    count(group.failed),
    ...signals.map((name) => (group.failed < group.runs ? shortNumber(group.signals[name].mean) : '')),
  ]);
  const part = some.length < groups.length ? ` (${some.length} of ${groups.length}; --json gives all)` : '';
  return [
    '',
    `Means by ${names.join(' and ')}${part}:`,
    ...table([[...names, 'runs', 'failed', ...signals], ...cells], true),
  ];
}

function describe(summary: SweepSummary, seconds: number): string[] {
  const { runs, failed, ticks, stopped, signals, units, groups, combinations, quantileSample, firstFault } = summary;
  const reasons = Object.entries(stopped).map(([reason, times]) => [
    reason,
    count(times),
    `${((100 * times) / runs).toFixed(1)}%`,
  ]);
  const rows = Object.entries(signals).map(([name, statistics]) => [
    headed(name, unitOf(units, name)),
    ...Object.keys(HEADINGS).map((key) => shortNumber(statistics[key as keyof Statistics])),
  ]);
  const heading =
    failed > 0 ? `Final values of the ${count(runs - failed, 'run')} that did not fail:` : 'Final values:';
  return [
    `${summary.interrupted ? 'Interrupted after ' : ''}${count(runs, 'run')}, ${count(failed)} failed. ${count(ticks, 'tick')} in ${readableTime(seconds)}.`,
    '',
    ...table(reasons, true),
    ...(rows.length > 0 ? ['', heading, ...table([['', ...Object.values(HEADINGS)], ...rows], true)] : []),
    ...(quantileSample ? [`The quantiles are those of ${count(quantileSample, 'run')} drawn at random.`] : []),
    ...(combinations && combinations.length <= GROUP_ROWS ? [combinations] : Object.values(groups)).flatMap((each) =>
      describeGroups(each, Object.keys(signals).slice(0, GROUP_SIGNALS)),
    ),
    ...(firstFault
      ? ['', `The first fault, in run ${firstFault.run} (seed ${firstFault.seed}):`, firstFault.message]
      : []),
  ];
}

export function define(command: Command): void {
  withReport(withBatchOptions(command, 'run'), 'histograms, and results against each varied name')
    .description('run a scenario over many values and seeds')
    .option(
      '--vary <name=values>',
      'from:to:count, from:to to sample, either with :log, or a list such as carpet,hard-floor; repeatable',
      assignments,
    )
    .option('--samples <n>', 'points to draw from the ranges that have no count', numberArgument)
    .option('--design <name>', 'how to draw them: sobol or lhs, a Latin hypercube (default: sobol)')
    .option('--cases <file.csv>', 'run the cases of a table, which has a column for each name')
    .option('--decimal <mark>', 'the decimal mark of that table, if its numbers all look like 1,234')
    .option('--seeds <n>', 'seeds for each point, counting up from --seed (default: 1)', numberArgument)
    .addHelpText(
      'after',
      example(
        'tickwire sweep search.ts --vary speed=0.1:0.2:64 --seeds 1000 --out speeds.csv',
        'tickwire sweep cruise.ts --vary kp=0.1:20:log --vary ki=0:10 --samples 4096',
      ),
    )
    .action(async (file: string, flags: SweepFlags) => {
      const { samples, design, cases, decimal } = flags;
      const options = { ...batchOptions(flags), samples, design, cases, decimal, vary: parseChoices(flags.vary) };
      const scenario = await loadScenario(file);
      const runner = reported(flags, sweep, (view) => view.reportSweep);
      const start = performance.now();
      const summary = await interruptibly('run', flags, (steering) => runner(scenario, { ...options, ...steering }));
      print(flags.json, summary, () => describe(summary, (performance.now() - start) / 1000));
      if (summary.failed === summary.runs) process.exitCode = EXIT.failed;
    });
}
