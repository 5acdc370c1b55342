import { encodingHint, InputError, unknownName } from '../../engine/errors.ts';
import { nanoseconds } from '../../engine/time.ts';
import { conversionFactor, type Quantity } from '../../engine/units.ts';
import { derivationIn } from '../derived-inputs.ts';
import { looseName } from '../names.ts';
import { badCell, isStamp, isValue } from './cells.ts';
import { spreadOverCoarseClock } from './coarse-clock.ts';
import { type Heading, headingOf, inWorkingUnit, isTimeName, timeUnitIn } from './headings.ts';
import { secondsOfStamps } from './stamps.ts';
import { Table, type TableOptions } from './table.ts';

export interface LogOptions extends TableOptions {
  /** The column with the time. Default: the one called time, timestamp or the like, or the one with date-times. */
  time?: string;
  /** The unit of a time column whose heading gives none, such as `ms`. */
  timeUnit?: string;
  /** The time between rows, for a log without a time column. */
  period?: Quantity;
}

export interface LogColumn {
  readonly name: string;
  readonly unit?: string;
  readonly values: Float64Array;
}

/** A table of measurements. A column is read when it is asked for, so a column of notes does no harm. */
export class Log {
  /** The columns' names, less their units. */
  readonly names: readonly string[];
  /** The index of the time column, or −1. */
  readonly timeColumn: number;
  private readonly table: Table;
  private readonly headings: Heading[];
  private readonly read = new Map<number, LogColumn>();

  constructor(
    readonly path: string,
    private readonly options: LogOptions = {},
  ) {
    this.table = new Table(path, options);
    const headings = this.table.headings.map(headingOf);
    // "Current (A)" and "Current (B)" are two motors, and keep their whole headings as names.
    const isShared = (name: string): boolean => headings.filter((other) => other.name === name).length > 1;
    this.headings = headings.map((heading, index) =>
      isShared(heading.name) ? { ...heading, name: this.table.headings[index] } : heading,
    );
    this.names = this.headings.map(({ name }) => name);
    this.timeColumn = options.time === undefined ? this.likeliestTime() : this.indexOf(options.time);
    if (this.timeColumn >= 0) this.refuseFooter();
    const { timeUnit } = options;
    if (timeUnit === undefined || this.timeColumn < 0) return;
    const [heading, given] = [this.headings[this.timeColumn], inWorkingUnit(timeUnit)];
    if (given.unit !== 's') throw new InputError(`The time unit is "${timeUnit}". Give one such as s or ms.`);
    if (heading.unit === undefined) this.headings[this.timeColumn] = { ...heading, ...given };
  }

  get rows(): number {
    return this.table.rows.length;
  }

  private likeliestTime(): number {
    const named = this.headings.findIndex(
      ({ name, unit }) => isTimeName(name) && (!unit || conversionFactor(unit, 's')),
    );
    return named >= 0
      ? named
      : this.names.findIndex(
          (_, column) => isStamp(this.table.cell(0, column)) && this.table.cell(0, column).includes(':'),
        );
  }

  /** Training may never read the time, and would then learn from a summary whose label is missing or unknown. */
  private refuseFooter(): void {
    const { table, timeColumn, rows } = this;
    const hasTime = (row: number): boolean => isValue(table.cell(row, timeColumn));
    if (hasTime(rows - 1) || !hasTime(0) || !hasTime(1)) return;
    const cell = table.cell(rows - 1, timeColumn);
    throw new InputError(
      `${table.placeOf(rows - 1, timeColumn)} is ${cell ? JSON.stringify(cell) : 'empty'}, so this last row has no time. If it holds totals or a note, remove it.`,
    );
  }

  private matches(name: string): number[] {
    const where = (same: (a: string) => boolean): number[] =>
      this.names.flatMap((own, column) => (same(own) || same(this.table.headings[column]) ? column : []));
    const exact = where((own) => own === name);
    return exact.length > 0 ? exact : where((own) => looseName(own) === looseName(name));
  }

  /** Finds a column by its name or its whole heading, in any letter case. */
  indexOf(name: string): number {
    const [column, twin] = this.matches(name);
    if (column === undefined) throw unknownName(`column in ${this.path} called`, name, this.names.filter(Boolean));
    if (twin !== undefined)
      throw new InputError(
        `${this.path} has two columns called "${name}". Rename one, or name them all with --columns or { columns }.`,
      );
    return column;
  }

