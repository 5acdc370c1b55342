// The process that holds one serial port for `openSerial`, and stops the motors when the simulation cannot.
import { setTimeout as sleep } from 'node:timers/promises';
import { SerialPort } from 'serialport';
import { messageOf } from '../engine/errors.ts';
import { monotonic } from './clock.ts';
import { portIo } from './port-io.ts';
import type { FromPort, Guard, ToPort } from './serial-link.ts';

/** Above any real serial link. A flood on a pseudo-terminal is held to this. */
const MOST_BYTES_A_MILLISECOND = 1500;
const MOST_BYTES_WAITING = 1 << 20;
const WRITE_LIMIT_MILLISECONDS = 2000;
/** With its start and stop bits. */
const BITS_A_BYTE = 10;
/** How far writing may run ahead of the wire. The system would queue seconds of commands, and a stop behind them. */
const LEAD_MILLISECONDS = 5;

const tell = (message: FromPort): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));
const complain = (error: unknown): Promise<unknown> => tell({ error: messageOf(error).replace(/^Error:? /, '') });
/** `process.exit` would wait for a system call that a dead port never answers. */
const vanish = (): never => process.kill(process.pid, 'SIGKILL') as never;

const [path, baud] = process.argv.slice(2);
const port = await SerialPort.binding.open({ path, baudRate: Number(baud) }).catch(async (error: unknown) => {
  await complain(error);
  return vanish();
});
const io = portIo(port);

let guard: Guard | undefined;
/** The write that the port has not yet taken whole, and what waits behind it: other writes, and one command. */
let writing: Promise<unknown> | undefined;
const waiting = { bytes: '', command: '' };
/** When the wire will have carried all that was written, and the timer that waits for it. */
let wireFreeAt = 0;
let pause: NodeJS.Timeout | undefined;
let isBroken = false;
let watchdog: NodeJS.Timeout | undefined;
let isClosing = false;

function fail(error: unknown): void {
  isBroken = true;
  complain(error);
}

const inTime = (operation: Promise<unknown>): Promise<unknown> =>
  new Promise((done) => {
    const limit = setTimeout(() => done(fail('it takes no more bytes')), WRITE_LIMIT_MILLISECONDS);
    operation.catch(fail).then(() => done(clearTimeout(limit)));
  });

function flush(): void {
  const text = waiting.bytes + waiting.command;
  if (writing || text === '') return;
  const now = monotonic();
  clearTimeout(pause);
  if (!isClosing && wireFreeAt - now > LEAD_MILLISECONDS) {
    pause = setTimeout(flush, wireFreeAt - now - LEAD_MILLISECONDS);
    return;
  }
  wireFreeAt = Math.max(now, wireFreeAt) + (1000 * BITS_A_BYTE * text.length) / Number(baud);
  waiting.bytes = waiting.command = '';
  const rest = io.write(Buffer.from(text, 'latin1'));
  if (!rest) return;
  writing = inTime(rest).then(() => {
    writing = undefined;
    flush();
  });
}

function command(bytes: string): void {
  waiting.command = bytes;
  flush();
}

let bytesUnsent = 0;
/** Returns a promise when reading must wait. */
function forward(bytes: Buffer): Promise<unknown> | undefined {
  const message = { at: monotonic(), bytes: bytes.toString('latin1') };
  const { length } = bytes;
  if (bytesUnsent > MOST_BYTES_WAITING) return tell(message);
  bytesUnsent += length;
  process.send?.(message, () => (bytesUnsent -= length));
  return length > MOST_BYTES_A_MILLISECOND ? sleep(length / MOST_BYTES_A_MILLISECOND) : undefined;
}

async function close(): Promise<void> {
  if (isClosing) return;
  isClosing = true;
  clearTimeout(watchdog);
  if (guard) {
    command(guard.halt + guard.release);
    while (writing) await writing;
    if (!isBroken) await inTime(port.drain());
  }
  await Promise.race([tell({ halted: !isBroken }), sleep(WRITE_LIMIT_MILLISECONDS)]);
  vanish();
}

process.on('message', (message: ToPort) => {
  if (isClosing) return;
  if ('command' in message) {
    command(message.command);
    watchdog = watchdog?.refresh() ?? (guard && setTimeout(command, guard.patience, guard.halt));
  } else if ('write' in message) {
    waiting.bytes += message.write;
    flush();
  } else if ('read' in message) io.read(forward, complain);
  else if ('echo' in message) tell(message);
  else if ('guard' in message) guard = message.guard;
  else close();
});
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP', 'uncaughtException']) process.on(event, close);

// An FTDI adapter otherwise holds bytes for 16 ms. Other ports have no such setting.
await port.set({ lowLatency: true, dtr: true, rts: true } as object).catch(() => {});
if (process.connected) tell({ opened: true });
else close();
