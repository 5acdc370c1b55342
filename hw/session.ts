import { createHistogram } from 'node:perf_hooks';
import { type Compiled, compile } from '../engine/compile/compile.ts';
import { InputError } from '../engine/errors.ts';
import {
  type Fault,
  type Frame,
  type Rows,
  type RunResult,
  type Scenario,
  Simulation,
  type Values,
} from '../engine/index.ts';
import { CsvLog } from '../engine/run/csv-log.ts';
import { LENGTH_SETTINGS, type Length, lengthOf, type Outcome } from '../engine/run/outcome.ts';
import { resultOf } from '../engine/run/result.ts';
import { fingerprint } from '../engine/run/simulation.ts';
import { tickClock } from '../engine/time.ts';
import { Connection } from './connection.ts';
import type { Device } from './device.ts';
import type { Link } from './link.ts';
import { Model } from './model.ts';
import { Outbox } from './outbox.ts';
import type { RigEvent, Setup } from './recording.ts';
import { channelsOf, eligible, type Joint, join, joinActuators, type Wiring, wiringOf } from './wiring.ts';

/** An Arduino Mega's bootloader can take five of these seconds. */
const START_LIMIT_MILLISECONDS = 10_000;
const STALL_LIMIT_MILLISECONDS = 5000;
/** The characters of its log that a replay writes at a time. A live run keeps none back. */
const REPLAY_LOG_BATCH = 1 << 16;

export interface RigFrame extends Frame {
  /** Each live sensor's value on this tick. */
  readonly measured: Values;
  /** What the diagram's model gave for each of them. Empty without `compare`, and once the model has faulted. */
  readonly modelled: Values;
  /** What each live actuator's device was acting on. */
  readonly commands: Values;
  /** The milliseconds from the tick's deadline to its start. */
  readonly lateness: number;
  /** Whether that was over half a tick. */
  readonly late: boolean;
}

export interface RigResult extends RunResult, Wiring {
  /** Ticks that began over half a tick after their deadline. */
  readonly late: number;
  /** Ticks that found a value older than three ticks, or than half the hold limit. */
  readonly stale: number;
  readonly badFrames: number;
  /** In milliseconds. */
  readonly lateness: { median: number; p99: number; max: number };
  /** Under `compare`, why the sensors' models stopped. The run went on without them. */
  readonly modelFault?: Fault;
}

export interface SessionOutputs {
  /** A CSV file for every tick of the logged signals. */
  out?: string;
  /** Called when the devices have said what they measure, before the first tick. */
  onStart?(simulation: Simulation, wiring: Wiring): void;
  /** Receives each tick as `run` would give it. */
  onRows?(rows: Rows): void;
  /** Called after each tick, once its commands are on their way. */
  onTick?(frame: RigFrame): void;
}

/** What a live run and a replay both take. */
export const SESSION_SETTINGS = `${LENGTH_SETTINGS} seed set compare watch devices out onStart onRows onTick` as const;

type Ending = Outcome & { message?: string };

/** A rig's logic as a pure function of its events. A live run and its replay both go through it, and so agree. */
export class Session {
  readonly tickMs: number;
  /** The diagram with nothing live. */
  readonly plain: Compiled;
  /** Whether every live sensor has a value, so that ticks can begin. */
  isReady = false;
  /** Opened as the run starts, so that a device that never answers costs no earlier log. */
  log?: CsvLog;
  private isLive = false;
  private readonly length: Length;
  private readonly secondsAt: (tick: number) => number;
  private connections: Connection[] = [];
  private simulation: Simulation;
  private wiring: Wiring;
  private outbox?: Outbox;
  private model?: Model;
  private ending?: Ending;
  private readonly measured = new Map<string, number[]>();
  /** Parameters and Observable sources, as they were last set. */
  private readonly changes = new Map<string, (simulation: Simulation) => void>();
  private readonly counts = { late: 0, stale: 0 };
  private readonly microsecondsLate = createHistogram();
  private readonly outlets: Joint[][];

  constructor(
    private readonly scenario: Scenario,
    private readonly devices: readonly Device[],
    private readonly setup: Setup,
    private readonly outputs: SessionOutputs,
  ) {
    this.plain = compile(scenario);
    const { marks, program } = this.plain;
    if (marks.length === 0)
      throw new InputError("The scenario has nothing for a rig to connect. Mark a signal with sensor('name', signal).");
    this.tickMs = program.tickNs / 1e6;
    this.secondsAt = tickClock(program.tickNs);
    this.length = lengthOf(this.plain, setup);
    this.simulation = new Simulation(this.plain, { seed: setup.seed, backend: 'js' });
    this.wiring = { live: [], simulated: marks.map(({ name }) => name), unmatched: [] };
    this.outlets = joinActuators(marks, devices, this.tickMs, setup.live);
  }

