import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { guessAt, InputError, messageOf } from './errors.ts';

/** Suggests a file beside a missing one: a slip of two letters, or `.ts` left off. */
function guessBeside(path: string): string {
  const name = basename(path);
  try {
    const others = readdirSync(dirname(path)).filter((each) => each !== name);
    return guessAt(`${name}.ts`, others, 0) || guessAt(name, others, 2);
  } catch {
    return '';
  }
}

/** Runs a file operation, and turns a system error into one that names the file and the cause. */
export function onFile<T>(action: 'read' | 'write', path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { errno = 0, code } = error as NodeJS.ErrnoException;
    const cause = getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
    const guess = action === 'read' && code === 'ENOENT' ? guessBeside(path) : '';
    throw new InputError(`Cannot ${action} ${path}: ${cause}.${guess}`, { cause: error });
  }
}

let reserved: readonly string[] = [];

/** Names the files that a command will write. Only a running scenario knows what it reads, so readers do the check. */
export function reserveOutputs(paths: readonly string[]): void {
  reserved = paths.map((path) => resolve(path));
}

export function refuseIfOutput(path: string): void {
  if (reserved.includes(resolve(path)))
    throw new InputError(`${path} is an input, and the output would replace it. Give the output another name.`);
}

/** A whole file, refused at once when it is larger than `limitMegabytes`. */
export function readBytes(path: string, limitMegabytes: number): Buffer {
  return onFile('read', path, () => {
    const megabytes = statSync(path).size / 1e6;
    refuseIfOutput(path);
    if (megabytes > limitMegabytes) {
      throw new InputError(
        `${path} has ${Math.ceil(megabytes)} MB, and the limit for such a file is ${limitMegabytes} MB.`,
      );
    }
    return readFileSync(path);
  });
}

/** A whole UTF-8 file, less any byte order mark. */
export function readText(path: string, limitMegabytes: number): string {
  const text = new TextDecoder().decode(readBytes(path, limitMegabytes));
  if (text.includes('\0'))
    throw new InputError(`${path} is not UTF-8 text. Save it again as UTF-8, or from a spreadsheet as "CSV UTF-8".`);
  return text;
}

/** Writes a file whole or not at all. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const draft = `${path}.${process.pid}.tmp`;
  onFile('write', path, () => {
    try {
      writeFileSync(draft, content);
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}
