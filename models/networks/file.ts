import type { Network } from '../../blocks/neural.ts';
import { InputError, messageOf } from '../../engine/errors.ts';
import { readText, writeWhole } from '../../engine/files.ts';
import { besideCaller } from '../../engine/places.ts';
import { FORMAT, parseNetwork, VERSION } from './format.ts';

const LIMIT_MEGABYTES = 200;

/** Reads a network file. A relative path starts from the file that calls this. */
export function loadNetwork(path: string): Network {
  const text = readText(besideCaller(path), LIMIT_MEGABYTES);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path} is not JSON: ${messageOf(error)}.`);
  }
  return parseNetwork(json, path);
}

/** Writes a network file, whole or not at all, with one line for each row of numbers. */
export function saveNetwork(path: string, network: Network): void {
  const file = { format: FORMAT, version: VERSION, ...network };
  parseNetwork(file);
  const text = JSON.stringify(file, null, 2);
  writeWhole(
    besideCaller(path),
    `${text.replace(/\[\n[-+\d.e,\s]+\]/g, (numbers) => numbers.replace(/\s+/g, '').replaceAll(',', ', '))}\n`,
  );
}