  /** Whether a column holds words alone. */
  isText(column: number): boolean {
    return !this.table.rows.some((row) => isValue(row[column] ?? ''));
  }

  /** A column in its working unit, such as A for `Current (mA)`, or one derived from it, such as `rate(speed)`. */
  column(name: string): LogColumn {
    const derived = this.matches(name).length === 0 ? derivationIn(name) : undefined;
    if (!derived) return this.columnAt(this.indexOf(name));
    const { kind, derivation } = derived;
    const source = this.column(derived.source);
    return {
      name: `${kind}(${source.name})`,
      unit: derivation.unit(source.unit),
      values: derivation.ofColumn(source.values, () => this.seconds()),
    };
  }

  columnAt(column: number): LogColumn {
    const { table } = this;
    const { name, unit, factor } = this.headings[column];
    if (!this.read.has(column)) {
      const hasStamps = column === this.timeColumn && isStamp(table.cell(0, column));
      this.read.set(
        column,
        hasStamps
          ? { name, unit: 's', values: secondsOfStamps(table, column) }
          : { name, unit, values: this.numbers(column, factor) },
      );
    }
    return this.read.get(column) as LogColumn;
  }

  private numbers(column: number, factor: number): Float64Array {
    const { table } = this;
    // 604.5 / 1000 is the double nearest to 0.6045, and 604.5 × 0.001 need not be.
    const [times, over] = Number.isInteger(1 / factor) ? [1, 1 / factor] : [factor, 1];
    return new Float64Array(this.rows).map((_, row) => {
      const value = table.number(row, column);
      if (value === undefined)
        throw badCell(table.placeOf(row, column), table.cell(row, column), 'which is not a number');
      return (value * times) / over;
    });
  }

  /** Each row's time in seconds since the first. */
  seconds(): Float64Array {
    const { period } = this.options;
    if (period !== undefined) {
      const step = nanoseconds(period, 'The period');
      return new Float64Array(this.rows).map((_, row) => (row * step) / 1e9);
    }
    if (this.timeColumn < 0)
      throw new InputError(
        `${this.path} has no time column. Name it with --time or { time }, or give the time between rows with --period or { period: '5 ms' }.${encodingHint(this.names.join())}`,
      );
    const column = this.columnAt(this.timeColumn);
    const { values } = column;
    const back = values.findIndex((value, row) => value < values[row - 1]);
    if (back >= 0) {
      const [now, before] = [back, back - 1].map((row) => this.table.cell(row, this.timeColumn));
      throw new InputError(
        `${this.table.placeOf(back, this.timeColumn)} goes back from ${before} to ${now}. Put each run in a file of its own, in order of time.`,
      );
    }
    const factor = this.secondsAUnit(column);
    return spreadOverCoarseClock(values.map((value) => (value - values[0]) * factor));
  }

  private secondsAUnit({ name, unit, values }: LogColumn): number {
    const given = unit ?? timeUnitIn(name);
    const { unit: working, factor } = inWorkingUnit(given ?? 's');
    if (working !== 's')
      throw new InputError(`${this.path}: the time column "${name}" is in ${unit}, which is not a time.`);
    if (given) return factor;
    // Clocks that count from 1970 show their unit by their size.
    const sinceEpoch = [1, 1e-3, 1e-6, 1e-9].find((each) => values[0] * each > 1e9 && values[0] * each < 4e9);
    if (sinceEpoch) return sinceEpoch;
    const step = (values[values.length - 1] - values[0]) / (values.length - 1);
    // A spreadsheet keeps a date-time as days since 1900.
    const mayBeDays = values[0] > 36_526 && values[0] < 73_051 && step < 9e-4;
    if (!mayBeDays && !(step >= 2 && values.every(Number.isInteger))) return 1;
    const [other, symbol] = mayBeDays ? ['days', 'day'] : ['milliseconds', 'ms'];
    throw new InputError(
      `${this.path}: "${name}" rises by ${Number(step.toPrecision(3))} a row, which may be seconds or ${other}. Say which with --time-unit or { timeUnit: '${symbol}' }, or head the column "${name} (${symbol})".`,
    );
  }
}
