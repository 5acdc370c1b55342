import type { Command } from 'commander';
import { loadScenario, run } from '../../engine/index.ts';
import { configure } from '../../models/settings.ts';
import { example, type RunFlags, runOptions, withRunOptions } from '../options.ts';
import { EXIT, print } from '../output.ts';
import { describeRun } from '../run-summary.ts';

export function define(command: Command): void {
  withRunOptions(command)
    .description('run a scenario once')
    .option('--out <file.csv>', 'write every tick of the logged signals')
    .addHelpText('after', example("tickwire run cruise.ts --for '30 s' --set target=0.25 --out cruise.csv"))
    .action(async (file: string, flags: RunFlags) => {
      const result = await run(configure(await loadScenario(file), flags.set), runOptions(flags));
      print(flags.json, result, () => describeRun(result));
      if (!result.failed) return;
      console.error(result.message);
      process.exitCode = EXIT.failed;
    });
}
