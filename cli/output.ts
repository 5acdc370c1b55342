export const EXIT = { done: 0, failed: 1, badInput: 2, notEnoughCharge: 3 } as const;

/** Prints one JSON object under `--json`, and otherwise lines for a person. */
export function print(asJson: boolean | undefined, result: object, describe: () => string[]): void {
  process.stdout.write(`${asJson ? JSON.stringify(result) : describe().join('\n')}\n`);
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
