import { type Command, Option } from 'commander';
import { loadScenario, run } from '../../engine/index.ts';
import { configure } from '../../models/settings.ts';
import { example, numberArgument, type RunFlags, runOptions, withRunOptions } from '../options.ts';
import { describeLink, describeWiring } from '../rig-summary.ts';
import { describeEnding } from '../run-summary.ts';
import { conclude, type VerdictFlags } from '../verdict.ts';
import {
  interruption,
  plotsFor,
  reported,
  scopeOptions,
  type ViewFlags,
  view,
  withPage,
  withReport,
  withScope,
} from '../viewing.ts';

interface Flags extends RunFlags, VerdictFlags, ViewFlags {
  replay?: string;
  pace?: number;
}

async function replayFile(file: string, recording: string, flags: Flags): Promise<void> {
  const [scenario, plots, { report, set }] = [await loadScenario(file), plotsFor(flags), flags];
  const options = { ...runOptions(flags), ...plots?.taps, set };
  const result = await (report === undefined
    ? (await import('../../hw/replay.ts')).replay(scenario, recording, options)
    : withPage((view) => view.reportReplay(scenario, recording, { ...options, report })));
  if (!result.asRecorded)
    console.error("The diagram, a parameter or the seed is not the live run's, so the results may differ from it.");
  conclude(file, flags, result, plots, [...describeLink(result), ...describeWiring(result)]);
}

async function runFile(file: string, flags: Flags): Promise<void> {
  const [plots, runner] = [plotsFor(flags), reported(flags, run, (view) => view.reportRun)];
  const options = { ...runOptions(flags), ...plots?.taps };
  const result = flags.watch
    ? await (await view()).watchRun(
        file,
        {
          ...options,
          ...scopeOptions(flags),
          set: flags.set,
          speed: flags.pace,
          signal: interruption(),
          onResult: (ended) => console.error(describeEnding(ended)),
          onProblem: console.error,
        },
        runner,
      )
    : await runner(configure(await loadScenario(file), flags.set), options);
  conclude(file, flags, result, plots);
}

export function define(command: Command): void {
  withRunOptions(command)
    .description('run a scenario once')
    .option('--out <file.csv>', 'write every tick of the logged signals')
    .option('--junit <file.xml>', "write the scenario's checks as JUnit XML")
    .addOption(
      new Option('--replay <recording>', 'take the sensors from what rig --record kept').conflicts([
        'watch',
        'backend',
      ]),
    );
  withScope(withReport(command, "the diagram, plots and the robot's path"))
    .addOption(
      new Option('--pace <n>', "the scope's speed, in times real time (default: 1)")
        .argParser(numberArgument)
        .implies({ watch: true }),
    )
    .addHelpText(
      'after',
      example(
        "tickwire run cruise.ts --for '30 s' --set target=0.25 --out cruise.csv",
        'tickwire run cruise.ts --watch',
      ),
    )
    .action((file: string, flags: Flags) =>
      flags.replay === undefined ? runFile(file, flags) : replayFile(file, flags.replay, flags),
    );
}
