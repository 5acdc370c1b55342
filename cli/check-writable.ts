import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { onFile, replaceable } from '../engine/files.ts';

/** Finds out now, and not after a long search, that a file cannot be saved. */
export function checkWritable(path: string): void {
  onFile('write', path, () => {
    const target = replaceable(path);
    if (target !== undefined) accessSync(dirname(target), constants.W_OK);
  });
}
