import type { Command } from 'commander';
import { serveQueue } from '../../batch/queue/serve.ts';
import { InputError } from '../../engine/errors.ts';
import { count } from '../../engine/format.ts';
import { onNotice } from '../batch-options.ts';
import { example, numberArgument } from '../options.ts';
import { print } from '../output.ts';

/** Resolves on the first signal. A second one then ends the process at once. */
const askedToStop = (): Promise<void> =>
  new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });

export function define(command: Command): void {
  command
    .description("lend this machine's cores to sweeps and searches on a queue")
    .argument('[url]', 'the same as --queue')
    .option('--queue <url>', 'a redis:// or rediss:// address; its password may be in TICKWIRE_QUEUE_PASSWORD')
    .option('--workers <n>', 'threads to use (default: one a core)', numberArgument)
    .option('--json', 'print one JSON object on leaving')
    .addHelpText('after', example('tickwire worker --queue redis://queue.lab:6379'))
    .action(
      async (
        url: string | undefined,
        { queue = url, workers, json }: { queue?: string; workers?: number; json?: boolean },
      ) => {
        if (queue === undefined) throw new InputError('Say which queue to serve, as in --queue redis://HOST:6379.');
        const worker = await serveQueue(queue, { workers, onNotice });
        const stopping = askedToStop();
        onNotice(
          `Serving ${worker.queue} with ${count(worker.threads, 'thread')}. Ctrl-C stops after the tasks in hand.`,
        );
        await stopping;
        const tasks = await worker.close();
        print(json, { tasks }, () => [`Did ${count(tasks, 'task')}.`]);
      },
    );
}
