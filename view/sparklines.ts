import { columnsOf } from '../engine/compile/program.ts';
import { Envelope } from './envelope.ts';
import type { Taps } from './observe.ts';

const LEVELS = '▁▂▃▄▅▆▇█';
const [WIDTH, BUCKETS, MOST_SIGNALS] = [32, 128, 64];

export interface Sparkline {
  /** One character for each stretch of ticks. */
  readonly line: string;
  readonly least: number;
  readonly most: number;
}

/** A stretch shows its middle value, unless it holds a spike. */
function sparklineOf({ ticks, values }: ReturnType<Envelope['samples']>, first: number, length: number): Sparkline {
  const [least, most, width] = [Math.min(...values), Math.max(...values), Math.min(WIDTH, length)];
  const stretches = Array.from({ length: width }, (): number[] => []);
  // The range of an unstable loop can overflow.
  const scale = most - least < Infinity ? 1 : 0.5;
  const heightOf = (value: number): number => (value * scale - least * scale) / (most * scale - least * scale);
  for (const [index, tick] of ticks.entries())
    stretches[Math.floor(((tick - first) * width) / length)].push(heightOf(values[index]));
  const line = stretches.map((stretch) => {
    if (stretch.length === 0) return ' ';
    const middle = stretch.toSorted((a, b) => a - b)[stretch.length >> 1];
    const furthest = stretch.reduce((far, value) => (Math.abs(value - middle) > Math.abs(far - middle) ? value : far));
    const shown = Math.abs(furthest - middle) > 1 / 4 ? furthest : middle;
    return LEVELS[Math.min(LEVELS.length - 1, Math.floor(shown * LEVELS.length))];
  });
  return { line: line.join(''), least, most };
}

/**
 * Small plots of a run's scalar signals, for a terminal.
 *
 * @example
 * const plots = new Sparklines();
 * await run(cruise, plots.taps);
 * console.log(plots.of('speed')?.line);
 */
export class Sparklines {
  private names: string[] = [];
  private envelope?: Envelope;

  readonly taps: Taps = {
    onStart: ({ program: { outputs } }) => {
      const columns = columnsOf(outputs);
      this.names = outputs.flatMap(({ name, units }) => (units.length === 1 ? name : [])).slice(0, MOST_SIGNALS);
      this.envelope = new Envelope(
        this.names.map((name) => columns.indexOf(name)),
        BUCKETS,
      );
    },
    onRows: (rows) => this.envelope?.add(rows),
  };

  /** Undefined for a vector, and for a signal that never changed. */
  of(name: string): Sparkline | undefined {
    const { envelope, names } = this;
    if (!envelope || !names.includes(name)) return undefined;
    const samples = envelope.samples(names.indexOf(name));
    return new Set(samples.values).size > 1 ? sparklineOf(samples, envelope.firstTick, envelope.ticks) : undefined;
  }
}
