import { spawnSync } from 'node:child_process';
import { freePort, launch, launchTickwire, until } from '../test/batch/processes.ts';

export const hasRedis = spawnSync('redis-server', ['--version']).status === 0;

async function start(): Promise<string> {
  const port = await freePort();
  const server = launch('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '']);
  await until(() => /Ready to accept/.test(server.stdout));
  const address = `redis://127.0.0.1:${port}`;
  const worker = launchTickwire(['worker', address]);
  await until(() => /Serving/.test(worker.stderr));
  return address;
}

let started: Promise<string> | undefined;

/** The address of a Redis on this machine, with one `tickwire worker`. Both end with this process. */
export const localQueue = (): Promise<string> => (started ??= start());
