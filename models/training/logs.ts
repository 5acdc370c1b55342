import { resolve } from 'node:path';
import { type LogOptions, readLog } from '../../blocks/logs/index.ts';
import { looseName } from '../../blocks/names.ts';
import { checkSettings, InputError } from '../../engine/errors.ts';
import { type Column, columnNames, type DataSet } from './data.ts';

export interface LogDataOptions<Output extends string> extends LogOptions {
  /** Columns, or inputs derived from them: `rate(speed)`, `abs(left)`. */
  inputs: readonly string[];
  outputs: readonly Output[];
}

/** A data set from logs, one run a file. Its columns keep the names as they are asked for, less any unit. */
export function logData<Output extends string>(
  files: string | readonly string[],
  settings: LogDataOptions<Output>,
): DataSet<Output> {
  const { inputs, outputs, ...options } = checkSettings(
    'log',
    settings,
    'inputs outputs columns decimal time timeUnit period',
  );
  const paths = [files].flat();
  const places = paths.map((path) => resolve(path));
  const twice = paths.find((_, index) => places.indexOf(places[index]) < index);
  if (paths.length === 0 || twice) throw new InputError(twice ? `${twice} is given twice.` : 'Give at least one log.');
  const names = columnNames({ inputs, outputs });
  const logs = paths.map((path) => {
    const log = readLog(path, options);
    return names.map((name) => log.column(name));
  });
  const runs = logs.map(([first]) => first.values.length);
  const columns = names.map((asked, index): Column => {
    const [{ name, unit }, values] = [logs[0][index], new Float64Array(runs.reduce((sum, rows) => sum + rows))];
    let filled = 0;
    for (const [file, { [index]: part }] of logs.entries()) {
      if (part.unit !== unit)
        throw new InputError(
          `"${asked}" has ${described(unit)} in ${paths[0]}, but ${described(part.unit)} in ${paths[file]}. Give both headers their unit.`,
        );
      values.set(part.values, filled);
      filled += part.values.length;
    }
    return { name: looseName(asked) === looseName(name) ? asked : name, unit, values };
  });
  return { inputs: columns.slice(0, inputs.length), outputs: columns.slice(inputs.length) as Column<Output>[], runs };
}

const described = (unit?: string): string => (unit ? `the unit ${unit}` : 'no unit');
