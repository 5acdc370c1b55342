import { closeSync, fsyncSync, openSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { refuseRepeats } from '../compile/compile.ts';
import { InputError } from '../errors.ts';
import { onFile } from '../files.ts';
import type { Rows } from './drive.ts';

/** Text as a CSV field that a spreadsheet shows as that text, and never runs as a formula. */
export function csvText(text: string): string {
  const inert = /^[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\r\n]|^\s|\s$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function csvHeader(columns: readonly string[]): string {
  refuseRepeats(columns);
  return `${columns.map(csvText).join(',')}\n`;
}

/** The digits that `String` gives, without its cache, which puts every new string where only a full collection frees it. */
export function numberFields(numbers: readonly number[]): string {
  const text = JSON.stringify(numbers);
  return text.includes('n') ? numbers.join() : text.slice(1, -1);
}

/** One line a tick: its time, then the first `columns` numbers, in digits that read back exactly. */
export function csvRows(
  { firstTick, count, width, numbers }: Rows,
  columns: number,
  secondsAt: (tick: number) => number,
): string {
  const line = Array.from({ length: 1 + columns }, () => Number.NaN);
  let text = '';
  for (let row = 0; row < count; row++) {
    line[0] = secondsAt(firstTick + row);
    for (let column = 0; column < columns; column++) line[1 + column] = numbers[row * width + column];
    text += `${numberFields(line)}\n`;
  }
  return text;
}

/** A file that grows as `X.partial`, which survives a crash, and takes its own name when it is finished. */
export class PartialFile {
  private readonly partial: string;
  private readonly descriptor: number;

  constructor(readonly path: string) {
    const existing = onFile('write', path, () => statSync(path, { throwIfNoEntry: false }));
    if (existing?.isDirectory()) throw new InputError(`Cannot write ${path}: it is a folder.`);
    // A device or a pipe cannot be replaced by a rename, and needs no such care.
    this.partial = existing && !existing.isFile() ? path : `${path}.partial`;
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
