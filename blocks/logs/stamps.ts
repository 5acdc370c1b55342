import { InputError } from '../../engine/errors.ts';
import { badCell, stampIn } from './cells.ts';
import type { Table } from './table.ts';

const DAY = 86_400;

/** Seconds since 1970, or NaN for a day that does not exist. */
function midnightOf(year: number, month: number, day: number): number {
  const date = new Date(Date.UTC(year < 100 ? 2000 + year : year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() / 1000 : Number.NaN;
}

/** Seconds since the first row, with NaN for each cell that is no time. A stamp without a zone is taken as written. */
function elapsed(table: Table, column: number, isDayFirst: boolean): Float64Array {
  const seconds = new Float64Array(table.rows.length).fill(Number.NaN);
  let [origin, today, lastClock] = [[0, 0], 0, 0];
  for (let row = 0; row < seconds.length; row++) {
    const [, a, , b, c, hours, minutes = 0, rest = '0', half, zoneHours = '0', zoneMinutes = 0] =
      stampIn(table.cell(row, column)) ?? [];
    const [second, fraction = 0] = rest.split(/[.,]/);
    if ((a ?? hours) === undefined || +minutes > 59 || +second > 60) break;
    const hour = half ? (+hours % 12) + (/p/i.test(half) ? 12 : 0) : +(hours ?? 0);
    const clock =
      (hour - +zoneHours) * 3600 + (+minutes - (zoneHours[0] === '-' ? -zoneMinutes : +zoneMinutes)) * 60 + +second;
    if (a) today = a.length > 2 ? midnightOf(+a, +b, +c) : isDayFirst ? midnightOf(+c, +b, +a) : midnightOf(+c, +a, +b);
    else if (clock < lastClock - DAY / 2) today += DAY;
    lastClock = clock;
    // Whole seconds and fractions are subtracted apart, since a double near 2e9 has no room for nanoseconds.
    const parts = [today + clock, Number(`0.${fraction}`)];
    if (row === 0) origin = parts;
    seconds[row] = parts[0] - origin[0] + (parts[1] - origin[1]);
  }
  return seconds;
}

/** A column of date-times or times of day, as seconds since its first row. */
export function secondsOfStamps(table: Table, column: number): Float64Array {
  const first = table.cell(0, column);
  if (/^\d+:\d\d$/.test(first))
    throw new InputError(
      `${table.placeOf(0, column)} is "${first}", which may be hours or minutes. Write times as 00:01:30, or as seconds.`,
    );
  const orders = /^\d\d?[-/]/.test(first) ? [true, false] : [true];
  const readings = orders.map((isDayFirst) => elapsed(table, column, isDayFirst));
  const [chosen, other] = readings.filter((seconds) => !seconds.includes(Number.NaN));
  if (!chosen) {
    const row = Math.max(...readings.map((seconds) => seconds.findIndex(Number.isNaN)));
    throw badCell(
      table.placeOf(row, column),
      table.cell(row, column),
      'which is not a time such as 2024-03-22 02:15:01',
    );
  }
  const differs = other ? other.findIndex((seconds, row) => seconds !== chosen[row]) : -1;
  if (differs < 0) return chosen;
  throw new InputError(
    `${table.placeOf(differs, column)} is "${table.cell(differs, column)}", where the day or the month may come first. Write dates as 2024-03-22.`,
  );
}
