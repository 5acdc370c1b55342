import type { Rows } from '../../engine/index.ts';

/** The ticks up to which rows are being written, and have been. */
const [BEGUN, WRITTEN] = [0, 1];
const COUNTER_BYTES = 16;

/** The latest rows of a run, in memory that another thread reads. The writer never waits, and a slow reader loses rows. */
export class Ring {
  private readonly counters: BigInt64Array;
  private readonly numbers: Float64Array;
  private readonly capacity: number;

  static memoryFor = (width: number, rows: number): SharedArrayBuffer =>
    new SharedArrayBuffer(COUNTER_BYTES + 8 * width * rows);

  constructor(
    memory: SharedArrayBuffer,
    private readonly width: number,
    private readonly firstTick: number,
  ) {
    this.counters = new BigInt64Array(memory, 0, 2);
    this.numbers = new Float64Array(memory, COUNTER_BYTES);
    this.capacity = this.numbers.length / width;
  }

  /** Keeps these `columns` of each row. */
  write({ firstTick, count, width, numbers }: Rows, columns: readonly number[]): void {
    const end = BigInt(firstTick + count);
    Atomics.store(this.counters, BEGUN, end);
    for (let row = 0; row < count; row++) {
      const at = ((firstTick + row) % this.capacity) * this.width;
      for (let index = 0; index < columns.length; index++)
        this.numbers[at + index] = numbers[row * width + columns[index]];
    }
    Atomics.store(this.counters, WRITTEN, end);
  }

  /** The rows from tick `from` on, less any that have been overwritten. */
  read(from: number): { firstTick: number; rows: Float64Array } {
    const { width, capacity } = this;
    const end = Math.max(this.firstTick, Number(Atomics.load(this.counters, WRITTEN)));
    const start = Math.min(end, Math.max(from, this.firstTick, end - capacity));
    const [rows, at] = [new Float64Array((end - start) * width), (start % capacity) * width];
    const beforeWrap = this.numbers.subarray(at, at + rows.length);
    rows.set(beforeWrap);
    rows.set(this.numbers.subarray(0, rows.length - beforeWrap.length), beforeWrap.length);
    const firstTick = Math.min(end, Math.max(start, Number(Atomics.load(this.counters, BEGUN)) - capacity));
    return { firstTick, rows: rows.subarray((firstTick - start) * width) };
  }
}
