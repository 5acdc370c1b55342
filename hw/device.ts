/** One number that a device measures or takes. Element i of a vector is called `name[i]`. */
export interface Channel {
  readonly name: string;
  /** It is converted to or from the unit of the scenario's signal. */
  readonly unit?: string;
  /** What a tick makes of several readings. Default `latest`. */
  readonly combine?: 'latest' | 'mean' | 'max';
}

export type Readings = Readonly<Record<string, number>>;

/** What a driver can ask of the rig. */
export interface DeviceHost {
  /** Whether a channel of this name would feed a sensor. */
  wants(channel: string): boolean;
  /** The longest that a value may be held, in milliseconds. */
  readonly hold: number;
  /** Says, once, that the device is ready and what it measures. Readings before this are dropped. */
  offer(channels: readonly Channel[]): void;
  report(readings: Readings): void;
  /** Counts frames that were damaged or lost. The last `problem` is quoted if the data stops. */
  reject(problem: string, frames?: number): void;
  /** Stops the motors and ends the run as failed. */
  fail(reason: string, message: string): void;
  /** Sends one whole command. */
  write(bytes: Uint8Array): void;
}

/** One connection's state. A replay makes the same calls again, so a driver must read no clock and no file. */
export interface Driver {
  /** Bytes, split anywhere, and the milliseconds from the port's opening to their arrival. */
  receive(bytes: Uint8Array, at: number): void;
  /** Called every 20 ms until the run starts, for a device that must be spoken to first. */
  greet?(at: number): void;
  /** Encodes one tick's values of the channels that the device takes. */
  command?(values: readonly number[]): Uint8Array;
}

/** The simulated robot and the wire, as an emulated device sees them. */
export interface Board {
  /** The scenario's sensors and actuators. */
  readonly sensors: readonly Channel[];
  readonly actuators: readonly Channel[];
  /** Milliseconds since power-on. */
  readonly time: number;
  /** A sensor's channel, if the scenario has it. With `smooth`, it moves evenly from one tick's value to the next. */
  read(channel: Channel, smooth?: boolean): number | undefined;
  drive(channel: Channel, value: number): void;
  send(bytes: Uint8Array): void;
}

/** A device's own side of the wire. */
export interface Emulator {
  /** The milliseconds between calls of `step`. */
  readonly period: number;
  step(): void;
  receive(bytes: Uint8Array): void;
}

/** A protocol on a serial port. */
export interface Device {
  readonly name: string;
  /** Plain data, which a recording keeps. */
  readonly settings?: object;
  readonly baud: number;
  /** What to check when no data comes. */
  readonly advice?: string;
  /** The longest tick, in milliseconds, at which it can be driven. */
  readonly longestTick?: number;
  /** The channels that it takes, given those of the scenario's actuators. */
  takes?(actuators: readonly Channel[]): readonly Channel[];
  /** The bytes that stop its motors, given how many channels it takes. Needed with `takes`. */
  halt?(channels: number): Uint8Array;
  /** Sent after `halt` when the run ends, however it ends. */
  readonly release?: Uint8Array;
  open(host: DeviceHost): Driver;
  emulate?(board: Board): Emulator;
}
