import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { refuseUnwritable, writeWhole } from '../../engine/files.ts';
import { count } from '../../engine/format.ts';
import { InputError } from '../../engine/index.ts';
import { csvHeader } from '../../engine/run/csv.ts';
import { type PredictorSearch, paperRows, type SearchMethod, saveNetwork, trainPredictor } from '../../models/index.ts';
import { example, numberArgument } from '../options.ts';
import { print, table } from '../output.ts';
import { withProgress } from '../progress.ts';

interface PredictorFlags {
  policy?: string;
  sizes?: number[];
  data?: string;
  out?: string;
  method?: SearchMethod;
  shapes?: number;
  seed?: number;
  workers?: number;
  json?: boolean;
}

function describe({ method, trials, hidden, rae, r, rounded }: PredictorSearch): string[] {
  const rows = trials.map((trial) => [
    String(trial.hidden),
    trial.rae.toFixed(3),
    trial.r.toFixed(6),
    trial.bestRae.toFixed(3),
  ]);
  return [
    `Shapes in the order that ${method} search tried them, each briefly trained and scored on smoothSteps:`,
    ...table([['hidden', 'RAE %', 'R', 'best RAE %'], ...rows], true),
    `Fully trained, ${hidden} reaches RAE ${rae.toFixed(3)}% and R ${r.toFixed(6)} on steps, under 10-fold validation.`,
    `Rounded to steps that can end on the target, it reaches RAE ${rounded.rae.toFixed(3)}% and R ${rounded.r.toFixed(6)}.`,
  ];
}

export function define(command: Command): void {
  command
    .description("build the exploration paper's data set, and search for a network that predicts its steps")
    .option('--policy <name>', 'random-walk (default) or no-step-back')
    .option('--sizes <list>', 'grid sizes (default: 3,4,5,6,7,8)', (text) => text.split(',').map(numberArgument))
    .option('--data <file.csv>', 'write the data set')
    .option('--out <net.json>', 'search for a network, and write it')
    .addOption(new Option('--method <name>', 'how to search (default: tabu)').choices(['tabu', 'hill-climbing']))
    .option('--shapes <n>', 'the most shapes to try', numberArgument)
    .option('--seed <n>', 'the seed for the first shape, the folds and the weights (default: 0)', numberArgument)
    .option('--workers <n>', 'threads to use (default: one a core)', numberArgument)
    .option('--json', 'print one JSON object')
    .addHelpText('after', example('tickwire predictor --policy no-step-back --data rows.csv --out predictor.json'))
    .action(async ({ policy, sizes, data, out, json, ...options }: PredictorFlags) => {
      if (!data && !out)
        throw new InputError('Say what to make: the data set with --data, a network with --out, or both.');
      for (const path of [data, out]) if (path) refuseUnwritable(path);
      const rows = await withProgress('', (onProgress) => paperRows({ policy, sizes, onProgress }));
      if (data)
        writeWhole(data, `${csvHeader(Object.keys(rows[0]))}${rows.map((row) => `${Object.values(row)}\n`).join('')}`);
      const built = `Labelled ${count(rows.length, 'row')}.`;
      if (!out) return print(json, { rows: rows.length }, () => [built]);
      const search = await withProgress('shape', (onProgress) => trainPredictor(rows, { ...options, onProgress }));
      saveNetwork(resolve(out), search.network);
      const { method, hidden, r, rae, rounded, trials } = search;
      print(json, { rows: rows.length, method, hidden, r, rae, rounded, trials }, () => [built, ...describe(search)]);
    });
}
