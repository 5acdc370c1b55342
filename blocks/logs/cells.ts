import { encodingHint, InputError } from '../../engine/errors.ts';
import { parseNumber } from '../../engine/units.ts';

export type DecimalMark = '.' | ',';

/** A date, a time of day, or both. */
const STAMP =
  /^(?:(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})(?:[T_\s,]+|$))?(?:(\d{1,3}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([ap]m)?\s*(?:Z|UTC|GMT)?(?:([-+]\d\d):?(\d\d)?)?)?$/i;

const MONTHS = 'january february march april may june july august september october november december';
/** 22-Mar-2024, 22 March 24, 2024-Mar-22 or Mar 22, 2024, after any weekday. */
const NAMED_DATE =
  /^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:(\d{1,4})[-/. ]{0,2}([a-z]{3,9})|([a-z]{3,9})[-/. ]{1,2}(\d\d?)(?!\d))[-/., ]{0,2}(\d{4}|\d\d?)(?![\d:])/i;

/** Rewrites a date that names its month as 2024-3-22. A year of two digits is taken to come last, as in Excel. */
function withNumericDate(cell: string): string {
  const found = NAMED_DATE.exec(cell);
  if (!found) return cell;
  const [name, first, last] = [(found[2] ?? found[3]).toLowerCase(), found[1] ?? found[4], found[5]];
  const month = MONTHS.split(' ').findIndex((each) => each.startsWith(name)) + 1;
  const [year, day] = first.length > 2 ? [first, last] : [last.padStart(4, '20'), first];
  return month > 0 ? `${year}-${month}-${day}${cell.slice(found[0].length)}` : cell;
}

/** The parts of a date-time, with any date in numbers. */
export const stampIn = (cell: string): RegExpExecArray | null => STAMP.exec(cell) ?? STAMP.exec(withNumericDate(cell));

export const isStamp = (cell: string): boolean => cell !== '' && stampIn(cell) !== null;

/** Whether a cell is a number or a time, as opposed to a heading. */
export const isValue = (cell: string): boolean => /^[-+−]?[.,]?\d[\d.,'\s]*(e[-+]?\d+)?$/i.test(cell) || isStamp(cell);

/** One mark with three digits after it is a decimal mark or a thousands separator. */
const AMBIGUOUS = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;
const NUMERALS: Record<DecimalMark, RegExp> = {
  '.': /^[-+−]?(\d*|[1-9]\d{0,2}([,'’\s]\d{3})+)(\.\d*)?(e[-+]?\d+)?$/i,
  ',': /^[-+−]?(\d*|[1-9]\d{0,2}([.'’\s]\d{3})+)(,\d*)?(e[-+]?\d+)?$/i,
};

function withMark(cell: string, mark: DecimalMark): number | undefined {
  if (!NUMERALS[mark].test(cell)) return undefined;
  return parseNumber(
    cell
      .replace(mark === '.' ? /[,'’\s]/g : /[.'’\s]/g, '')
      .replace(',', '.')
      .replace('−', '-'),
  );
}

/** The decimal mark that these cells leave no doubt about. Undefined if they show neither, or both. */
export function markShownBy(cells: Iterable<string>): DecimalMark | undefined {
  const shown = new Set<DecimalMark>();
  for (const cell of cells) {
    const [point, comma] = [NUMERALS['.'].test(cell), NUMERALS[','].test(cell)];
    if (point !== comma) shown.add(point ? '.' : ',');
  }
  return shown.size === 1 ? [...shown][0] : undefined;
}

/** The finite number in a cell. `markFor` is asked only about a cell such as 1,234. */
export function numberIn(cell: string, markFor: (cell: string) => DecimalMark): number | undefined {
  const value = AMBIGUOUS.test(cell)
    ? withMark(cell, markFor(cell))
    : (parseNumber(cell) ?? withMark(cell, ',') ?? withMark(cell, '.'));
  return Number.isFinite(value) ? value : undefined;
}

const LONGEST_QUOTE = 40;

export const badCell = (place: string, cell: string, problem: string): InputError =>
  new InputError(
    `${place} is ${cell === '' ? 'empty' : `${JSON.stringify(cell.slice(0, LONGEST_QUOTE))}, ${problem}`}. Mend that cell or remove its line.${encodingHint(cell)}`,
  );
