import { count, readableTime, shortNumber, unitOf } from '../engine/format.ts';
import type { RunResult } from '../engine/index.ts';
import type { Sparklines } from '../view/sparklines.ts';
import { table } from './output.ts';

const MOST_ELEMENTS = 8;

function shown(value: number | number[]): string {
  if (!Array.isArray(value)) return shortNumber(value);
  return `[${value.slice(0, MOST_ELEMENTS).map(shortNumber).join(', ')}${value.length > MOST_ELEMENTS ? ', …' : ''}]`;
}

function plotted(name: string, plots?: Sparklines): string {
  const plot = plots?.of(name);
  return plot ? `${plot.line}  ${shortNumber(plot.least)} to ${shortNumber(plot.most)}` : '';
}

export function describeEnding({ stopped, failed, ticks, time }: RunResult): string {
  const ending = failed ? `Failed (${stopped})` : stopped === 'duration' ? 'Finished' : `Stopped (${stopped})`;
  return `${ending} after ${count(ticks, 'tick')}, at t = ${readableTime(time)}.`;
}

/** How a run ended, and its final values, each with a small plot if it has one. */
export function describeRun(result: RunResult, plots?: Sparklines): string[] {
  const { final, units, checks } = result;
  const rows = Object.entries(final).map(([name, value]) => [
    name,
    `${shown(value)} ${unitOf(units, name) ?? ''}`,
    plotted(name, plots),
  ]);
  const verdicts = checks?.map(({ name, status, message }) => [
    name,
    status === 'undecided' ? `${status}. ${message}` : status,
  ]);
  return [describeEnding(result), '', ...table(rows), ...(verdicts ? ['', 'Checks:', ...table(verdicts)] : [])];
}
