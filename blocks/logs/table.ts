import { createRequire } from 'node:module';
import { choose, InputError } from '../../engine/errors.ts';
import { readText } from '../../engine/files.ts';
import { type DecimalMark, isStamp, isValue, markShownBy, numberIn } from './cells.ts';
import { isUnit } from './headings.ts';

export interface TableOptions {
  /** Names for the columns of a file without a header, or in place of its header. They may hold units: `current (mA)`. */
  columns?: readonly string[];
  /** The decimal mark, for a file whose numbers all look like 1,234. */
  decimal?: DecimalMark;
}

const LIMIT_MEGABYTES = 100;
/** The delimiter and the header are judged on this many rows. */
const SAMPLE = 500;
/** A comma comes last, since it is also a decimal mark. */
const DELIMITERS = [';', '\t', ','];

type Row = string[];

function parse(text: string, delimiter: string, preview = 0) {
  const papa: typeof import('papaparse') = createRequire(import.meta.url)('papaparse');
  const parsed = papa.parse<Row>(text, { delimiter, preview, newline: '\n' });
  for (const row of parsed.data) {
    // Papa Parse leaves the quotes on a cell that is padded before them.
    for (let index = 0; index < row.length; index++) {
      const cell = row[index].trim();
      row[index] = cell[0] === '"' && cell.at(-1) === '"' ? cell.slice(1, -1).trim() : cell;
    }
  }
  return parsed;
}

const filled = (row: Row): number => row.reduce((count, cell) => count + Number(cell !== ''), 0);
const isComment = (row: Row): boolean => /^#( |$)/.test(row[0]);

const TOTAL = /^((grand |sub-?)?totals?|sum):?$/i;
/** In a column of words, these could as well name a mode of the robot. */
const STATISTIC = /^(average|avg|mean|median|min(imum)?|max(imum)?|count|std\.? ?(dev)?|stdev)[.:]?$/i;

/** Leaves out the totals and averages that a spreadsheet adds, which would pass for measurements. */
function withoutSummaries(rows: readonly Row[]): Row[] {
  return rows.filter((row) => {
    const column = row.findIndex((cell) => cell !== '');
    return !(TOTAL.test(row[column]) || (STATISTIC.test(row[column]) && isValue(rows[0][column] ?? '')));
  });
}

