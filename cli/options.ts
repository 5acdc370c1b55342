import { type Command, InvalidArgumentError } from 'commander';
import type { Backend } from '../engine/index.ts';
import { parseNumber } from '../engine/units.ts';

export function numberArgument(text: string): number {
  const value = parseNumber(text.replaceAll('_', ''));
  if (value === undefined) throw new InvalidArgumentError('It must be a number.');
  return value;
}

export const commaList = (text: string): string[] => text.split(',').map((item) => item.trim());

/** Gathers an option that lists names, and may be repeated. */
export function names(text: string, earlier: string[] = []): string[] {
  const given = commaList(text);
  if (given.includes('')) throw new InvalidArgumentError('Write it as names with commas between, such as a,b.');
  return [...earlier, ...given];
}

/** Gathers a repeated `NAME=VALUE` option. */
export function assignments(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^\s*([^=]+?)\s*=\s*(.*?)\s*$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`"${name}" is given twice.`);
  return { ...earlier, [name]: value };
}

export interface ScenarioFlags {
  set?: Record<string, string>;
  json?: boolean;
}

export interface RunFlags extends ScenarioFlags {
  ticks?: number;
  for?: string;
  seed?: number;
  backend?: Backend;
  out?: string;
}

/** What every command that reads a scenario takes. */
export const withScenario = (command: Command): Command =>
  command
    .argument('<file>', 'a scenario: a TypeScript or JavaScript file')
    .option(
      '--set <name=value>',
      'change a parameter, an option, floor, robot, map, or a part such as map.target; repeatable',
      assignments,
    )
    .option('--json', 'print one JSON object');

/** What every command that runs a scenario takes. */
export const withLengthAndSeed = (command: Command): Command =>
  withScenario(command)
    .option('--ticks <n>', 'run at most this many ticks', numberArgument)
    .option('--for <time>', "run the ticks before this time, such as '3 s'")
    .option('--seed <n>', 'the seed for random numbers (default: 0)', numberArgument);

/** The same, off a rig. */
export const withRunOptions = (command: Command): Command =>
  withLengthAndSeed(command).option('--backend <name>', 'auto, js or native (default: auto)');

/** The flags as the library's options. */
export const runOptions = ({ ticks, for: duration, seed, backend, out }: RunFlags) => ({
  ticks,
  duration,
  seed,
  out,
  // A rig and a replay have no such choice.
  ...(backend !== undefined && { backend }),
});

export const example = (...lines: string[]): string =>
  `\nExample${lines.length > 1 ? 's' : ''}:\n${lines.map((line) => `  ${line}`).join('\n')}`;
