import type { DecimalMark } from '../blocks/logs/cells.ts';
import { headingOf } from '../blocks/logs/headings.ts';
import { Table } from '../blocks/logs/table.ts';
import { InputError, messageOf } from '../engine/errors.ts';
import type { Scenario } from '../engine/index.ts';
import { paramValue } from '../engine/settings.ts';
import { conversion, rescaled } from '../engine/units.ts';
import { isParam, paramUnit, withUnit } from './range.ts';

/** Headings of columns that are for people. Any other unknown heading may be a misspelt setting. */
const NOTES = /^(remarks?|notes?|comments?|description|name|label|case|id)$/i;
const TOTAL = /^(grand |sub-?)?totals?:?$/i;
const SUMMARY = /^(sum|average|avg|mean):?$/i;

/** A spreadsheet's row of totals has numbers like any other, and would be run as a case. */
function refuseTotals(table: Table, column: number, isNote: boolean): void {
  const last = table.rows.length - 1;
  const row = table.rows.findIndex((_, row) => {
    const text = table.cell(row, column);
    return row === last ? TOTAL.test(text) || (isNote && SUMMARY.test(text)) : isNote && TOTAL.test(text);
  });
  if (row >= 0)
    throw new InputError(
      `${table.placeOf(row, column)} is "${table.cell(row, column)}", so this row seems to sum up others. Remove it, or label it otherwise if it is a case.`,
    );
}

/** A column for each name of a CSV file that has a case in each row. A parameter's column holds its numbers. */
export function readCases(scenario: Scenario, path: string, decimal?: DecimalMark): [string, (number | string)[]][] {
  const table = new Table(path, { decimal, keepsTotals: true });
  const known = [
    ...Object.keys({ ...scenario.params, ...scenario.options }),
    ...'floor robot map tick duration seed'.split(' '),
  ];
  const names: string[] = [];
  const isNote = table.headings.map(
    (heading) =>
      heading === '' || (NOTES.test(heading) && !known.some((each) => each.toLowerCase() === heading.toLowerCase())),
  );
  for (const column of isNote.keys()) refuseTotals(table, column, isNote[column]);
  if (isNote.every(Boolean)) throw new InputError(`${path} has no column for a setting. Known: ${known.join(', ')}.`);
  return table.headings.flatMap((heading, column) => {
    // A column with no heading is a spreadsheet's margin or its row numbers, or else a setting that lost its name.
    if (heading === '' && table.rows.some((_, row) => !/^\d*$/.test(table.cell(row, column))))
      throw new InputError(`Column ${column + 1} of ${path} has no heading. Name its setting, or call it "Notes".`);
    if (isNote[column]) return [];
    const { name: given, unit, factor } = headingOf(heading);
    const name = known.includes(given)
      ? given
      : (known.find((each) => each.toLowerCase() === given.toLowerCase()) ?? given);
    if (names.includes(name)) throw new InputError(`${path} has two columns for "${name}".`);
    names.push(name);

    const own = isParam(scenario, name) ? paramUnit(scenario, name) : undefined;
    const step = own && unit ? conversion(unit, own) : { factor: 1, offset: 0 };
    if (!step) throw new InputError(`The unit of "${heading}" in ${path} is ${unit}, which cannot be given in ${own}.`);
    const [scale, { offset }] = [factor * step.factor, step];
    // Elsewhere "3,1" may be a cell of a map, and must stay as it is.
    const isNumeric = isParam(scenario, name) || typeof scenario.options[name] === 'number' || unit || name === 'seed';
    const values = table.rows.map((_, row) => {
      const [text, number] = [table.cell(row, column), isNumeric ? table.number(row, column) : undefined];
      if (text === '') throw new InputError(`${table.placeOf(row, column)} is empty. Give every case a value.`);
      const value = number === undefined ? text : rescaled(number, scale, offset);
      if (!isParam(scenario, name)) return typeof value === 'number' ? withUnit(value, unit) : value;
      try {
        return unit && typeof value === 'number' ? value : paramValue(name, value, own);
      } catch (error) {
        throw new InputError(`${table.placeOf(row, column)} cannot be read. ${messageOf(error)}`);
      }
    });
    return [[name, values]];
  });
}
