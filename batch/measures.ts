import { columnsOf, type Program } from '../engine/compile/program.ts';
import { InputError, unknownName } from '../engine/errors.ts';
import { RESULT_STATUS, RESULT_TICKS, RESULT_VALUES } from '../engine/run/batch.ts';
import { outcomeOf } from '../engine/run/outcome.ts';
import { tickClock } from '../engine/time.ts';
import { percentile } from './statistics.ts';
import type { Variant } from './variants.ts';

/** One number that sums up the runs of a point: `used` or `mean(used)`, `median(used)`, `p95(used)`, `max(used)`. */
export interface Measure {
  /** Its column in a row of results, or for a parameter its place in a case. */
  readonly column: number;
  readonly source: 'result' | 'time' | 'case';
  /** The mean, if absent. */
  readonly percent?: number;
  readonly unit?: string;
}

export const STATISTIC = String.raw`mean|median|min|max|p\d+(?:\.\d+)?`;
const NAMED_PERCENTS: Record<string, number> = { min: 0, median: 50, max: 100 };

/** Everything that can be measured. A signal hides `time`, `ticks` or a parameter of its name. */
function measurable({ outputs, params }: Program): Map<string, Measure> {
  const units = outputs.flatMap((port) => port.units);
  const measures = new Map<string, Measure>();
  const add = (name: string, measure: Measure): unknown => measures.has(name) || measures.set(name, measure);
  for (const [index, name] of columnsOf(outputs).entries())
    add(name, { source: 'result', column: RESULT_VALUES + index, unit: units[index] });
  for (const [index, { name, unit }] of params.entries()) add(name, { source: 'case', column: 1 + index, unit });
  add('time', { source: 'time', column: RESULT_TICKS, unit: 's' });
  add('ticks', { source: 'result', column: RESULT_TICKS });
  return measures;
}

export function measureOf(text: string, program: Program): Measure {
  const known = measurable(program);
  const wrapped = known.has(text) ? null : new RegExp(String.raw`^\s*(${STATISTIC})\s*\(\s*(.*?)\s*\)\s*$`).exec(text);
  const [, statistic = 'mean', name = text] = wrapped ?? [];
  const measure = known.get(name);
  if (!measure) throw unknownName('signal', name, [...known.keys()]);
  if (statistic === 'mean') return measure;
  const percent = NAMED_PERCENTS[statistic] ?? Number(statistic.slice(1));
  if (percent > 100) throw new InputError(`"${text}" asks for a percentile above 100.`);
  return { ...measure, percent };
}

/** Sums up the rows that `Batch` gave for points that each ran with `seeds` seeds in a row. */
export class Gauge {
  private readonly values: Float64Array;
  private readonly caseWidth: number;
  private readonly width: number;
  private readonly secondsAt: (tick: number) => number;

  constructor(
    private readonly variant: Variant,
    private readonly seeds: number,
  ) {
    const { params, outputs, tickNs } = variant.compiled.program;
    this.values = new Float64Array(seeds);
    this.caseWidth = 1 + params.length;
    this.width = RESULT_VALUES + columnsOf(outputs).length;
    this.secondsAt = tickClock(tickNs);
  }

  /** The reason of each of the point's runs that failed. */
  failures(rows: Float64Array, point: number): string[] {
    const { seeds, width, variant } = this;
    const reasons: string[] = [];
    for (let run = point * seeds; run < (point + 1) * seeds; run++) {
      const { stopped, failed } = outcomeOf(
        variant.compiled.program,
        rows[run * width + RESULT_STATUS],
        variant.length,
      );
      if (failed) reasons.push(stopped);
    }
    return reasons;
  }

  read({ source, column, percent }: Measure, cases: Float64Array, rows: Float64Array, point: number): number {
    const { seeds, width, values } = this;
    if (source === 'case') return cases[point * seeds * this.caseWidth + column];
    let offsets = 0;
    for (let seed = 0; seed < seeds; seed++) {
      const value = rows[(point * seeds + seed) * width + column];
      values[seed] = source === 'time' ? this.secondsAt(value - 1) : value;
      offsets += values[seed] - values[0];
    }
    return percent === undefined ? values[0] + offsets / seeds : percentile(values, percent);
  }
}
