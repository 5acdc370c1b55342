import { generateJs, jsStepper, spareJsStepper } from '../backends/js.ts';
import { nativeStepper } from '../backends/native-single.ts';
import { rowWidth, type Stepper, scratchStart } from '../backends/stepper.ts';
import { type Compiled, refuseHidden } from '../compile/compile.ts';
import {
  FAULTED,
  FIRST_PARAM_SLOT,
  initialState,
  type Port,
  type Program,
  SEED_SLOT,
  TICK_SLOT,
} from '../compile/program.ts';
import { InputError, messageOf, unknownName, wholeNumber } from '../errors.ts';
import type { Host } from '../graph/expr.ts';
import { sha256 } from '../hash.ts';
import type { Quantity } from '../units.ts';
import { type Backend, backendFor, buildMilliseconds, ifAvailable } from './backend.ts';
import { diagnose, type Fault } from './diagnose.ts';
import { type Retune, Tuner, type Tuning } from './tuner.ts';

export const LAST_SEED = 2 ** 32 - 1;

/** Signals by name: a number, or an array for a vector. */
export type Values = Record<string, number | number[]>;

/** All the state of a run between two ticks, with its seed and parameters. */
export interface Snapshot {
  /** A hash of the program, so that it is never restored into another. */
  readonly program: string;
  readonly state: Float64Array;
  /** The last tick's status and signals, for a run that has no tick left. */
  readonly lastTick: Float64Array;
}

/** Reads ports from a row whose first number is that of slot `firstSlot`. */
export function valuesOf(ports: readonly Port[], row: Float64Array, firstSlot = 0): Values {
  const values: Values = {};
  for (const { name, slot, units } of ports) {
    const start = slot - firstSlot;
    values[name] = units.length === 1 ? row[start] : units.map((_, index) => row[start + index]);
  }
  return values;
}

/** Identifies the code, data and layout of a program. Parameter values are no part of it. */
export function fingerprint({ nodes, updates, results, stateSize, initial, tickNs, data }: Program): string {
  const code = nodes.map(({ op, args, imm }) => `${op} ${args} ${imm}`);
  return sha256([JSON.stringify([code, updates, results, stateSize, initial, tickNs]), data]).toString('hex');
}

/** One run, moved on by hand. `run` and `simulate` are built on it. */
export class Simulation {
  readonly program: Program;
  private stepper: Stepper;
  private choice: Backend;
  private millisecondsOnJs = 0;
  private hosts: ReturnType<Host['start']>[] = [];
  private hostFault?: Fault;
  private hash?: string;
  private isInHost = false;
  private readonly tuner: Tuner;

  constructor(
    readonly compiled: Compiled,
    { seed = 0, backend, retunes }: { seed?: number; backend?: Backend; retunes?: readonly Retune[] } = {},
  ) {
    this.program = compiled.program;
    this.tuner = new Tuner(this.program.params, retunes);
    this.choice = backendFor(compiled, backend);
    this.stepper =
      this.choice === 'native'
        ? nativeStepper(this.program)
        : jsStepper(this.program, (...call) => this.callHost(...call));
    this.reset(seed);
  }

  /** The back end that is running it now. */
  get backend(): 'js' | 'native' {
    return this.choice === 'native' ? 'native' : 'js';
  }

  /** How many ticks have run, counting one that faulted. */
  get ticks(): number {
    return this.stepper.memory[TICK_SLOT] + Number(this.status === FAULTED);
  }

  /** 0 while the run can go on. `outcomeOf` explains the rest. */
  get status(): number {
    return this.stepper.memory[this.program.stateSize];
  }

  /** The last tick's logged signals. */
  get values(): Values {
    return valuesOf(this.program.outputs, this.stepper.memory);
  }

  /** The last tick's watched signals. */
  get watched(): Values {
    return valuesOf(this.program.probes, this.stepper.memory);
  }

  /** The last tick's logged and watched numbers, as a view that the next tick overwrites. */
  get row(): Float64Array {
    return this.stepper.memory.subarray(this.program.stateSize + 1, scratchStart(this.program));
  }

  /** The snapshot part of memory, as a view that the next tick overwrites. */
  get state(): Float64Array {
    return this.stepper.memory.subarray(0, this.program.stateSize);
  }

  /** Every change of parameters so far. Pass it as `retunes` to a new run to replay this one. */
  get retunes(): readonly Retune[] {
    return this.tuner.log;
  }

  /** What went wrong, after a tick that faulted. */
  get fault(): Fault | undefined {
    if (this.status !== FAULTED) return undefined;
    const { memory } = this.stepper;
    return (
      this.hostFault ??
      diagnose(this.compiled, memory, (node) => memory.subarray(generateJs(this.program).plan.homes.get(node)))
    );
  }

  /** Goes back to before tick 0. `params` are in the order of `program.params`, and default to the scenario's. */
  reset(seed = 0, params: ArrayLike<number> = []): void {
    const { memory } = this.stepper;
    this.close();
    memory.fill(0).set(initialState(this.program));
    memory[SEED_SLOT] = wholeNumber('The seed', seed, 0, LAST_SEED);
    memory.set(params, FIRST_PARAM_SLOT);
    this.hostFault = undefined;
    this.tuner.rewind(0);
    this.hosts = this.compiled.hosts.map((host) => host.start());
    this.stepper.prepare();
  }

