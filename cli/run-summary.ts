import type { RunResult } from '../engine/index.ts';
import { count, readableTime, shortNumber, table } from './output.ts';

const MOST_ELEMENTS = 8;

function shown(value: number | number[]): string {
  if (!Array.isArray(value)) return shortNumber(value);
  return `[${value.slice(0, MOST_ELEMENTS).map(shortNumber).join(', ')}${value.length > MOST_ELEMENTS ? ', …' : ''}]`;
}

/** How a run ended, and its final values. */
export function describeRun({ stopped, failed, ticks, time, final, units, checks }: RunResult): string[] {
  const ending = failed ? `Failed (${stopped})` : stopped === 'duration' ? 'Finished' : `Stopped (${stopped})`;
  const rows = Object.entries(final).map(([name, value]) => [
    name,
    `${shown(value)} ${Object.hasOwn(units, name) ? units[name] : ''}`,
  ]);
  const verdicts = checks?.map(({ name, status, message }) => [
    name,
    status === 'undecided' ? `${status}. ${message}` : status,
  ]);
  return [
    `${ending} after ${count(ticks, 'tick')}, at t = ${readableTime(time)}.`,
    '',
    ...table(rows),
    ...(verdicts ? ['', 'Checks:', ...table(verdicts)] : []),
  ];
}