function commonest(counts: readonly number[]): number {
  const tally = new Map<number, number>();
  for (const count of counts) tally.set(count, (tally.get(count) ?? 0) + 1);
  return [...tally].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** The first delimiter that splits most rows. */
function delimiterOf(text: string): string {
  const found = DELIMITERS.find((delimiter) => {
    const rows = parse(text, delimiter, SAMPLE).data.filter((row) => filled(row) > 0 && !isComment(row));
    const width = commonest(rows.map(({ length }) => length));
    // In "1,\t2" the tab is padding.
    const isPadding = delimiter === '\t' && rows.some((row) => row.length > 1 && /\d,$/.test(row[0]));
    return width > 1 && !isPadding;
  });
  return found ?? ',';
}

/** Where the data start, and the headings above them. What comes before those is titles. */
function layoutOf(sample: readonly Row[]): { start: number; headings?: string[] } {
  const width = commonest(
    sample
      .filter((row) => !isComment(row))
      .map(filled)
      .filter(Boolean),
  );
  // A column of row numbers comes first, and has no heading.
  const isWide = (row: Row): boolean => filled(row) > width / 2 || (width === 2 && row[0] === '' && filled(row) === 1);
  const isText = sample.map((row) => isWide(row) && !row.some(isValue));
  // A row such as "Rate, 100" is a title only while a header is still to come.
  const isTitle = (row: Row, index: number): boolean =>
    (filled(row) <= width / 2 || !isValue(row[0])) &&
    isText.includes(true, index) &&
    !isText.some((text, at) => text && at < index && filled(sample[at]) > 2);
  const firstValues = sample.findIndex((row, index) => row.some(isValue) && !isComment(row) && !isTitle(row, index));
  const above = sample.flatMap((_, index) => (isText[index] && (firstValues < 0 || index < firstValues) ? index : []));
  if (above.length === 0) return { start: Math.max(firstValues, 0) };
  const uncommented = above.filter((index) => !isComment(sample[index]));
  const candidates = uncommented.length > 0 ? uncommented : above;
  const header = firstValues < 0 ? candidates[0] : candidates[candidates.length - 1];
  const [names, last] = [sample[header - 1], sample[header]];
  const units = last.map((cell) => cell.replace(/^[([]|[)\]]$|^-$/g, ''));
  const hasUnitRow =
    isText[header - 1] && filled(names) >= filled(last) && units.every((unit) => !unit || isUnit(unit));
  const headings = hasUnitRow
    ? names.map((name, index) => (units[index] && !/[)\]]$/.test(name) ? `${name} (${units[index]})` : name))
    : last;
  return {
    start: header + 1,
    headings: headings.map((heading, index) => (index === 0 ? heading.replace(/^#\s+/, '') : heading)),
  };
}

/** Delimited text as loggers and spreadsheets write it. Cells are trimmed, and blank rows, titles and totals are left out. */
export class Table {
  readonly headings: readonly string[];
  readonly rows: readonly Row[];
  private readonly all: readonly Row[];
  private readonly delimiter: string;
  private readonly marks = new Map<number | 'file', DecimalMark | undefined>();

  constructor(
    readonly path: string,
    private readonly options: TableOptions & {
      /** For a table whose rows may go by such names. */ keepsTotals?: boolean;
    } = {},
  ) {
    if (options.decimal !== undefined) choose('decimal mark', options.decimal, { '.': 0, ',': 0 });
    const text = readText(path, LIMIT_MEGABYTES).replace(/\r+\n?/g, '\n');
    this.delimiter = delimiterOf(text);
    const { data, errors } = parse(text, this.delimiter);
    this.all = data;
    if (errors.length > 0)
      throw new InputError(
        `${path}, line ${this.lineOf(data[errors[0].row ?? 0])}: a quote is not closed where its cell ends.`,
      );
    const { start, headings } = layoutOf(data.slice(0, SAMPLE));
    const rows = data.filter((row, index) => index >= start && filled(row) > 0 && !isComment(row));
    this.rows = options.keepsTotals ? rows : withoutSummaries(rows);
    if (this.rows.length === 0) throw new InputError(`${path} has no rows of data.`);
    this.checkDelimiter();
    const names = options.columns ?? headings;
    if (!names)
      throw new InputError(
        `${path} has no header. Name its ${this.rows[0].length} columns, as in --columns 'a,b (mA)' or { columns: ['a', 'b (mA)'] }.`,
      );
    this.headings = names.slice(0, names.findLastIndex((name) => name !== '') + 1);
    this.checkWidths();
  }

  private checkDelimiter(): void {
    const [first] = this.rows;
    const [cell, parts] = [first[0], first[0].split(/[\s|]+/)];
    if (
      first.length > 1 ||
      parts.filter(isValue).length < 2 ||
      isStamp(cell) ||
      numberIn(cell, () => '.') !== undefined
    )
      return;
    throw new InputError(
      `${this.path}, line ${this.lineOf(first)}: the numbers are set apart by spaces or bars. Put commas, semicolons or tabs between them.`,
    );
  }

  /** A row that is cut short, or split by a stray delimiter, would put numbers in the wrong columns. */
  private checkWidths(): void {
    const { length: named } = this.headings;
    // Notes after the last number may be left off.
    const usual = Math.min(named, commonest(this.rows.slice(0, SAMPLE).map((row) => row.findLastIndex(isValue) + 1)));
    const odd = this.rows.find((row) => row.length < usual || (row.length > named && filled(row.slice(named)) > 0));
    if (!odd) return;
    const hint =
      odd.length > named && this.delimiter === ','
        ? ' Numbers with decimal commas need quotes, or semicolons between them.'
        : '';
    throw new InputError(
      `${this.path}, line ${this.lineOf(odd)}: there ${odd.length === 1 ? 'is 1 cell' : `are ${odd.length} cells`} for ${named} columns.${hint}`,
    );
  }

  private lineOf(row: Row): number {
    const before = this.all.slice(0, this.all.indexOf(row));
    return before.reduce((line, cells) => line + cells.join().split('\n').length, 1);
  }

  /** For messages, such as `log.csv, line 12: "current"`. */
  placeOf(row: number, column: number): string {
    return `${this.path}, line ${this.lineOf(this.rows[row])}: "${this.headings[column]}"`;
  }

  cell(row: number, column: number): string {
    return this.rows[row][column] ?? '';
  }

  /** Undefined for a cell that holds no finite number. */
  number(row: number, column: number): number | undefined {
    return numberIn(this.cell(row, column), (cell) => {
      const mark = this.options.decimal ?? this.markIn(column) ?? this.markIn('file');
      if (mark) return mark;
      if (cell.includes('.')) return '.';
      if (this.delimiter === ';') return ',';
      throw new InputError(
        `${this.placeOf(row, column)} is "${cell}", where the comma may mark decimals or thousands. Give the decimal mark with --decimal or { decimal: ',' }.`,
      );
    });
  }

  private markIn(part: number | 'file'): DecimalMark | undefined {
    if (!this.marks.has(part)) {
      const cells = part === 'file' ? this.rows.flat() : this.rows.map((row) => row[part] ?? '');
      this.marks.set(part, markShownBy(cells));
    }
    return this.marks.get(part);
  }
}
