import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { InputError, messageOf } from '../../engine/errors.ts';
import { readBytes } from '../../engine/files.ts';

const LIMIT_MEGABYTES = 200;
const MOST_PIXELS = 1e8;

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** From 0 for black to 1 for white, by the pixel's number. NaN where it is not opaque. */
  shadeAt(pixel: number): number;
}

function checkSize(width: number, height: number, name: string): void {
  if (width * height > 0 && width * height <= MOST_PIXELS) return;
  throw new InputError(
    `${name} has ${width}×${height} pixels, and a map takes from 1 to ${MOST_PIXELS / 1e6} million.`,
  );
}

function readPng(bytes: Buffer, name: string): Picture {
  const { PNG }: typeof import('pngjs') = createRequire(import.meta.url)('pngjs');
  // The size is checked before anything is inflated.
  if (bytes.length >= 24) checkSize(bytes.readUInt32BE(16), bytes.readUInt32BE(20), name);
  try {
    const { width, height, data } = PNG.sync.read(bytes);
    const shadeAt = (pixel: number): number =>
      data[4 * pixel + 3] < 255 ? Number.NaN : (data[4 * pixel] + data[4 * pixel + 1] + data[4 * pixel + 2]) / 765;
    return { width, height, shadeAt };
  } catch (error) {
    throw new InputError(`${name} is a damaged PNG image: ${messageOf(error)}.`);
  }
}

const PGM_HEADER = /^P([25])(?:\s|#[^\r\n]*[\r\n])+(\d+)(?:\s|#[^\r\n]*[\r\n])+(\d+)(?:\s|#[^\r\n]*[\r\n])+(\d+)\s/;

function readPgm(bytes: Buffer, name: string): Picture {
  const header = PGM_HEADER.exec(bytes.toString('latin1', 0, 4096));
  if (!header) throw new InputError(`${name} is neither a PGM nor a PNG image. Save it as one of those.`);
  const [kind, width, height, white] = header.slice(1).map(Number);
  checkSize(width, height, name);
  const body = bytes.subarray(header[0].length);
  const plain = kind === 2 ? (body.toString('latin1').replace(/#.*/g, '').match(/\S+/g) ?? []).map(Number) : undefined;
  const bytesEach = white > 255 ? 2 : 1;
  const pixels = plain?.length ?? Math.floor(body.length / bytesEach);
  if (pixels < width * height)
    throw new InputError(`${name} is cut short: it has ${pixels} of its ${width}×${height} pixels.`);
  if (white < 1 || white > 65_535 || plain?.some((value) => !(value >= 0 && value <= white)))
    throw new InputError(`${name} is a damaged PGM image: its greys must be numbers from 0 to its white, ${white}.`);
  const greys = plain ?? (bytesEach === 1 ? body : undefined);
  return { width, height, shadeAt: (pixel) => (greys ? greys[pixel] : body.readUInt16BE(2 * pixel)) / white };
}

export function readPicture(file: string): Picture {
  const bytes = readBytes(file, LIMIT_MEGABYTES);
  return (bytes.toString('latin1', 1, 4) === 'PNG' ? readPng : readPgm)(bytes, basename(file));
}
