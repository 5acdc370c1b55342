import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { LogOptions } from '../../blocks/index.ts';
import { InputError } from '../../engine/errors.ts';
import { refuseUnwritable } from '../../engine/files.ts';
import { count, shortNumber } from '../../engine/format.ts';
import {
  logData,
  type Search,
  type SearchMethod,
  type SearchOptions,
  saveNetwork,
  searchShapes,
  type Training,
  train,
} from '../../models/index.ts';
import { commaList, example, numberArgument } from '../options.ts';
import { print, table } from '../output.ts';
import { withProgress } from '../progress.ts';
import { type ViewFlags, withPage, withReport } from '../viewing.ts';

interface TrainFlags extends LogOptions, SearchOptions, ViewFlags {
  inputs: string[];
  outputs: string[];
  hidden?: number[];
  search?: SearchMethod | true;
  out?: string;
  json?: boolean;
}

const percent = (value: number): string => `${value.toPrecision(3)}%`;
const BAR_WIDTH = 30;

/** Error against neurons, as in the paper's Fig. 30. */
function describeTrials({ trials, hidden }: Search): string[] {
  const worst = Math.max(...trials.map(({ rae }) => rae));
  const bySize = [...trials].sort((a, b) => a.weights - b.weights);
  const [heading, ...lines] = table(
    [
      ['neurons', 'weights', 'R', 'RAE'],
      ...bySize.map((trial) => [String(trial.hidden), count(trial.weights), trial.r.toFixed(5), percent(trial.rae)]),
    ],
    true,
  );
  const bars = bySize.map(
    (trial) =>
      '█'.repeat(Math.ceil((BAR_WIDTH * trial.rae) / worst)) +
      (String(trial.hidden) === String(hidden) ? ' ← chosen' : ''),
  );
  return [
    `${count(trials.length, 'shape')}, each trained briefly:`,
    heading,
    ...lines.map((line, index) => `${line}  ${bars[index]}`),
    '',
  ];
}

function describe(result: Training | Search, out?: string): string[] {
  const { network, hidden, rows, epochs, weights, effectiveWeights, holdOut, heldOut } = result;
  const shape = [network.inputs.length, ...hidden, network.outputs.length].join('-');
  const scores = heldOut.outputs.map(({ name, unit = '', r, rae, rmse }) => [
    name,
    r.toFixed(5),
    percent(rae),
    `${shortNumber(rmse)} ${unit}`.trim(),
  ]);
  const domain = network.inputs.map(({ name, unit = '', min = 0, max = 0, band }) => [
    name,
    `${shortNumber(min)} to ${shortNumber(max)} ${unit}`,
    band ? 'and in step with the inputs above' : '',
  ]);
  return [
    ...('trials' in result ? describeTrials(result) : []),
    `Trained a ${shape} network on ${count(rows, 'row')} in ${count(epochs, 'epoch')}. The data determine ${Math.round(effectiveWeights)} of its ${count(weights, 'weight')}.`,
    '',
    `On ${count(heldOut.rows.length, 'held-out row')} (by ${holdOut}):`,
    ...table([['', 'R', 'RAE', 'RMSE'], ...scores], true),
    '',
    'Domain:',
    ...table(domain),
    '',
    out ? `Wrote ${out}.` : 'Nothing was saved: give --out NET.json to keep the network.',
  ];
}

/** The result less its long columns. */
function summary(result: Training | Search): object {
  const { hidden, r, rae, rmse, rows, epochs, weights, effectiveWeights, holdOut, heldOut, warnings } = result;
  const outputs = Object.fromEntries(
    heldOut.outputs.map(({ name, targets, predictions, ...scores }) => [name, scores]),
  );
  const trials = 'trials' in result ? result.trials : undefined;
  return {
    hidden,
    r,
    rae,
    rmse,
    outputs,
    rows,
    holdOut,
    heldOutRows: heldOut.rows.length,
    epochs,
    weights,
    effectiveWeights,
    warnings,
    trials,
  };
}

export function define(command: Command): void {
  withReport(command, 'the fit, the regression and the error against size')
    .description('train a network on measured logs')
    .argument('<logs...>', 'CSV or other delimited text, one run a file')
    .requiredOption('--inputs <a,b>', 'columns, or inputs derived from them: rate(a), abs(a)', commaList)
    .requiredOption('--outputs <c,d>', 'the columns to predict', commaList)
    .option('--hidden <8,8>', 'the neurons in each hidden layer (default: 10)', (text) =>
      commaList(text).map(numberArgument),
    )
    .addOption(
      new Option('--search [method]', 'find the shape: tabu (the default), hill-climbing or one-layer').conflicts(
        'hidden',
      ),
    )
    .option('--out <net.json>', 'save the network')
    .option('--seed <n>', 'the seed for the first weights (default: 0)', numberArgument)
    .option('--hold-out <what>', 'files, stretches, or rows for a table that is no time series')
    .option('--regularization <kind>', 'bayesian or none (default: bayesian)')
    .option('--activation <name>', 'logsig or tansig (default: logsig)')
    .option('--epochs <n>', 'the most steps in a fit (default: 500)', numberArgument)
    .option('--margin <share>', "widen each input's range by this share at both ends (default: 0.05)", numberArgument)
    .option('--shapes <n>', 'the most shapes that a search tries (default: 24)', numberArgument)
    .option('--folds <n>', 'the folds that a search validates on (default: 5)', numberArgument)
    .option('--workers <n>', 'threads for a search (default: one a core)', numberArgument)
    .option('--backend <name>', 'auto, js or native (default: auto)')
    .option('--columns <a,b>', 'name the columns of a log without a header', commaList)
    .option('--decimal <mark>', 'the decimal mark, where a log leaves it in doubt')
    .option('--time <column>', 'the time column, which rate() needs')
    .option('--time-unit <unit>', 'its unit, such as ms, where the header gives none')
    .option('--period <time>', "the time between rows, such as '5 ms', without a time column")
    .option('--json', 'print one JSON object')
    .addHelpText(
      'after',
      example(
        'tickwire train carpet.csv --inputs speed --outputs current --hidden 8 --out carpet.json',
        "tickwire train runs/*.csv --inputs 'left,right,rate(left),rate(right)' --outputs current --search --out net.json",
      ),
    )
    .action(async (logs: string[], flags: TrainFlags) => {
      const { inputs, outputs, columns, decimal, time, timeUnit, period, search, out, json, report, ...options } =
        flags;
      const forSearch = ['shapes', 'folds', 'workers'].find((name) => name in options);
      if (forSearch && !search) throw new InputError(`--${forSearch} is only for --search.`);
      if (out !== undefined) refuseUnwritable(out);
      const data = logData(logs, { inputs, outputs, columns, decimal, time, timeUnit, period });
      const fit = async (): Promise<Training | Search> => {
        const result = await withProgress<Training | Search>('step', (onProgress) =>
          search
            ? searchShapes(data, { ...options, method: search === true ? undefined : search, onProgress })
            : train(data, { ...options, onProgress }),
        );
        if (out !== undefined) saveNetwork(resolve(out), result.network);
        return result;
      };
      const result = await (report === undefined ? fit() : withPage((view) => view.reportTraining(fit, { report })));
      for (const warning of result.warnings) console.error(`Warning: ${warning}`);
      print(json, summary(result), () => describe(result, out));
    });
}