  /** Runs up to `ticks` ticks and returns how many ran. Each writes a row of `log`. A stopped run does not move. */
  advance(ticks = 1, log?: Float64Array): number {
    if (this.status !== 0) return 0;
    if (log && log.length < ticks * rowWidth(this.program))
      throw new InputError(`The log is too short for ${ticks} ticks.`);
    if (this.tuner.nextTick === Infinity && this.hosts.length === 0) return this.advanceAsTuned(ticks, log);
    let done = 0;
    while (done < ticks && this.status === 0) {
      if (this.tuner.applyDue(this.stepper.memory)) this.stepper.prepare();
      // A JavaScript block may ask for a retune on any tick.
      const slice = this.hosts.length > 0 ? 1 : Math.min(ticks - done, this.tuner.nextTick - this.ticks);
      done += this.advanceAsTuned(slice, done > 0 ? log?.subarray(done * rowWidth(this.program)) : log);
    }
    return done;
  }

  private advanceAsTuned(ticks: number, log?: Float64Array): number {
    // A caller that steps tick by tick is paced by something else, and must never wait for a build.
    if (this.choice !== 'auto' || ticks === 1) return this.stepper.advance(ticks, log);
    const start = performance.now();
    const done = this.stepper.advance(ticks, log);
    this.millisecondsOnJs += performance.now() - start;
    if (this.status === 0 && this.millisecondsOnJs > 4 * buildMilliseconds(this.program)) this.moveToNative();
    return done;
  }

  /** Changes parameters from the next tick on, all or none, and logs the change in `retunes`. */
  retune(tuning: Tuning): void {
    const { memory } = this.stepper;
    this.tuner.request(tuning, memory, memory[TICK_SLOT] + Number(this.isInHost));
    if (!this.isInHost && this.tuner.applyDue(memory)) this.stepper.prepare();
  }

  /** The same for one parameter. */
  setParam(name: string, value: Quantity): void {
    this.retune({ [name]: value });
  }

  /** Sets a fed mark or an Observable source, until it is set again. */
  setInput(name: string, value: number | ArrayLike<number>): void {
    const { inputs } = this.program;
    const port = inputs.find((input) => input.name === name);
    if (!port)
      throw unknownName(
        'input',
        name,
        inputs.map((input) => input.name),
      );
    const numbers = typeof value === 'number' ? [value] : value;
    if (numbers?.length !== port.units.length || typeof numbers[0] !== 'number') {
      throw new InputError(
        `"${name}" takes ${port.units.length} number(s) a tick, but was given ${JSON.stringify(value)}.`,
      );
    }
    this.stepper.memory.set(numbers, port.slot);
  }

  snapshot(): Snapshot {
    refuseHidden(this.compiled, 'A snapshot');
    const lastTick = this.stepper.memory.slice(this.program.stateSize, scratchStart(this.program));
    // A tick that faulted left the state untouched, and is tried again.
    if (this.status === FAULTED) lastTick[0] = 0;
    return { program: this.identity, state: this.state.slice(), lastTick };
  }

  restore({ program, state, lastTick }: Snapshot): void {
    refuseHidden(this.compiled, 'A snapshot');
    if (!(state?.length > 0 && lastTick?.length > 0))
      throw new InputError('This is not a snapshot. JSON loses its arrays, so store one with serialize() of node:v8.');
    if (program !== this.identity || state.length !== this.program.stateSize) {
      throw new InputError(
        'This snapshot was taken from another diagram. Restore it with the scenario, the options and the watched signals that made it.',
      );
    }
    this.stepper.memory.fill(0).set(state);
    this.stepper.memory.set(lastTick, state.length);
    this.tuner.rewind(this.ticks);
    this.stepper.prepare();
  }

  /** Unsubscribes the RxJS operators that serve as blocks. */
  close(): void {
    for (const host of this.hosts.splice(0)) host.stop?.();
  }

  /** Gives up its code and memory to a later run of the same diagram. Only for a simulation that nobody else holds. */
  static recycle({ backend, program, stepper }: Simulation): void {
    if (backend === 'js') spareJsStepper(program, stepper);
  }

  private get identity(): string {
    return (this.hash ??= fingerprint(this.program));
  }

  private moveToNative(): void {
    const native = ifAvailable(() => nativeStepper(this.program));
    this.choice = native ? 'native' : 'js';
    if (!native) return;
    native.memory.set(this.stepper.memory.subarray(0, scratchStart(this.program)));
    native.prepare();
    this.stepper = native;
  }

  private callHost(index: number, input: Float64Array, output: Float64Array): void {
    if (input[0] === 0) return;
    this.isInHost = true;
    try {
      const result = this.hosts[index].step(input.subarray(1));
      if (result.length !== output.length || typeof result[0] !== 'number') {
        throw new Error(
          `it gave ${JSON.stringify(result)}, not ${output.length} number(s). Give a vector's size as { width }`,
        );
      }
      output.set(result);
    } catch (error) {
      const [block, tick] = [this.program.hosts[index], this.stepper.memory[TICK_SLOT]];
      this.hostFault ??= {
        block,
        tick,
        value: Number.NaN,
        message: `${block} failed on tick ${tick}: ${messageOf(error)}.`,
      };
      output.fill(Number.NaN);
    }
    this.isInHost = false;
  }
}
