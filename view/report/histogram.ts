import { headed } from '../../engine/format.ts';
import type { Markup } from '../markup.ts';
import { chart } from './parts.ts';

const [BINS, MOST_BARS] = [2048, 48];

/** Counts any number of values in constant memory. Bins are a power of two wide, and merge as the range grows. */
export class Histogram {
  total = 0;
  least = Infinity;
  most = -Infinity;
  private isWhole = true;
  private width = 2 ** -1000;
  /** From the bin that holds `origin`. */
  private counts = new Float64Array(BINS);
  private origin = 0;

  add(value: number): void {
    if (!Number.isFinite(value)) return;
    if (value < this.least || value > this.most) this.reach(value);
    this.isWhole &&= Number.isInteger(value);
    this.counts[Math.floor(value / this.width) - this.origin]++;
    this.total++;
  }

  /** The counts in bins of `width`, from the one that holds the least value. */
  private binned(width: number, origin: number, length: number): Float64Array<ArrayBuffer> {
    const counts = new Float64Array(length);
    for (const [bin, count] of this.counts.entries())
      if (count > 0) counts[Math.floor(((this.origin + bin) * this.width) / width) - origin] += count;
    return counts;
  }

  private spanned = (width: number): number => Math.floor(this.most / width) - Math.floor(this.least / width) + 1;

  private widthFor(bins: number, narrowest: number): number {
    let width = narrowest;
    while (!(this.spanned(width) <= bins && Math.max(-this.least, this.most) / width < 2 ** 40)) width *= 2;
    return width;
  }

  private reach(value: number): void {
    [this.least, this.most] = [Math.min(this.least, value), Math.max(this.most, value)];
    const bin = Math.floor(value / this.width) - this.origin;
    if (bin >= 0 && bin < BINS && this.total > 0) return;
    // Room is left on both sides, so that a rising or falling series is seldom counted again.
    const width = this.widthFor(BINS / 2, this.width);
    const origin = Math.floor(this.least / width) - BINS / 4;
    [this.counts, this.width, this.origin] = [this.binned(width, origin, BINS), width, origin];
  }

  /** Each bar's middle and count, and the share in percent up to each of finer steps. */
  summary(): Record<'bars' | 'share', { x: number[]; y: number[] }> {
    const inBins = (bins: number, place: number) => {
      const width = this.widthFor(bins, Math.max(this.width, Number(this.isWhole)));
      const origin = Math.floor(this.least / width);
      const y = [...this.binned(width, origin, this.spanned(width))];
      // A bin of whole numbers ends one short of the next bin.
      return { x: y.map((_, bin) => (origin + bin) * width + place * (width - Number(this.isWhole))), y };
    };
    const fine = inBins(8 * MOST_BARS, 1);
    let sum = 0;
    const share = {
      x: fine.x.map((x) => Math.min(x, this.most)),
      y: fine.y.map((count) => (100 * (sum += count)) / this.total),
    };
    return { bars: inBins(Math.min(MOST_BARS, Math.ceil(4 + 2 * Math.sqrt(this.total))), 0.5), share };
  }

  /** Bars of how many `things` had each value, and the cumulative share. */
  chart(title: string, unit: string | undefined, things: string): Markup {
    const { bars, share } = this.summary();
    return chart(title, unit, {
      x: { label: headed(title, unit), whole: this.isWhole },
      y: { label: '', whole: true },
      series: [
        { label: things, kind: 'bars', ...bars },
        { label: 'cumulative share', kind: 'share', ...share },
      ],
    });
  }
}
