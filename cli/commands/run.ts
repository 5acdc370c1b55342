import type { Command } from 'commander';
import { loadScenario, run } from '../../engine/index.ts';
import { configure } from '../../models/settings.ts';
import { example, type RunFlags, runOptions, withRunOptions } from '../options.ts';
import { describeLink, describeWiring } from '../rig-summary.ts';
import { conclude, type VerdictFlags } from '../verdict.ts';

export function define(command: Command): void {
  withRunOptions(command)
    .description('run a scenario once')
    .option('--out <file.csv>', 'write every tick of the logged signals')
    .option('--junit <file.xml>', "write the scenario's checks as JUnit XML")
    .option('--replay <recording>', 'take the sensors from what rig --record kept')
    .addHelpText('after', example("tickwire run cruise.ts --for '30 s' --set target=0.25 --out cruise.csv"))
    .action(async (file: string, flags: RunFlags & VerdictFlags & { replay?: string }) => {
      const scenario = await loadScenario(file);
      if (flags.replay === undefined)
        return conclude(file, flags, await run(configure(scenario, flags.set), runOptions(flags)));
      const { replay } = await import('../../hw/replay.ts');
      const result = await replay(scenario, flags.replay, { ...runOptions(flags), set: flags.set });
      if (!result.asRecorded)
        console.error("The diagram, a parameter or the seed is not the live run's, so the results may differ from it.");
      return conclude(file, flags, result, [...describeLink(result), ...describeWiring(result)]);
    });
}
