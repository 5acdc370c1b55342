import type { Command } from 'commander';
import { numberArgument, type RunFlags, runOptions, withRunOptions } from './options.ts';

export interface BatchFlags extends RunFlags {
  seeds?: number;
  workers?: number;
  queue?: string;
  overwrite?: boolean;
}

/** What `sweep` and `optimize` both take. */
export const withBatchOptions = (command: Command, row: string): Command =>
  withRunOptions(command)
    .option('--workers <n>', 'threads to use (default: one a core, if the work repays them)', numberArgument)
    .option('--queue <url>', 'send the runs to the workers of this redis:// queue')
    .option('--out <file.csv>', `write one row a ${row}; if interrupted, the same command resumes`)
    .option('--overwrite', 'replace a finished --out file, or an unfinished one that cannot be resumed');

/** Clears any progress bar first. */
export const onNotice = (message: string): void => console.error(process.stderr.isTTY ? `\r\x1b[K${message}` : message);

export function batchOptions(flags: BatchFlags) {
  const { set, seeds, workers, queue, overwrite } = flags;
  return { ...runOptions(flags), set, seeds, workers, queue, overwrite, onNotice };
}
