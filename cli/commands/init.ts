import { readFileSync, writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { onFile } from '../../engine/files.ts';
import { example } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  command
    .description('write a commented scenario to start from')
    .argument('[file]', 'where to write it; an existing file is never replaced', 'scenario.ts')
    .option('--json', 'print one JSON object')
    .addHelpText('after', example('tickwire init cruise.ts'))
    .action((name: string, { json }: { json?: boolean }) => {
      const file = /\.m?[jt]s$/.test(name) ? name : `${name}.ts`;
      const starter = new URL('../../scenarios/starter.ts', import.meta.url);
      // A copy would be read-only wherever the install is.
      onFile('write', file, () => writeFileSync(file, readFileSync(starter), { flag: 'wx' }));
      print(json, { file }, () => [`Wrote ${file}. Run it with: tickwire run ${/\s/.test(file) ? `'${file}'` : file}`]);
    });
}
