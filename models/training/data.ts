import type { Channel } from '../../blocks/neural.ts';
import { checkSettings, InputError, unknownName } from '../../engine/errors.ts';
import { meanOf } from '../vectors.ts';
import type { Samples } from './perceptron.ts';

export interface Column<Name extends string = string> {
  readonly name: Name;
  readonly unit?: string;
  readonly values: ArrayLike<number>;
}

/** Columns of equal length. */
export interface DataSet<Output extends string = string> {
  readonly inputs: readonly Column[];
  readonly outputs: readonly Column<Output>[];
  /** For time series: how many rows each log has, in order. Without it the rows are taken to be independent. */
  readonly runs?: readonly number[];
}

const FEWEST_ROWS = 5;

/** The number of rows, once the data are found fit to train on. */
export function checkData({ inputs, outputs, runs }: DataSet): number {
  if (!(inputs?.length > 0 && outputs?.length > 0))
    throw new InputError('Training needs at least one input and one output.');
  const columns = [...inputs, ...outputs];
  const rows = columns[0].values.length;
  for (const [index, { name, values }] of columns.entries()) {
    if (columns.findIndex((other) => other.name === name) < index)
      throw new InputError(`"${name}" is given twice among the inputs and outputs.`);
    if (values.length !== rows)
      throw new InputError(`"${name}" has ${values.length} rows, and "${columns[0].name}" has ${rows}.`);
    for (let row = 0; row < rows; row++) {
      if (!(Number.isFinite(values[row]) && Math.abs(values[row]) < 1e100))
        throw new InputError(`"${name}" is ${values[row]} in row ${row + 1}, which cannot be trained on.`);
    }
  }
  if (rows < FEWEST_ROWS) throw new InputError(`Training needs at least ${FEWEST_ROWS} rows, and there are ${rows}.`);
  if (runs && runs.reduce((sum, length) => sum + length, 0) !== rows)
    throw new InputError(`The lengths in "runs" must add up to the ${rows} rows.`);
  const flat = outputs.find(({ values }) => isConstant(values));
  if (flat)
    throw new InputError(`The output "${flat.name}" is ${flat.values[0]} in every row, so there is nothing to learn.`);
  return rows;
}

export function isConstant(values: ArrayLike<number>): boolean {
  for (let row = 1; row < values.length; row++) if (values[row] !== values[0]) return false;
  return true;
}

/** A column's mean and sample standard deviation. */
export function channelOf<Name extends string>({ name, unit, values }: Column<Name>): Channel<Name> {
  const label = { name, ...(unit && { unit }) };
  if (isConstant(values)) return { ...label, mean: values[0], std: 1 };
  const mean = meanOf(values);
  let squares = 0;
  for (let row = 0; row < values.length; row++) squares += (values[row] - mean) * (values[row] - mean);
  return { ...label, mean, std: Math.sqrt(squares / (values.length - 1)) };
}

export function normalised(column: Column): Float64Array {
  const { mean, std } = channelOf(column);
  const values = new Float64Array(column.values);
  for (let row = 0; row < values.length; row++) values[row] = (values[row] - mean) / std;
  return values;
}

export const samplesOf = ({ inputs, outputs }: DataSet): Samples => ({
  inputs: inputs.map(normalised),
  targets: outputs.map(normalised),
});

export function columnNames({ inputs, outputs }: Record<'inputs' | 'outputs', readonly string[]>): string[] {
  if ([inputs, outputs].every((names) => Array.isArray(names) && names.length > 0)) return [...inputs, ...outputs];
  throw new InputError("List the columns to train on, as in { inputs: ['speed'], outputs: ['current'] }.");
}

/** A data set from one record a row, such as `{ size: 6, steps: 388 }`. */
export function dataSet<Output extends string>(
  rows: readonly Readonly<Record<string, number>>[],
  names: { inputs: readonly string[]; outputs: readonly Output[]; units?: Readonly<Record<string, string>> },
): DataSet<Output> {
  const { inputs, outputs, units = {} } = checkSettings('data set', names, 'inputs outputs units');
  const known = Object.keys(rows[0] ?? {});
  const stray = [...columnNames(names), ...Object.keys(units)].find((name) => !known.includes(name));
  if (rows.length > 0 && stray !== undefined) throw unknownName('column in the first row called', stray, known);
  const column = <Name extends string>(name: Name): Column<Name> => ({
    name,
    unit: units[name],
    values: rows.map((row) => row[name]),
  });
  return { inputs: inputs.map(column), outputs: outputs.map(column) };
}
