// The process that holds one serial port for `openSerial`, and stops the motors when the simulation cannot.
import { setTimeout as sleep } from 'node:timers/promises';
import { SerialPort } from 'serialport';
import { messageOf } from '../engine/errors.ts';
import { monotonic } from './clock.ts';
import type { Failsafe } from './link.ts';
import type { FromPort, ToPort } from './serial-link.ts';

/** Above any real serial link. A flood on a pseudo-terminal is held to this. */
const MOST_BYTES_A_MILLISECOND = 1500;
const MOST_BYTES_WAITING = 1 << 20;
const WRITE_LIMIT_MILLISECONDS = 2000;

const tell = (message: FromPort): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));
const complain = (error: unknown): Promise<unknown> => tell({ error: messageOf(error).replace(/^Error:? /, '') });
/** `process.exit` would wait for a system call that a dead port never answers. */
const vanish = (): never => process.kill(process.pid, 'SIGKILL') as never;

const [path, baud] = process.argv.slice(2);
const port = await SerialPort.binding.open({ path, baudRate: Number(baud) }).catch(async (error: unknown) => {
  await complain(error);
  return vanish();
});

let failsafe: Failsafe | undefined;
let writes: Promise<unknown> = Promise.resolve();
let unsent: Uint8Array | undefined;
let watchdog: NodeJS.Timeout | undefined;
let isClosing = false;

/** Runs one operation after those before it, and resolves to whether it worked in time. */
function inTurn(operation: () => Promise<void>): Promise<boolean> {
  const done = writes.then(
    () =>
      new Promise<boolean>((resolve) => {
        const fail = (error: unknown): void => {
          complain(error);
          resolve(false);
        };
        const limit = setTimeout(fail, WRITE_LIMIT_MILLISECONDS, 'it takes no more bytes');
        operation()
          .then(() => resolve(true), fail)
          .finally(() => clearTimeout(limit));
      }),
  );
  writes = done;
  return done;
}

function command(bytes: Uint8Array): void {
  const isQueued = unsent !== undefined;
  unsent = bytes;
  if (isQueued) return;
  inTurn(() => {
    const newest = Buffer.from(unsent ?? []);
    unsent = undefined;
    return port.write(newest);
  });
}

async function read(): Promise<void> {
  const buffer = Buffer.alloc(1 << 14);
  let waiting = 0;
  while (!isClosing) {
    const { bytesRead } = await port.read(buffer, 0, buffer.length);
    waiting += bytesRead;
    const sent = tell({ at: monotonic(), bytes: Buffer.from(buffer.subarray(0, bytesRead)) }).then(() => {
      waiting -= bytesRead;
    });
    if (waiting > MOST_BYTES_WAITING) await sent;
    if (bytesRead > MOST_BYTES_A_MILLISECOND) await sleep(bytesRead / MOST_BYTES_A_MILLISECOND);
  }
}

async function close(): Promise<void> {
  if (isClosing) return;
  isClosing = true;
  clearTimeout(watchdog);
  unsent &&= failsafe?.halt;
  const last = failsafe && Buffer.concat([failsafe.halt, failsafe.release]);
  const halted = !last || (await inTurn(() => port.write(last).then(() => port.drain())));
  await Promise.race([tell({ halted }), sleep(WRITE_LIMIT_MILLISECONDS)]);
  vanish();
}

process.on('message', (message: ToPort) => {
  if (isClosing) return;
  if ('read' in message) read().catch(complain);
  else if ('guard' in message) failsafe = message.guard;
  else if ('write' in message) inTurn(() => port.write(Buffer.from(message.write)));
  else if ('close' in message) close();
  else {
    command(message.command);
    watchdog = watchdog?.refresh() ?? (failsafe && setTimeout(command, failsafe.patience, failsafe.halt));
  }
});
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP', 'uncaughtException']) process.on(event, close);

// An FTDI adapter otherwise holds bytes for 16 ms. Other ports have no such setting.
await port.set({ lowLatency: true, dtr: true, rts: true } as object).catch(() => {});
if (process.connected) tell({ opened: true });
else close();
