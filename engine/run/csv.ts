import { refuseRepeats } from '../compile/compile.ts';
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
