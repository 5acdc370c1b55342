export const EXIT = { done: 0, failed: 1, badInput: 2, notEnoughCharge: 3 } as const;

/** Prints one JSON object under `--json`, and otherwise lines for a person. */
export function print(asJson: boolean | undefined, result: object, describe: () => string[]): void {
  process.stdout.write(`${asJson ? JSON.stringify(result) : describe().join('\n')}\n`);
}

/** Six significant digits, and whole numbers in full. */
export const shortNumber = (value: number): string =>
  String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));

/** Thousands are grouped by hand, since loading `Intl` takes longer than a small run. */
export const count = (value: number, noun = ''): string =>
  `${String(value).replace(/\B(?=(\d{3})+$)/g, ',')}${noun && ` ${noun}${value === 1 ? '' : 's'}`}`;

export function readableTime(seconds: number): string {
  if (seconds < 120) return `${Number(seconds.toPrecision(4))} s`;
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return hours > 0 ? `${count(hours)} h ${minutes} min` : `${minutes} min ${Math.floor(seconds % 60)} s`;
}

/** Indented columns. The first is aligned left, and so are the rest unless they are `numeric`. */
export function table(rows: readonly (readonly string[])[], numeric = false): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column].length), 0),
  );
  const pad = (cell: string, column: number): string =>
    numeric && column > 0 ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => `  ${row.map(pad).join('  ')}`.trimEnd());
}
