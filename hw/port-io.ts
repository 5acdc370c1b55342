import { readSync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** What we use of serialport's binding. Only Unix has `fd` and `poller`. */
interface OpenPort {
  fd?: number | null;
  poller?: { once(event: 'readable', listener: (error: Error | null) => void): unknown };
  read(buffer: Buffer, offset: number, length: number): Promise<{ bytesRead: number }>;
  write(buffer: Buffer): Promise<void>;
}

const RETRY_MILLISECONDS = 2;
const wouldBlock = (error: unknown): boolean =>
  ['EAGAIN', 'EINTR'].includes((error as NodeJS.ErrnoException).code ?? '');

/**
 * Reads and writes an open port. On Unix it calls the non-blocking descriptor itself. serialport's own calls cross
 * the thread pool three times for each read, and take the empty reads of an unplugged port as a reason to try again.
 */
export function portIo(port: OpenPort) {
  const { poller } = port;
  const fd = port.fd as number;
  const buffer = Buffer.alloc(1 << 14);
  let unwritten: Buffer = Buffer.alloc(0);

  // A full port is tried again on a timer, since the poller drops its wait for input when asked to wait for room.
  const writeSome = (): Promise<void> | undefined => {
    try {
      unwritten = unwritten.subarray(writeSync(fd, unwritten));
    } catch (error) {
      if (!wouldBlock(error)) return Promise.reject(error);
    }
    return unwritten.length === 0 ? undefined : sleep(RETRY_MILLISECONDS).then(writeSome);
  };

  return {
    /** Goes on until the port is lost. The bytes are only lent, and `onBytes` may return a promise to hold reading up. */
    read(onBytes: (bytes: Buffer) => Promise<unknown> | undefined, onLost: (error: unknown) => void): void {
      const take = (count: number): void => {
        const pause = count > 0 ? onBytes(buffer.subarray(0, count)) : undefined;
        if (count === 0) onLost('it was unplugged or closed');
        else if (pause) pause.then(wait);
        else wait();
      };
      const onReadable = (failure: Error | null): void => {
        try {
          if (failure) throw failure;
          take(readSync(fd, buffer, 0, buffer.length, null));
        } catch (error) {
          if (wouldBlock(error)) wait();
          else onLost(error);
        }
      };
      const wait = (): void => {
        if (poller) poller.once('readable', onReadable);
        else port.read(buffer, 0, buffer.length).then(({ bytesRead }) => take(bytesRead), onLost);
      };
      wait();
    },
    /** Returns a promise only if the port could not take everything at once. */
    write(bytes: Buffer): Promise<void> | undefined {
      if (!poller) return port.write(bytes);
      unwritten = unwritten.length === 0 ? bytes : Buffer.concat([unwritten, bytes]);
      return writeSome();
    },
  };
}
