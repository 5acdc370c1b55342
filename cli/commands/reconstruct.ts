import type { Command } from 'commander';
import { reconstructRover } from '../../models/robots/index.ts';
import { example } from '../options.ts';
import { print, table } from '../output.ts';
import { withProgress } from '../progress.ts';

export function define(command: Command): void {
  command
    .description("rebuild the rover's data set from the paper's figures, and train its seven networks")
    .requiredOption('--out <folder>', 'where data.csv and the network files go')
    .option('--json', 'print one JSON object')
    .addHelpText('after', example('tickwire reconstruct --out models/networks/reconstructed'))
    .action(async ({ out, json }: { out: string; json?: boolean }) => {
      const trainings = await withProgress('network', (onProgress) => reconstructRover(out, onProgress));
      const networks = Object.entries(trainings).map(([name, { hidden, r, rae }]) => ({ name, hidden, r, rae }));
      print(json, { networks }, () => [
        `Wrote the reconstructed data and ${networks.length} networks to ${out}. On held-out rows:`,
        '',
        ...table(
          [
            ['', 'neurons', 'R', 'RAE'],
            ...networks.map(({ name, hidden, r, rae }) => [name, String(hidden), r.toFixed(6), `${rae.toFixed(3)}%`]),
          ],
          true,
        ),
      ]);
    });
}
