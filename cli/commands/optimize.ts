import type { Command } from 'commander';
import { ENDINGS, type Method, type OptimizeResult, optimize } from '../../batch/optimize.ts';
import { count, evenlyPicked, headed, readableTime, shortValue, unitOf } from '../../engine/format.ts';
import { loadScenario } from '../../engine/index.ts';
import { type BatchFlags, batchOptions, interruptibly, withBatchOptions } from '../batch-options.ts';
import { parseChoices } from '../choices.ts';
import { assignments, example, names, numberArgument } from '../options.ts';
import { EXIT, print, table } from '../output.ts';
import { reported, type ViewFlags, withReport } from '../viewing.ts';

interface OptimizeFlags extends BatchFlags, ViewFlags {
  minimize?: string[];
  maximize?: string[];
  over?: Record<string, string>;
  require?: string[];
  method?: Method;
  evaluations?: number;
  population?: number;
  target?: string;
}

const FRONT_ROWS = 12;

const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

const shown = (value: number | string, unit?: string): string => `${shortValue(value)}${unit ? ` ${unit}` : ''}`;

function describeFront({ front, aims }: OptimizeResult): string[] {
  if (front.length === 0) return [];
  const some = evenlyPicked(front, FRONT_ROWS);
  return [
    '',
    `The front has ${count(front.length, 'point')}${some.length < front.length ? `. Here are ${some.length}, and --json gives all` : ''}:`,
    ...table(
      [
        [...aims.map(({ name, unit }) => headed(name, unit)), ...Object.keys(front[0].varied)],
        ...some.map(({ varied, values }) => [...values, ...Object.values(varied)].map((value) => shown(value))),
      ],
      true,
    ),
  ];
}

function describe(result: OptimizeResult, seconds: number): string[] {
  const { best, values, aims, check, units, seeds } = result;
  const summary = `${result.method} ${ENDINGS[result.ended]} after ${count(result.evaluations, 'candidate')}: ${count(result.runs, 'run')} in ${readableTime(seconds)}.`;
  const failures = `${check.failed} of ${count(check.seeds, 'run')} failed (${Object.keys(check.stopped).join(', ')})`;
  if (!best) {
    const cause = check.failed > 0 ? `For the nearest, ${failures}.` : 'Each had a failed run or broke a requirement.';
    return [summary, `No candidate was feasible. ${cause}`];
  }
  const measured = aims.map(({ name, unit }, aim) => [
    name,
    shown(values[aim], unit),
    check.failed > 0 ? '' : shown(check.values[aim], unit),
  ]);
  return [
    summary,
    ...describeFront(result),
    '',
    aims.length > 1 ? 'The most even compromise:' : 'The best:',
    ...table(Object.entries(best).map(([name, value]) => [name, shown(value, unitOf(units, name))])),
    '',
    ...table([['', `on its ${count(seeds, 'seed')}`, `on ${check.seeds} fresh`], ...measured], true),
    ...(check.feasible
      ? []
      : [
          '',
          `On the fresh seeds ${check.failed > 0 ? failures : 'it broke a requirement'}. Search with more --seeds, or leave a margin.`,
        ]),
  ];
}

export function define(command: Command): void {
  withReport(withBatchOptions(command, 'candidate'), 'the convergence and the Pareto front')
    .description('search for the values that make a signal least or greatest')
    .option(
      '--minimize <signal>',
      "a signal, time or ticks: its mean over the seeds, or as in 'p95(used)'; repeatable",
      names,
    )
    .option('--maximize <signal>', 'the same, to be made greatest', names)
    .option('--over <name=values>', 'from:to, from:to:log, from:to:count or a list; repeatable', assignments)
    .option('--require <condition>', "such as 'time < 600'; repeatable", repeated)
    .option('--method <name>', 'cma-es, ga or nsga2 (default: the one that suits)')
    .option('--seeds <n>', 'seeds for each candidate (default: 32 if the diagram is random, else 1)', numberArgument)
    .option('--evaluations <n>', 'stop after about this many candidates', numberArgument)
    .option('--population <n>', 'candidates in a generation', numberArgument)
    .option('--target <value>', 'stop at a value this good')
    .addHelpText(
      'after',
      example(
        'tickwire optimize search.ts --minimize used --over speed=0.1:0.2 --over policy=random-walk,no-step-back',
        "tickwire optimize cruise.ts --minimize energy --minimize error --over kp=0.1:20:log --require 'peak < 0.22'",
      ),
    )
    .action(async (file: string, flags: OptimizeFlags) => {
      const { minimize, maximize, require, method, evaluations, population, target } = flags;
      const options = {
        ...batchOptions(flags),
        minimize,
        maximize,
        require,
        method,
        evaluations,
        population,
        target,
        over: parseChoices(flags.over),
      };
      const scenario = await loadScenario(file);
      const runner = reported(flags, optimize, (view) => view.reportOptimization);
      const start = performance.now();
      const result = await interruptibly('candidate', flags, (steering) =>
        runner(scenario, { ...options, ...steering }),
      );
      print(flags.json, result, () => describe(result, (performance.now() - start) / 1000));
      if (!result.best || result.check.failed > 0) process.exitCode = EXIT.failed;
    });
}
