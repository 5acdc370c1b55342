import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../engine/errors.ts';
import { refuseIfOutput, refuseUnwritable, reserveOutputs } from '../engine/files.ts';

const OUTPUT_OPTIONS = ['out', 'report', 'junit', 'svg', 'data', 'record'];

/** Keeps a slip such as `run a.ts --out a.ts` from replacing a scenario, or a file that the command reads. */
export function guardOutputs(command: Command): void {
  const flags = command.opts();
  const outputs = OUTPUT_OPTIONS.map((name) => flags[name]).filter((path) => typeof path === 'string');
  if (outputs.includes('-')) throw new InputError('To write to standard output, give /dev/stdout in place of -.');
  const source = outputs.find((path) => /\.[cm]?[jt]s$/i.test(path) && existsSync(path));
  if (source) throw new InputError(`${source} is source code, and the output would replace it. Give another name.`);
  const files = outputs.map((path) => resolve(path)).filter((path) => !path.startsWith('/dev/'));
  const shared = files.find((path, index) => files.indexOf(path) !== index);
  if (shared) throw new InputError(`Two outputs would both be ${shared}. Give each a name of its own.`);
  if (flags.junit !== undefined) refuseUnwritable(flags.junit);
  reserveOutputs(outputs);
  // A recording is streamed, so no whole-file reader sees it.
  if (flags.replay) refuseIfOutput(flags.replay);
}
