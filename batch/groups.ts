import { tidy } from '../engine/tidy.ts';
import { levelAt } from './design.ts';
import type { Job, JobFactor } from './job.ts';
import { type Moments, RunningMoments } from './statistics.ts';

/** A varied name's value in a group. A parameter with many values is cut into intervals. */
export type GroupValue = number | string | { readonly from: number; readonly to: number };

export interface Group {
  readonly varied: Record<string, GroupValue>;
  readonly runs: number;
  readonly failed: number;
  /** Final values, over the group's runs that did not fail. */
  readonly signals: Record<string, Moments>;
}

const MOST_VALUES = 100;
const INTERVALS = 10;
const MOST_COMBINATIONS = 256;

interface Classes {
  readonly name: string;
  readonly values: readonly GroupValue[];
  indexAt(point: number): number;
}

function classesOf(factor: JobFactor): Classes {
  const { name, labels, levels } = factor;
  if (labels) return { name, values: labels, indexAt: (point) => levelAt(factor, point) };
  const distinct = new Set<number>();
  for (let index = 0; index < levels.length && distinct.size <= MOST_VALUES; index++) distinct.add(levels[index]);
  if (distinct.size <= MOST_VALUES) {
    const values = [...distinct].sort((a, b) => a - b);
    const indexes = { ...factor, levels: levels.map((level) => values.indexOf(level)) };
    return { name, values, indexAt: (point) => levelAt(indexes, point) };
  }
  return intervalsOf(factor);
}

/** Equal intervals, or equal ratios where the values crowd at the bottom, as those of a logarithmic range do. */
function intervalsOf(factor: JobFactor): Classes {
  const { name, levels } = factor;
  let [least, most, low] = [Infinity, -Infinity, 0];
  for (let index = 0; index < levels.length; index++) {
    if (!Number.isFinite(levels[index])) continue;
    least = Math.min(least, levels[index]);
    most = Math.max(most, levels[index]);
  }
  const firstEdge = least + (most - least) / INTERVALS;
  for (let index = 0; index < levels.length; index++) low += Number(levels[index] < firstEdge);
  const [scale, unscale] = least > 0 && low > levels.length / 3 ? [Math.log, Math.exp] : [Number, Number];
  const [start, span] = [scale(least), scale(most) - scale(least)];
  const shareOf = (level: number): number => (scale(Math.max(least, level)) - start) / span;
  const edge = (index: number): number => tidy(unscale(start + (span * index) / INTERVALS));
  return {
    name,
    values: Array.from({ length: INTERVALS }, (_, index) => ({ from: edge(index), to: edge(index + 1) })),
    indexAt: (point) => Math.min(INTERVALS - 1, Math.floor(shareOf(levelAt(factor, point)) * INTERVALS)),
  };
}

/** The runs of a sweep, told apart by some of the varied names. */
export class Grouping {
  private readonly groups: { runs: number; moments: RunningMoments }[] = [];

  constructor(
    private readonly classes: readonly Classes[],
    private readonly signals: readonly string[],
  ) {}

  at(point: number): { runs: number; moments: RunningMoments } {
    let index = 0;
    for (const { values, indexAt } of this.classes) index = index * values.length + indexAt(point);
    return (this.groups[index] ??= { runs: 0, moments: new RunningMoments(this.signals.length) });
  }

  list(): Group[] {
    return this.groups.flatMap(({ runs, moments }, index) => {
      let rest = index;
      const varied = this.classes.toReversed().map(({ name, values }) => {
        const value = values[rest % values.length];
        rest = Math.floor(rest / values.length);
        return [name, value];
      });
      const signals = moments.count > 0 ? this.signals.map((name, column) => [name, moments.of(column)]) : [];
      return {
        varied: Object.fromEntries(varied.reverse()),
        runs,
        failed: runs - moments.count,
        signals: Object.fromEntries(signals),
      };
    });
  }
}

/** A grouping for each varied name, and one for all together where the combinations are few. */
export function groupingsOf({ factors, signals }: Job): { byName: Grouping[]; together?: Grouping } {
  const classes = factors.map(classesOf);
  const areFew =
    classes.length > 1 && classes.reduce((count, { values }) => count * values.length, 1) <= MOST_COMBINATIONS;
  return {
    byName: classes.map((each) => new Grouping([each], signals)),
    together: areFew ? new Grouping(classes, signals) : undefined,
  };
}