  /** Gives the session its wires, or none for a replay. */
  connect(links?: readonly Link[]): void {
    const { setup } = this;
    this.isLive = links !== undefined;
    this.connections = this.devices.map(
      (device, port) =>
        new Connection(device, {
          link: links?.[port],
          portName: setup.devices[port].port,
          sensors: channelsOf(eligible(this.plain.marks, 'sensor', setup.live)),
          outlets: this.outlets[port],
          hold: setup.hold,
          patience: this.patience,
          onOffer: () => this.wire(),
          onFailure: (stopped, message) => this.end({ stopped, failed: true, message }),
        }),
    );
    // A driver may have made its offer as it opened.
    this.wire();
  }

  get isOver(): boolean {
    return this.ending !== undefined || this.hasFinished;
  }

  /** Whether it would end by itself, and not only when someone stops it. */
  get hasGoal(): boolean {
    return !this.length.isCap || this.plain.program.stops.some(({ failed }) => !failed);
  }

  /** Tells diagrams apart. It cuts at the marks, or what follows a constant model would be folded out of sight. */
  get identity(): string {
    const { marks } = this.plain;
    const names = marks.map(({ name }) => name);
    const { program } = compile(this.scenario, { feed: names, watch: names });
    const described = marks.map(({ role, name, units }) => `${role} ${name} (${units})`);
    return `${fingerprint(program)} ${described} ${program.params.map(({ value }) => value)}`.trim();
  }

  handle(event: RigEvent): void {
    if (event[0] === 'bytes') this.receive(event[1], event[2], event[3]);
    else if (event[0] === 'greet') this.greet(event[1]);
    else if (event[0] === 'tick') this.tick(event[1], event[2], event[3]);
    else if (event[0] === 'end') this.end({ stopped: event[1], failed: event[2], message: event[3] });
    else {
      const [kind, name, value] = event;
      const change = (simulation: Simulation): void =>
        kind === 'set' ? simulation.setParam(name, value) : simulation.setInput(name, value);
      change(this.simulation);
      this.changes.set(`${kind} ${name}`, change);
    }
  }

  /** Closes the run and sums it up. */
  finish(): RigResult {
    const { simulation, ending, microsecondsLate } = this;
    const { stopped, failed, message } = ending ?? {};
    const outcome = ending && ({ stopped, failed } as Outcome);
    const at = (percent: number): number => Math.max(0, microsecondsLate.percentile(percent) - 1) / 1000;
    const modelFault = simulation.fault ? undefined : this.model?.fault;
    simulation.close();
    return {
      ...resultOf(simulation, this.length, outcome),
      ...(simulation.ticks === 0 && { final: {} }),
      ...(failed && { message }),
      ...this.counts,
      badFrames: this.connections.reduce((sum, { badFrames }) => sum + badFrames, 0),
      lateness: { median: at(50), p99: at(99), max: at(100) },
      ...(modelFault && { modelFault }),
      ...this.wiring,
    };
  }

  /** The milliseconds without a command after which a link stops the motors. */
  private get patience(): number {
    return Math.max(this.setup.hold / 2, 2.5 * this.tickMs);
  }

  private get hasFinished(): boolean {
    return this.simulation.status !== 0 || this.simulation.ticks >= this.length.ticks;
  }

  private end(ending: Ending): void {
    if (!this.isOver) this.ending = ending;
  }

  private receive(at: number, port: number, bytes: Uint8Array): void {
    this.connections[port].receive(bytes, at);
    this.settle(at);
  }

  /** Until the first tick, only the newest readings are kept. */
  private settle(at: number): void {
    if (this.isReady) return;
    for (const { inbox } of this.connections) inbox?.advanceTo(at);
    this.isReady = this.connections.every(({ inbox, freshAt }) => inbox && freshAt > -Infinity);
  }

  private greet(at: number): void {
    for (const connection of this.connections) connection.greet(at);
    this.settle(at);
    if (this.isReady || at < START_LIMIT_MILLISECONDS) return;
    const mute =
      this.connections.find(({ offered }) => !offered) ?? this.connections.find(({ freshAt }) => freshAt === -Infinity);
    this.end({ stopped: 'silent device', failed: true, message: mute?.describeSilence(START_LIMIT_MILLISECONDS) });
  }

