import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { guessAt, InputError, messageOf } from './errors.ts';
import { encoding } from './lazy.ts';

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
    const cause = code === 'EISDIR' ? 'it is a folder' : (getSystemErrorMap().get(errno)?.[1] ?? messageOf(error));
    const guess = action === 'read' && code === 'ENOENT' ? guessBeside(path) : '';
    throw new InputError(`Cannot ${action} ${path}: ${cause}.${guess}`, { cause: error });
  }
}

/** One name for a file, whichever links lead to it. */
const realName = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));

let reserved: readonly string[] = [];

/** Names the files that a command will write. Only a running scenario knows what it reads, so readers do the check. */
export function reserveOutputs(paths: readonly string[]): void {
  reserved = paths.map(realName);
}

export function refuseIfOutput(path: string): void {
  if (reserved.includes(realName(path)))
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

/** A whole text file: UTF-8, or UTF-16 with its byte order mark. */
export function readText(path: string, limitMegabytes: number): string {
  const text = encoding().decode(readBytes(path, limitMegabytes));
  if (text.includes('\0'))
    throw new InputError(`${path} is not UTF-8 text. Save it again as UTF-8, or from a spreadsheet as "CSV UTF-8".`);
  return text;
}

/** The file that a finished draft replaces: for a link, what it points to. A device or a pipe has none, and is written in place. */
export function replaceable(path: string): string | undefined {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw new Error('it is a folder');
  if (existing && !existing.isFile()) return undefined;
  return existing && lstatSync(path).isSymbolicLink() ? realpathSync(path) : path;
}

/** For a file that is written after long work, which must not be lost to a slip in its name. */
export function refuseUnwritable(path: string): void {
  onFile('write', path, () => {
    const target = replaceable(path);
    accessSync(target === undefined ? path : dirname(target), constants.W_OK);
  });
}

/** Writes a file whole or not at all. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  onFile('write', path, () => {
    const target = replaceable(path);
    if (target === undefined) return writeFileSync(path, content);
    const draft = `${target}.${process.pid}.tmp`;
    try {
      writeFileSync(draft, content);
      renameSync(draft, target);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}

/** A file that grows as `X.partial`, which survives a crash, and takes its own name when it is finished. */
export class PartialFile {
  private readonly path: string;
  private readonly partial: string;
  private readonly descriptor: number;

  constructor(path: string) {
    const target = onFile('write', path, () => replaceable(path));
    this.path = target ?? path;
    this.partial = target === undefined ? path : `${target}.partial`;
    this.descriptor = onFile('write', path, () => openSync(this.partial, 'w'));
  }

  append(content: string | Uint8Array): void {
    onFile('write', this.partial, () => writeFileSync(this.descriptor, content));
  }

  finish(): void {
    onFile('write', this.path, () => {
      if (this.partial !== this.path) fsyncSync(this.descriptor);
      closeSync(this.descriptor);
      renameSync(this.partial, this.path);
    });
  }

  /** Leaves what was written as `X.partial`. */
  abandon(): void {
    closeSync(this.descriptor);
  }
}
