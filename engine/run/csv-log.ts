import { columnsOf, type Program } from '../compile/program.ts';
import { PartialFile } from '../files.ts';
import { tickClock } from '../time.ts';
import { csvHeader, csvRows } from './csv.ts';
import type { Rows } from './drive.ts';

/** A CSV file of every tick's logged signals. */
export class CsvLog {
  private readonly columns: string[];
  private readonly secondsAt: (tick: number) => number;
  private readonly file: PartialFile;
  private unwritten: string;

  /** By default no characters are kept back, so that a crash loses no row. */
  constructor(
    path: string,
    { outputs, tickNs }: Program,
    private readonly mostKeptBack = 0,
  ) {
    [this.columns, this.secondsAt] = [columnsOf(outputs), tickClock(tickNs)];
    this.unwritten = csvHeader(['time', ...this.columns]);
    this.file = new PartialFile(path);
    this.flush();
  }

  add(rows: Rows): void {
    this.unwritten += csvRows(rows, this.columns.length, this.secondsAt);
    if (this.unwritten.length > this.mostKeptBack) this.flush();
  }

  finish(): void {
    this.flush();
    this.file.finish();
  }

  /** Leaves the rows so far as `X.partial`. */
  abandon(): void {
    this.flush();
    this.file.abandon();
  }

  private flush(): void {
    const text = this.unwritten;
    // Emptied first, so that text which a full disk took in part is not written again.
    this.unwritten = '';
    this.file.append(text);
  }
}