  /** Once every device has said what it measures, compiles the diagram with those sensors fed from outside. */
  private wire(): void {
    const { connections, plain, setup } = this;
    if (connections.length === 0 || !connections.every(({ offered }) => offered)) return;
    const offered = connections.flatMap((connection) => connection.offered ?? []);
    // A later port wins, so that a second device can stand in for one sensor of the first.
    const inlets = join(eligible(plain.marks, 'sensor', setup.live), offered.toReversed());
    const outlets = connections.flatMap((connection) => connection.outlets);
    this.wiring = wiringOf(plain.marks, [...inlets, ...outlets], offered, setup.live);
    for (const connection of connections)
      connection.listen(inlets.filter(({ channel }) => connection.offered?.includes(channel)));
    for (const { mark } of inlets) this.measured.set(mark.name, Array(mark.units.length).fill(0));
    const switched = this.wiring.live.filter((name) => !this.measured.has(name));
    const cut = { feed: this.wiring.live, switched };
    const compiled = compile(this.scenario, { ...cut, watch: [...new Set([...(setup.watch ?? []), ...switched])] });
    if (setup.compare) {
      const watch = [...this.measured.keys()];
      this.model = new Model(compile(this.scenario, { ...cut, watch, onlyWatched: true }), setup.seed);
    }
    this.simulation.close();
    this.simulation = new Simulation(this.model?.overhearing(compiled) ?? compiled, {
      seed: setup.seed,
      backend: 'js',
    });
    this.outbox = new Outbox(this.simulation, switched, this.patience);
    for (const change of this.changes.values()) change(this.simulation);
    const { out } = this.outputs;
    if (out !== undefined) this.log = new CsvLog(out, compiled.program, this.isLive ? 0 : REPLAY_LOG_BATCH);
    this.outputs.onStart?.(this.simulation, this.wiring);
  }

  private tick(at: number, lateness: number, missed: boolean): void {
    const { simulation, outputs } = this;
    if (lateness > STALL_LIMIT_MILLISECONDS) {
      const message = `The run fell ${(lateness / 1000).toFixed(1)} s behind the clock, and the limit is ${STALL_LIMIT_MILLISECONDS / 1000} s. The computer was suspended or overloaded, or the diagram takes longer than its tick.`;
      this.end({ stopped: 'stalled', failed: true, message });
      return;
    }
    if (!this.readSensors(at)) return;
    const commands = (this.outbox as Outbox).advance(at, missed);
    // The command of a tick that faults or stops must not be acted on.
    if (!missed && simulation.status === 0) for (const connection of this.connections) connection.command(commands);
    const late = lateness > this.tickMs / 2;
    this.counts.late += Number(late);
    this.microsecondsLate.record(1 + Math.max(0, Math.round(lateness * 1000)));
    const modelled = this.model?.follow(simulation) ?? {};
    const { row, ticks } = simulation;
    const rows = { firstTick: ticks - 1, count: 1, width: row.length, numbers: row };
    this.log?.add(rows);
    outputs.onRows?.(rows);
    outputs.onTick?.(this.frame(modelled, commands, lateness, late));
  }

  /** Returns false, and ends the run, if a value has been held too long. */
  private readSensors(at: number): boolean {
    const { connections, measured, setup } = this;
    for (const { inbox } of connections) {
      inbox?.advanceTo(at);
      for (const { joint, value } of inbox?.slots ?? [])
        (measured.get(joint.mark.name) as number[])[joint.element] = value;
    }
    const oldest = connections.reduce((a, b) => (b.freshAt < a.freshAt ? b : a));
    const age = at - oldest.freshAt;
    this.counts.stale += Number(age > Math.min(3 * this.tickMs, setup.hold / 2));
    if (age > setup.hold) {
      const message = `${oldest.describeSilence(setup.hold)} If it is only slow, raise --hold.`;
      this.end({ stopped: 'stale sensor', failed: true, message });
      return false;
    }
    for (const [name, values] of measured) this.simulation.setInput(name, values);
    return true;
  }

  private frame(modelled: Values, commands: Values, lateness: number, late: boolean): RigFrame {
    const tick = this.simulation.ticks - 1;
    const { values } = this.simulation;
    const measured: Values = {};
    for (const [name, numbers] of this.measured) measured[name] = numbers.length === 1 ? numbers[0] : [...numbers];
    return { tick, time: this.secondsAt(tick), values, measured, modelled, commands, lateness, late };
  }
}
