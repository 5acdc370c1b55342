import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { COMMAND } from './measure.ts';

export const hasRedis = spawnSync('redis-server', ['--version']).status === 0;

/** Starts a program that ends with this process, and waits until it says that it is ready. */
async function serve(program: string, args: string[], ready: RegExp): Promise<void> {
  const child = spawn(program, args);
  process.on('exit', () => child.kill('SIGKILL'));
  await new Promise<void>((resolve, reject) => {
    child.on('exit', () => reject(new Error(`${program} ended early.`)));
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => ready.test(text) && resolve());
  });
}

async function start(): Promise<string> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  await serve('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', ''], /Ready to accept/);
  const address = `redis://127.0.0.1:${port}`;
  await serve(process.execPath, [COMMAND, 'worker', address], /Serving/);
  return address;
}

let started: Promise<string> | undefined;

/** The address of a Redis on this machine, with one `tickwire worker`. */
export const localQueue = (): Promise<string> => (started ??= start());
