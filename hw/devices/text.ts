export const LONGEST_LINE = 4096;

/**
 * Returns the function that takes bytes and calls `onLine` for each line, ended by CR, LF or both. A line of over
 * 4,096 bytes is dropped, with one call of `onOverflow`, so a flood takes no memory.
 */
export function splitLines(onLine: (line: string) => void, onOverflow: () => void = () => {}) {
  const held = Buffer.alloc(LONGEST_LINE);
  let length = 0;
  return (bytes: Uint8Array): void => {
    for (const byte of bytes) {
      if (byte !== 10 && byte !== 13) {
        if (length < LONGEST_LINE) held[length] = byte;
        if (length++ === LONGEST_LINE) onOverflow();
        continue;
      }
      const ended = length;
      length = 0;
      if (ended <= LONGEST_LINE) onLine(held.toString('utf8', 0, ended));
    }
  };
}

/** A device's text, short and with nothing in it that a terminal would act on. */
export const quoted = (line: string): string =>
  `"${line.slice(0, 60).replace(/[^ -~]/g, '?')}${line.length > 60 ? '…' : ''}"`;
