import { nativeLanes } from '../backends/native-lanes.ts';
import { rowWidth } from '../backends/stepper.ts';
import type { Compiled } from '../compile/compile.ts';
import { InputError } from '../errors.ts';
import { type Backend, backendFor, buildMilliseconds, ifAvailable } from './backend.ts';
import { Simulation } from './simulation.ts';

/** The columns of a result row. The logged signals' final values follow these. */
export const RESULT_TICKS = 0;
export const RESULT_STATUS = 1;
export const RESULT_VALUES = 2;

/** Under `auto`, work on `js` is timed in slices of this many ticks. */
const SLICE = 1 << 14;

/** Many runs of one program, on this thread. Compile once, then call `run` as often as needed. */
export class Batch {
  /** A case is a seed, then a value for each of `program.params`. */
  readonly caseWidth: number;
  readonly resultWidth: number;
  private choice: Backend;
  private native?: ReturnType<typeof nativeLanes>;
  private single?: Simulation;
  private onJs = { milliseconds: 0, runs: 0 };

  /** `expectedRuns`, over all calls, helps `auto` to decide early whether a build will pay. */
  constructor(
    readonly compiled: Compiled,
    backend?: Backend,
    private readonly expectedRuns = 0,
  ) {
    const [feed] = compiled.feeds;
    if (feed)
      throw new InputError(`Many runs cannot share the Observable source "${feed.name}". Use a series() in its place.`);
    this.caseWidth = 1 + compiled.program.params.length;
    this.resultWidth = RESULT_VALUES + rowWidth(compiled.program);
    this.choice = backendFor(compiled, backend);
    if (this.choice === 'native') this.native = nativeLanes(compiled.program);
  }

  /** The back end that the next run will use. */
  get backend(): 'js' | 'native' {
    return this.native ? 'native' : 'js';
  }

  /** How many runs go side by side. A call with many times this number wastes little at its end. */
  get lanes(): number {
    return this.native?.lanes ?? 1;
  }

  /** Runs each case until it stops, or for `ticks`, and returns a row for each. Seeds are not checked here. */
  run(cases: Float64Array, ticks: number): Float64Array {
    const { caseWidth, resultWidth } = this;
    const runs = cases.length / caseWidth;
    if (!Number.isInteger(runs))
      throw new InputError(`Each case needs ${caseWidth} numbers: a seed, then the parameters.`);
    const results = new Float64Array(runs * resultWidth);
    let done = 0;
    while (done < runs && !this.native) {
      const one = cases.subarray(done * caseWidth, (done + 1) * caseWidth);
      if (this.runOnJs(one, results.subarray(done * resultWidth), ticks, runs - done)) done++;
    }
    if (done < runs)
      this.native?.runCases(cases.subarray(done * caseWidth), results.subarray(done * resultWidth), runs - done, ticks);
    return results;
  }

  /** Returns false if it moved to `native` before the run's end, and the run must start again there. */
  private runOnJs(one: Float64Array, row: Float64Array, ticks: number, runsLeft: number): boolean {
    this.single ??= new Simulation(this.compiled, { backend: 'js' });
    const simulation = this.single;
    simulation.reset(one[0], one.subarray(1));
    while (simulation.status === 0 && simulation.ticks < ticks) {
      const start = this.choice === 'auto' ? performance.now() : 0;
      simulation.advance(Math.min(SLICE, ticks - simulation.ticks));
      if (this.choice === 'auto' && this.repaysBuild(performance.now() - start, runsLeft)) {
        this.native = ifAvailable(() => nativeLanes(this.compiled.program));
        this.choice = this.native ? 'native' : 'js';
        if (this.native) return false;
      }
    }
    this.onJs.runs++;
    row[RESULT_TICKS] = simulation.ticks;
    row[RESULT_STATUS] = simulation.status;
    row.set(simulation.row, RESULT_VALUES);
    return true;
  }

  private repaysBuild(milliseconds: number, runsLeft: number): boolean {
    const { onJs } = this;
    onJs.milliseconds += milliseconds;
    // The first moments say little, since V8 is still optimising.
    if (onJs.milliseconds < 20) return false;
    const ahead = (onJs.milliseconds / (onJs.runs + 1)) * (Math.max(runsLeft, this.expectedRuns - onJs.runs) - 1);
    return Math.max(ahead / 2, onJs.milliseconds) > buildMilliseconds(this.compiled.program);
  }
}
