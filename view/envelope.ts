import type { Rows } from '../engine/index.ts';

/** A bucket's least value and its tick, then its greatest and its tick. */
const [LOW, LOW_TICK, HIGH, HIGH_TICK, FIELDS] = [0, 1, 2, 3, 4];

/**
 * The shape of a run of any length in constant memory: for each column, the least and greatest value in each bucket
 * of ticks, with their ticks. When the buckets run out they merge in pairs, so no peak is ever lost.
 */
export class Envelope {
  /** Ticks a bucket. Up to 2, every tick is kept. */
  span = 1;
  firstTick = 0;
  ticks = 0;
  private readonly cells: Float64Array[];
  /** Each column's first and last value. */
  private readonly ends: Float64Array;

  /** `columns` are places in a row. `buckets` is even. */
  constructor(
    private readonly columns: readonly number[],
    private readonly buckets: number,
  ) {
    this.cells = columns.map(() => new Float64Array(buckets * FIELDS));
    this.ends = new Float64Array(columns.length * 2);
  }

  add({ firstTick, count, width, numbers }: Rows): void {
    if (count === 0) return;
    const { columns, ends } = this;
    if (this.ticks === 0) this.firstTick = firstTick;
    for (let index = 0; index < columns.length; index++) {
      if (this.ticks === 0) ends[2 * index] = numbers[columns[index]];
      ends[2 * index + 1] = numbers[(count - 1) * width + columns[index]];
    }
    for (let row = 0; row < count; ) {
      if (this.ticks === this.span * this.buckets) this.merge();
      const filled = this.ticks % this.span;
      const length = Math.min(this.span - filled, count - row);
      const bucket = ((this.ticks - filled) / this.span) * FIELDS;
      for (let index = 0; index < columns.length; index++) {
        const cells = this.cells[index];
        if (filled === 0) {
          cells[bucket + LOW] = Infinity;
          cells[bucket + HIGH] = -Infinity;
        }
        widen(cells, bucket, this.ticks, numbers, row * width + columns[index], width, length);
      }
      row += length;
      this.ticks += length;
    }
  }

  /** The samples kept of one column, in order of time. Each is a finite value that the signal really had on that tick. */
  samples(index: number): { ticks: number[]; values: number[] } {
    const [cells, ticks, values] = [this.cells[index], [] as number[], [] as number[]];
    const keep = (tick: number, value: number): void => {
      if (!Number.isFinite(value) || this.ticks === 0 || ticks[ticks.length - 1] === this.firstTick + tick) return;
      ticks.push(this.firstTick + tick);
      values.push(value);
    };
    keep(0, this.ends[2 * index]);
    for (let at = 0; at < Math.ceil(this.ticks / this.span) * FIELDS; at += FIELDS) {
      const early = cells[at + LOW_TICK] <= cells[at + HIGH_TICK] ? LOW : HIGH;
      const late = LOW + HIGH - early;
      keep(cells[at + early + 1], cells[at + early]);
      keep(cells[at + late + 1], cells[at + late]);
    }
    keep(this.ticks - 1, this.ends[2 * index + 1]);
    return { ticks, values };
  }

  private merge(): void {
    for (const cells of this.cells) {
      for (let to = 0; to < cells.length / 2; to += FIELDS) {
        const [early, late] = [2 * to, 2 * to + FIELDS];
        const low = (cells[late + LOW] < cells[early + LOW] ? late : early) + LOW;
        const high = (cells[late + HIGH] >= cells[early + HIGH] ? late : early) + HIGH;
        cells[to + LOW] = cells[low];
        cells[to + LOW_TICK] = cells[low + 1];
        cells[to + HIGH] = cells[high];
        cells[to + HIGH_TICK] = cells[high + 1];
      }
    }
    this.span *= 2;
  }
}

/** The earliest low and the latest high are kept, so a flat stretch keeps both its ends. */
function widen(
  cells: Float64Array,
  bucket: number,
  tick: number,
  numbers: Float64Array,
  start: number,
  width: number,
  length: number,
): void {
  let low = cells[bucket + LOW];
  let high = cells[bucket + HIGH];
  let lowAt = -1;
  let highAt = -1;
  const [step, end] = [width | 0, (start + length * width) | 0];
  for (let at = start | 0; at < end; at = (at + step) | 0) {
    const value = numbers[at];
    if (value < low) {
      low = value;
      lowAt = at;
    }
    if (value >= high) {
      high = value;
      highAt = at;
    }
  }
  cells[bucket + LOW] = low;
  cells[bucket + HIGH] = high;
  if (lowAt >= 0) cells[bucket + LOW_TICK] = tick + (lowAt - start) / width;
  if (highAt >= 0) cells[bucket + HIGH_TICK] = tick + (highAt - start) / width;
}
