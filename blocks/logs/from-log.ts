import { statSync } from 'node:fs';
import { checkSettings, choose, InputError } from '../../engine/errors.ts';
import { onFile } from '../../engine/files.ts';
import { defineBlock, op, type Signal, stopWhen, subsystem, type Value } from '../../engine/index.ts';
import { besideCaller } from '../../engine/places.ts';
import { Log, type LogOptions } from './log.ts';

export interface ReplayOptions extends LogOptions {
  /** Between rows, go in a straight line (the default) or hold the last. */
  interpolation?: 'linear' | 'hold';
}

/** Reads a log. A relative path starts from the file that calls this. */
export function readLog(file: string, options: ReplayOptions = {}): Log {
  return new Log(
    besideCaller(file),
    checkSettings('log', options, 'columns decimal time timeUnit period interpolation'),
  );
}

const LOGS_KEPT = 8;
const recent = new Map<string, Log>();

/** A diagram is traced several times, and a sweep traces each variant. */
function unchangedOrRead(file: string, options: ReplayOptions): Log {
  const path = besideCaller(file);
  const { mtimeMs, ctimeMs, size } = onFile('read', path, () => statSync(path));
  const key = JSON.stringify([path, mtimeMs, ctimeMs, size, options]);
  if (!recent.has(key)) recent.set(key, readLog(path, options));
  if (recent.size > LOGS_KEPT) recent.delete(recent.keys().next().value as string);
  return recent.get(key) as Log;
}

/**
 * The last row at or before `now`. Equal slices of time each know their first candidate, and a binary search does the
 * rest, so a tick costs a few reads however long the log is and however unevenly it was sampled.
 */
function rowAt(times: Float64Array, now: Value): Value {
  const slice = Math.ceil(times[times.length - 1] / times.length) || 1;
  const firsts = new Float64Array(times.length + 2);
  let widest = 0;
  for (let index = 1, row = 0; index < firsts.length; index++) {
    while (times[row + 1] < index * slice) row++;
    firsts[index] = row;
    widest = Math.max(widest, row - firsts[index - 1]);
  }
  let row = op.table(firsts, op.div(now, slice));
  for (let leap = 2 ** Math.floor(Math.log2(widest)); leap >= 1; leap /= 2) {
    const ahead = op.add(row, leap);
    row = op.select(op.le(op.table(times, ahead), now), ahead, row);
  }
  return row;
}

/**
 * Replays a measured log, resampled to the tick, as a record of signals that go by their columns' names in any letter
 * case. Time starts at its first row, and the run stops with "log ended" on the last tick that the log covers.
 *
 * @example
 * const { used } = fromLog('./drive.csv').current.pipe(battery({ capacity: '2600 mAh' }));
 */
export function fromLog(file: string, options: ReplayOptions = {}): Record<string, Signal> {
  const isLinear = choose('interpolation', options.interpolation ?? 'linear', { linear: true, hold: false });
  const log = unchangedOrRead(file, options);
  const times = log.seconds().map((seconds) => Math.round(seconds * 1e9));
  const signals = subsystem('Log', () => {
    const { ended, ...position } = defineBlock('Position', {
      output(_input, _state, { tick, tickNs, dt }) {
        const now = op.mul(tick, tickNs);
        const row = rowAt(times, now);
        const [from, to] = [op.table(times, row), op.table(times, op.add(row, 1))];
        return {
          row,
          share: isLinear ? op.select(op.gt(to, from), op.div(op.sub(now, from), op.sub(to, from)), 0) : 0,
          ended: op.gt(op.add(now, Math.round(dt * 1e9)), times[times.length - 1]),
        };
      },
    })();
    stopWhen(ended, 'log ended');
    return log.names.map((name, column) => replayed(log, column, name || 'Column', position));
  });

  // A column that cannot be read is an error only once it is used. The time and columns of words are not listed.
  const signalAt = (column: number): Signal => {
    if (signals[column] instanceof InputError) throw signals[column];
    return signals[column];
  };
  const listed = log.names.filter((name, column) => name && column !== log.timeColumn && !log.isText(column));
  return new Proxy<Record<string, Signal>>(Object.fromEntries(listed.map((name) => [name, undefined as never])), {
    get: (record, name) =>
      typeof name === 'symbol' || (!listed.includes(name) && name in Object.prototype)
        ? Reflect.get(record, name)
        : signalAt(log.indexOf(name)),
  });
}

function replayed(
  log: Log,
  column: number,
  name: string,
  position: Record<'row' | 'share', Signal>,
): Signal | InputError {
  try {
    const { values, unit } = log.columnAt(column);
    return defineBlock('Column', {
      name,
      output({ row, share }: Record<'row' | 'share', Value>) {
        const [from, to] = [op.table(values, row), op.table(values, op.add(row, 1))];
        return op.withUnit(op.add(from, op.mul(share, op.sub(to, from))), unit);
      },
    })(position);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
