import type { Command } from 'commander';
import { numberArgument, type RunFlags, runOptions, withRunOptions } from './options.ts';
import { type Report, withProgress } from './progress.ts';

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

/**
 * Runs a batch under a progress bar. Once it has something to show, Ctrl-C ends it with that, and a second one at once.
 * Either way the process dies of the signal, so that a shell script stops too.
 */
export async function interruptibly<T>(
  noun: string,
  { out }: BatchFlags,
  work: (steering: { signal: AbortSignal; onProgress: Report }) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const interrupt = (): void => {
    controller.abort();
    onNotice(`Stopping after the work in hand.${out ? ' The same command resumes it.' : ''}`);
    process.once('exit', () => process.kill(process.pid, 'SIGINT'));
  };
  let hasResults = false;
  return withProgress(noun, (report) =>
    work({
      signal: controller.signal,
      onProgress(done, total) {
        if (!hasResults) process.once('SIGINT', interrupt);
        hasResults = true;
        report(done, total);
      },
    }),
  ).finally(() => process.off('SIGINT', interrupt));
}
