import { isBuilt, nativeLanes } from '../backends/native-lanes.ts';
import { rowWidth } from '../backends/stepper.ts';
import type { Compiled } from '../compile/compile.ts';
import { InputError } from '../errors.ts';
import { type Backend, backendFor, buildMilliseconds, ifAvailable } from './backend.ts';
import { Simulation } from './simulation.ts';

/** The columns of a result row. The logged signals' final values follow these. */
export const RESULT_TICKS = 0;
export const RESULT_STATUS = 1;
export const RESULT_VALUES = 2;

/** Work on `js` is timed in slices of this many ticks. */
const SLICE = 1 << 14;
/** So few runs are sooner done one after another than in lanes that are mostly empty. */
const FEW = 2;
/** Roughly what it takes to find and load a library that is already built. */
const LOAD_MILLISECONDS = 40;

/** What is known of the work to come. It lets `auto` decide early whether a build will pay. */
export interface Forecast {
  /** Over all calls. */
  readonly runs: number;
  /** On `js`, if that was measured elsewhere. */
  readonly millisecondsARun?: number;
}

/** Many runs of one program, on this thread. Compile once, then call `run` as often as needed. */
export class Batch {
  /** A case is a seed, then a value for each of `program.params`. */
  readonly caseWidth: number;
  readonly resultWidth: number;
  /** Why this runs on `js`, if a native build would have paid and could not be made. */
  notice?: string;
  private choice: Backend;
  private native?: ReturnType<typeof nativeLanes>;
  private single?: Simulation;
  private isCached?: boolean;
  private readonly onJs = { milliseconds: 0, runs: 0 };

  constructor(
    readonly compiled: Compiled,
    backend?: Backend,
    private readonly forecast: Forecast = { runs: 0 },
  ) {
    const [feed] = compiled.feeds;
    if (feed)
      throw new InputError(`Many runs cannot share the Observable source "${feed.name}". Use a series() in its place.`);
    this.caseWidth = 1 + compiled.program.params.length;
    this.resultWidth = RESULT_VALUES + rowWidth(compiled.program);
    this.choice = backendFor(compiled, backend);
    const { runs, millisecondsARun = 0 } = forecast;
    if (runs <= FEW) return;
    if (this.choice === 'native') this.native = nativeLanes(compiled.program);
    else if (this.choice === 'auto') this.buildIfRepaid((runs * millisecondsARun) / 2);
  }

  /** How many runs go side by side. A call with many times this number wastes little at its end. */
  get lanes(): number {
    return this.native?.lanes ?? 1;
  }

  /**
   * Runs each case until it stops, or for `ticks`, and returns a row for each. Seeds are not checked here.
   * Work on `js` is given up at `deadline`, a time on `performance.now()`, and fewer rows come back.
   */
  run(cases: Float64Array, ticks: number, deadline = Infinity): Float64Array {
    const { caseWidth, resultWidth } = this;
    const runs = cases.length / caseWidth;
    if (!Number.isInteger(runs))
      throw new InputError(`Each case needs ${caseWidth} numbers: a seed, then the parameters.`);
    if (this.choice === 'native' && runs > FEW) this.native ??= nativeLanes(this.compiled.program);
    const results = new Float64Array(runs * resultWidth);
    const isFew = runs <= FEW && this.choice === 'auto';
    let done = 0;
    while (done < runs && (isFew || !this.native)) {
      const one = cases.subarray(done * caseWidth, (done + 1) * caseWidth);
      const simulation = this.runAlone(one, ticks, runs - done, deadline);
      this.single?.close();
      if (!simulation && performance.now() > deadline) return results.subarray(0, done * resultWidth);
      if (!simulation) break;
      results[done * resultWidth + RESULT_TICKS] = simulation.ticks;
      results[done * resultWidth + RESULT_STATUS] = simulation.status;
      results.set(simulation.row, done++ * resultWidth + RESULT_VALUES);
    }
    if (done < runs)
      this.native?.runCases(cases.subarray(done * caseWidth), results.subarray(done * resultWidth), runs - done, ticks);
    return results;
  }

  /** Gives nothing if the deadline passed, or if lanes were built and the run must start again there. */
  private runAlone(one: Float64Array, ticks: number, runsLeft: number, deadline: number): Simulation | undefined {
    this.single ??= new Simulation(this.compiled, { backend: this.choice });
    const { single, onJs } = this;
    const isWeighing = this.choice === 'auto' && runsLeft > FEW;
    const isTimed = isWeighing || deadline < Infinity;
    let before = isTimed ? performance.now() : 0;
    single.reset(one[0], one.subarray(1));
    while (single.status === 0 && single.ticks < ticks) {
      single.advance(Math.min(SLICE, ticks - single.ticks));
      if (!isTimed) continue;
      const now = performance.now();
      onJs.milliseconds += now - before;
      before = now;
      if (now > deadline) return undefined;
      // The first moments say little, since V8 is still optimising.
      if (!isWeighing || onJs.milliseconds < 20) continue;
      const ahead = (onJs.milliseconds / (onJs.runs + 1)) * (Math.max(runsLeft, this.forecast.runs - onJs.runs) - 1);
      if (this.buildIfRepaid(Math.max(ahead / 2, onJs.milliseconds))) return undefined;
    }
    if (isTimed) onJs.runs++;
    return single;
  }

  private buildIfRepaid(savedMilliseconds: number): boolean {
    const { program } = this.compiled;
    if (savedMilliseconds < 2 * LOAD_MILLISECONDS || this.choice !== 'auto') return false;
    if (savedMilliseconds < buildMilliseconds(program)) {
      this.isCached ??= ifAvailable(() => isBuilt(program)) ?? false;
      if (!this.isCached) return false;
    }
    this.native = ifAvailable(
      () => nativeLanes(program),
      (message) => (this.notice = message),
    );
    if (!this.native) this.choice = 'js';
    return this.native !== undefined;
  }
}
