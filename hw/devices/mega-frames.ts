// The lines that hw/firmware/tickwire_mega speaks: `$TAG,integer,…*CRC`.

/** Six periods of the motors' PWM. */
export const SAMPLE_MICROSECONDS = 12_240;
export const COMMAND_TIMEOUT_MILLISECONDS = 250;
export const FULL_DUTY = 255;
/** Means of the 10-bit converter are sent in sixteenths of a count. */
export const STEPS_PER_VOLT = (1024 * 16) / 5;
export const SAMPLE_TAG = 'S1';
export const COMMAND_TAG = 'M1';

/** CRC-16/XMODEM, as four hexadecimal digits. */
function checksum(text: string): string {
  let crc = 0;
  for (let index = 0; index < text.length; index++) {
    crc ^= text.charCodeAt(index) << 8;
    for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc & 0x8000 ? 0x11021 : 0);
  }
  return crc.toString(16).toUpperCase().padStart(4, '0');
}

export function encodeLine(tag: string, fields: readonly number[]): Uint8Array {
  const body = [tag, ...fields].join(',');
  return Buffer.from(`$${body}*${checksum(body)}\n`);
}

/** The fields of a sound line with this tag. Noise before its `$` does no harm. */
export function decodeLine(tag: string, count: number, line: string): number[] | undefined {
  const [, body, sum] = /^\$(\w+(?:,-?\d+)+)\*([0-9A-F]{4})$/.exec(line.slice(line.lastIndexOf('$'))) ?? [];
  if (!body || checksum(body) !== sum) return undefined;
  const [found, ...fields] = body.split(',');
  return found === tag && fields.length === count ? fields.map(Number) : undefined;
}
