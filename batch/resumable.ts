import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { InputError } from '../engine/errors.ts';
import { onFile, PartialFile, readText, replaceable, writeWhole } from '../engine/files.ts';
import { csvHeader } from '../engine/run/csv.ts';

export interface OutOptions {
  /** A CSV file for the results. Work that was interrupted goes on from what `out.partial` holds. */
  out?: string;
  /** Lets the results replace a finished file, or the unfinished one of other work. */
  overwrite?: boolean;
  /** Ends the work early, with a result for what is done. `out` is left unfinished, to be resumed. */
  signal?: AbortSignal;
}

export const OUT_SETTINGS = 'out overwrite signal';

/** A hash for each thing that the rows depend on, under the name that a message gives it. */
export type Identity = Readonly<Record<string, string>>;

/** Where rows go, in order. */
export interface RowFile {
  /**
   * Offers the next row that an earlier attempt left, if it starts with `prefix`. `accept` gets the rest of the line.
   * After the first row that is missing or not accepted, there are no more.
   */
  recover(prefix: string, accept: (rest: string) => boolean): boolean;
  append(content: string | Uint8Array): void;
  finish(): void;
  abandon(): void;
}

const [FORMAT, VERSION] = ['tickwire-resume', 1];
const BLOCK = 1 << 20;
const SYNC_MILLISECONDS = 10_000;

/** Why the unfinished file cannot be continued, if it cannot. */
function obstacle(notePath: string, identity: Identity): string | undefined {
  if (!existsSync(notePath)) return `${notePath}, which says what it holds, is missing`;
  let note: { format?: string; version?: number; identity?: Identity };
  try {
    note = JSON.parse(readText(notePath, 1)) ?? {};
  } catch {
    return `${notePath}, which says what it holds, is damaged`;
  }
  if (note.format !== FORMAT || note.version !== VERSION) return 'another version of Tickwire began it';
  const changed = Object.keys(identity).filter((part) => note.identity?.[part] !== identity[part]);
  return changed.length > 0 ? `${changed.join(' and ')} changed since it was begun` : undefined;
}

/**
 * `X.partial`, with `X.resume` beside it to say whose rows they are. Rows are written at their own offsets, so two
 * processes that do the same work on one file write the same bytes and need no lock.
 */
class ResumableFile implements RowFile {
  private readonly partial: string;
  private readonly note: string;
  private readonly descriptor: number;
  private position = 0;
  private syncedAt = performance.now();
  private earlier?: { text: string; at: number; bytesRead: number; decoder: StringDecoder };

  constructor(
    private readonly path: string,
    identity: Identity,
    overwrite: boolean,
  ) {
    const [partial, note] = [`${path}.partial`, `${path}.resume`];
    [this.partial, this.note] = [partial, note];
    const hasRows = Boolean(statSync(partial, { throwIfNoEntry: false })?.size);
    const problem = hasRows ? obstacle(note, identity) : undefined;
    if (problem && !overwrite)
      throw new InputError(
        `Cannot resume ${partial}: ${problem}. Undo the change, choose another --out, or add --overwrite to start again.`,
      );
    if (problem || !hasRows) {
      rmSync(partial, { force: true });
      writeWhole(note, `${JSON.stringify({ format: FORMAT, version: VERSION, identity }, null, 2)}\n`);
    } else this.earlier = { text: '', at: 0, bytesRead: 0, decoder: new StringDecoder() };
    this.descriptor = openSync(partial, constants.O_RDWR | constants.O_CREAT);
  }

  recover(prefix: string, accept: (rest: string) => boolean): boolean {
    const { earlier } = this;
    if (!earlier) return false;
    let end = this.lineEnd(earlier, prefix.length);
    // A quoted field may hold a line break.
    const rest = (): string => earlier.text.slice(earlier.at + prefix.length, end);
    while (end >= 0 && rest().includes('"') && rest().split('"').length % 2 === 0)
      end = this.lineEnd(earlier, end + 1 - earlier.at);
    if (end < 0 || !earlier.text.startsWith(prefix, earlier.at) || !accept(rest())) {
      this.earlier = undefined;
      return false;
    }
    this.position += Buffer.byteLength(earlier.text.slice(earlier.at, end)) + 1;
    earlier.at = end + 1;
    return true;
  }

  /** The first line break that is at least `skip` characters into the row, or −1. */
  private lineEnd(earlier: NonNullable<typeof this.earlier>, skip: number): number {
    for (;;) {
      const end = earlier.text.indexOf('\n', earlier.at + skip);
      if (end >= 0) return end;
      const block = Buffer.allocUnsafe(BLOCK);
      const bytes = onFile('read', this.partial, () => readSync(this.descriptor, block, 0, BLOCK, earlier.bytesRead));
      if (bytes === 0) return -1;
      earlier.text = earlier.text.slice(earlier.at) + earlier.decoder.write(block.subarray(0, bytes));
      earlier.at = 0;
      earlier.bytesRead += bytes;
    }
  }

  append(content: string | Uint8Array): void {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    this.earlier = undefined;
    this.keeping(() => {
      for (let done = 0; done < bytes.length; )
        done += writeSync(this.descriptor, bytes, done, bytes.length - done, this.position + done);
      this.position += bytes.length;
      if (performance.now() - this.syncedAt < SYNC_MILLISECONDS) return;
      fsyncSync(this.descriptor);
      this.syncedAt = performance.now();
    });
  }

  finish(): void {
    const isOurs = (path: string): boolean =>
      statSync(path, { throwIfNoEntry: false })?.ino === fstatSync(this.descriptor).ino;
    this.keeping(() => {
      ftruncateSync(this.descriptor, this.position);
      fsyncSync(this.descriptor);
    });
    if (isOurs(this.partial)) {
      this.keeping(() => renameSync(this.partial, this.path));
      rmSync(this.note, { force: true });
    } else if (!isOurs(this.path))
      throw new InputError(`${this.partial} was removed or replaced while it was being written.`);
    closeSync(this.descriptor);
  }

  abandon(): void {
    closeSync(this.descriptor);
  }

  private keeping(write: () => void): void {
    try {
      onFile('write', this.partial, write);
    } catch (error) {
      throw new InputError(
        `${(error as Error).message} The rows so far are kept there. Make room and repeat the command to go on.`,
        { cause: error },
      );
    }
  }
}

function open(path: string, identity: Identity, overwrite: boolean): RowFile {
  const target = replaceable(path);
  if (target === undefined) return Object.assign(new PartialFile(path), { recover: () => false });
  if (statSync(target, { throwIfNoEntry: false })?.size && !overwrite)
    throw new InputError(`${path} already exists. Choose another --out, or add --overwrite to replace it.`);
  return new ResumableFile(target, identity, overwrite);
}

/** Does `work` with the file that `out` names, if any. The file takes that name only once the work has ended well. */
export async function withRowFile<T>(
  { out, overwrite = false, signal }: OutOptions,
  columns: readonly string[],
  identity: () => Identity,
  work: (file?: RowFile) => Promise<T>,
): Promise<T> {
  if (out === undefined) return work();
  const header = csvHeader(columns);
  const file = onFile('write', out, () => open(out, identity(), overwrite));
  let result: T;
  try {
    if (!file.recover(header.slice(0, -1), (rest) => rest === '')) file.append(header);
    result = await work(file);
  } catch (error) {
    file.abandon();
    throw error;
  }
  if (signal?.aborted) file.abandon();
  else file.finish();
  return result;
}
