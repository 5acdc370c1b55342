import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { commandPath } from '../support.ts';

const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});

/** Starts a program that is killed, at the latest, with this process. */
export function launch(program, args, options) {
  const child = spawn(program, args, options);
  children.add(child);
  const started = {
    child,
    stdout: '',
    stderr: '',
    status: once(child, 'close').then(([status]) => children.delete(child) && status),
    kill: (signal = 'SIGKILL') => {
      child.kill(signal);
      return started.status;
    },
  };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (started[stream] += text));
  return started;
}

export const launchTickwire = (args, options) => launch(process.execPath, [commandPath, ...args], options);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function until(condition) {
  for (const start = Date.now(); !(await condition()); await sleep(5))
    if (Date.now() - start > 120_000) throw new Error(`It never happened: ${condition}`);
}
