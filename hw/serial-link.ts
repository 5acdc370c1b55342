import { fork } from 'node:child_process';
import { defer, first, lastValueFrom, ReplaySubject, Subject } from 'rxjs';
import { InputError, wholeNumber } from '../engine/errors.ts';
import type { Arrival, Failsafe, Link } from './link.ts';

// Bytes travel as Latin-1 text in JSON, which takes less processor time than structured cloning.
export type Guard = { halt: string; release: string; patience: number };
export type ToPort =
  { read: true } | { guard: Guard } | { write: string } | { command: string } | { echo: number } | { close: true };
export type FromPort =
  { at: number; bytes: string } | { opened: true } | { echo: number } | { error: string } | { halted: boolean };

const asText = (bytes: Uint8Array): string => Buffer.from(bytes).toString('latin1');

const CURES: [RegExp, string][] = [
  [/lock|busy/i, 'it is locked by another program. Close the serial monitor, or the other rig'],
  [/no such file|not found/i, 'there is no such port. Run tickwire ports to see those that are plugged in'],
  [/permission|denied/i, 'permission is denied. On Linux, join the group that owns it (dialout) and log in again'],
  [/ioctl|directory/i, 'it is not a serial port'],
];

/**
 * Opens a serial port in a process of its own. That process outlives a simulation that hangs or is killed, and stops
 * the motors for it. It also keeps serialport, which crashes in worker threads and can spin when unplugged, out of ours.
 */
export async function openSerial(path: string, baud: number): Promise<Link> {
  const settings = [path, String(wholeNumber('The baud rate', baud, 50, 12_000_000))];
  const keeper = fork(new URL('./port-worker.js', import.meta.url), settings, {
    // In a group of its own, so that Ctrl-C, Ctrl-Z and a kill of our group all miss it.
    detached: true,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const [opening, arrivals, gone] = [new ReplaySubject<void>(), new Subject<Arrival>(), new ReplaySubject<void>()];
  const echoes = new Subject<number>();
  let echoesAsked = 0;
  let failsafe: Failsafe | undefined;
  let halted: boolean | undefined;
  // A message that cannot be sent means that the process has gone, which `end` reports.
  const send = (message: ToPort): void => void keeper.send(message, () => {});
  const lose = (problem: string): void => {
    const cure = CURES.find(([pattern]) => pattern.test(problem))?.[1] ?? problem;
    opening.error(new InputError(`Cannot open ${path}: ${cure}.`));
    arrivals.error(new Error(/bad file|EIO|ENXIO/.test(problem) ? 'it was unplugged or closed' : problem));
  };
  const end = (): void => {
    lose('the process that held it has ended');
    gone.complete();
  };
  keeper.on('error', end).on('close', end);
  keeper.on('message', (message: FromPort) => {
    if ('bytes' in message) arrivals.next({ at: message.at, bytes: Buffer.from(message.bytes, 'latin1') });
    else if ('opened' in message) opening.complete();
    else if ('echo' in message) echoes.next(message.echo);
    else if ('halted' in message) halted = message.halted;
    else lose(message.error);
  });
  await lastValueFrom(opening, { defaultValue: undefined });

  return {
    name: path,
    received: defer(() => {
      send({ read: true });
      return arrivals;
    }),
    // Messages keep their order, so the echo comes behind every byte that was waiting.
    caughtUp: defer(() => {
      const echo = ++echoesAsked;
      send({ echo });
      return echoes.pipe(first((heard) => heard === echo));
    }),
    guard(given) {
      failsafe = given;
      send({ guard: { ...given, halt: asText(given.halt), release: asText(given.release) } });
    },
    write: (bytes) => send({ write: asText(bytes) }),
    command: (bytes) => send({ command: asText(bytes) }),
    async close() {
      send({ close: true });
      await lastValueFrom(gone, { defaultValue: undefined });
      if (!failsafe || halted !== undefined) return halted ?? true;
      // The process was killed before it could stop the motors, so another one does.
      const second = await openSerial(path, baud).catch(() => undefined);
      second?.guard(failsafe);
      return second?.close() ?? false;
    },
  };
}
