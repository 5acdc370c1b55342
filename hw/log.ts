import { columnsOf } from '../engine/compile/program.ts';
import { PartialFile } from '../engine/files.ts';
import { csvHeader, csvRows } from '../engine/run/csv.ts';
import { tickClock } from '../engine/time.ts';
import type { SessionListeners } from './session.ts';

/** A rig's CSV log, if it has one. It is opened as the run starts, so a device that never answers costs no earlier log. */
export class Log {
  /** The caller's listeners, with the log's own before them. */
  readonly listeners: SessionListeners;
  private file?: PartialFile;
  private unwritten = '';

  /** A live run keeps no characters back, so that a crash loses no row. */
  constructor(path: string | undefined, mostKeptBack: number, listeners: SessionListeners) {
    this.listeners = listeners;
    if (path === undefined) return;
    let columns: string[];
    let secondsAt: (tick: number) => number;
    this.listeners = {
      onStart: (simulation, wiring) => {
        [columns, secondsAt] = [columnsOf(simulation.program.outputs), tickClock(simulation.program.tickNs)];
        this.unwritten = csvHeader(['time', ...columns]);
        this.file = new PartialFile(path);
        listeners.onStart?.(simulation, wiring);
      },
      onRows: (rows) => {
        this.unwritten += csvRows(rows, columns.length, secondsAt);
        if (this.unwritten.length > mostKeptBack) this.flush();
        listeners.onRows?.(rows);
      },
      onTick: listeners.onTick,
    };
  }

  finish(): void {
    this.flush();
    this.file?.finish();
  }

  /** Leaves the rows so far as `X.partial`. */
  abandon(): void {
    this.flush();
    this.file?.abandon();
  }

  private flush(): void {
    this.file?.append(this.unwritten);
    this.unwritten = '';
  }
}
