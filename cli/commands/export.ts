import { parse } from 'node:path';
import { type Command, Option } from 'commander';
import { loadScenario } from '../../engine/index.ts';
import { type Exported, type ExportOptions, exportScenario, nameIn } from '../../export/write.ts';
import { configure } from '../../models/settings.ts';
import { commaList, example, numberArgument, type ScenarioFlags, withScenario } from '../options.ts';
import { print, table } from '../output.ts';

type Flags = ScenarioFlags & Omit<ExportOptions, 'set'> & { whole?: boolean };

const MOST_LISTED = 20;

function listed(variables: Exported['inputs']): string {
  const names = variables.map(({ name, exportedAs }) => (name === exportedAs ? name : `${name} (as ${exportedAs})`));
  const rest = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return names.slice(0, MOST_LISTED).join(', ') + rest || 'none';
}

export function define(command: Command): void {
  withScenario(command)
    .description('write a scenario as C99, or as an FMI 2.0 co-simulation FMU')
    .option('--format <name>', 'c or fmu (default: as --out ends, else c)')
    .option('--out <path>', 'a .c or .fmu file, or a folder (default: this folder)')
    .option('--name <name>', "what functions and types are called (default: the file's name)")
    .option('--inputs <a,b>', 'the sensors or actuators that become inputs (default: every sensor)', commaList)
    .addOption(new Option('--whole', 'no inputs: the diagram computes its own sensors').conflicts('inputs'))
    .option('--seed <n>', 'the seed that the model starts with (default: 0)', numberArgument)
    .option('--no-binary', 'an FMU of sources alone, which takes no compiler')
    .addHelpText(
      'after',
      example(
        'tickwire export cruise.ts --format c --out firmware/cruise.c',
        'tickwire export scenarios/create2-search.ts --format fmu --whole --out search.fmu',
      ),
    )
    .action(async (file: string, { set, json, whole, ...flags }: Flags) => {
      const result = exportScenario(configure(await loadScenario(file), set), {
        ...flags,
        name: flags.name ?? nameIn(flags.out) ?? parse(file).name,
        inputs: whole ? [] : flags.inputs,
      });
      print(json, result, () => [
        `Wrote ${result.files.join(' and ')}.`,
        ...table([
          ['inputs', listed(result.inputs)],
          ['parameters', listed(result.params)],
          ['outputs', listed(result.outputs)],
        ]),
        ...(result.inputs.length > 0 && !flags.inputs
          ? ['The sensors are inputs now. With --whole, the diagram computes them as it does in a run.']
          : []),
      ]);
    });
}
