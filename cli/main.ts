import { Command, CommanderError } from 'commander';
import { InputError } from '../engine/errors.ts';
import { version } from '../package.json';
import { guardOutputs } from './guard-outputs.ts';
import { EXIT } from './output.ts';

/** The files in `commands/`, as the build finds them. */
declare const COMMAND_NAMES: string[];

/** Runs the command that the arguments name. */
export async function main(args: string[]): Promise<void> {
  const program = new Command('tickwire')
    .description('Runs, sweeps and rigs discrete-time block diagrams.')
    .version(version)
    .exitOverride()
    .hook('preAction', (_, command) => guardOutputs(command))
    .addHelpText('after', '\nExample:\n  tickwire run scenarios/create2-search.ts --seed 7');

  // A reader that has had enough, such as head, is no error.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });

  try {
    // Loading only the command that is asked for keeps start-up short.
    const asked = COMMAND_NAMES.filter((name) => name === args[0]);
    for (const name of asked.length > 0 ? asked : COMMAND_NAMES) {
      const { define }: { define(command: Command): void } = await import(`./commands/${name}.ts`);
      define(program.command(name));
    }
    // Commander's own help command suggests nothing for a misspelt name.
    const isSlip = args[0] === 'help' && args.length === 2 && !COMMAND_NAMES.includes(args[1]);
    await program.parseAsync(isSlip ? args.slice(1) : args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
    } else if (error instanceof InputError) {
      console.error(error.message);
      if (args.includes('--json')) console.log(JSON.stringify({ error: error.message }));
      process.exitCode = EXIT.badInput;
    } else {
      throw error;
    }
  }
}
