import type { Values } from '../engine/index.ts';
import type { Channel, Device, Driver } from './device.ts';
import { Inbox } from './inbox.ts';
import type { Link } from './link.ts';
import { type Joint, sameName } from './wiring.ts';

interface ConnectionOptions {
  /** Absent in a replay, which sends nothing. */
  link?: Link;
  portName: string;
  /** The channels of the sensors that may go live. */
  sensors: readonly Channel[];
  /** The actuators behind the channels that the device takes. */
  outlets: readonly Joint[];
  hold: number;
  /** The milliseconds without a command after which the link stops the motors. */
  patience: number;
  onOffer(): void;
  onFailure(reason: string, message: string): void;
}

/** One device in one run: its driver, what that has reported, and the way to its wire. */
export class Connection {
  /** What the device measures, once it is ready. */
  offered?: readonly Channel[];
  inbox?: Inbox;
  badFrames = 0;
  readonly outlets: readonly Joint[];
  private readonly driver: Driver;
  private lastProblem?: { text: string; at: number };
  private bytes = 0;
  private at = 0;
  private isGuarded = false;

  constructor(
    private readonly device: Device,
    private readonly options: ConnectionOptions,
  ) {
    this.outlets = options.outlets;
    this.driver = device.open({
      hold: options.hold,
      wants: (channel) => options.sensors.some(({ name }) => sameName(name, channel)),
      offer: (channels) => {
        if (this.offered) return;
        this.offered = channels;
        options.onOffer();
      },
      report: (readings) => this.inbox?.add(this.at, readings),
      reject: (text, frames = 1) => {
        this.badFrames += frames;
        this.lastProblem = { text, at: this.at };
      },
      fail: options.onFailure,
      write: (bytes) => this.guardedLink()?.write(bytes),
    });
  }

  listen(joints: readonly Joint[]): void {
    this.inbox = new Inbox(joints);
  }

  receive(bytes: Uint8Array, at: number): void {
    this.bytes += bytes.length;
    this.at = at;
    this.driver.receive(bytes, at);
  }

  greet(at: number): void {
    this.driver.greet?.(at);
  }

  command(actuators: Values): void {
    const values = this.outlets.map(({ mark, element, units }) => {
      const value = actuators[mark.name];
      return units.toDevice(typeof value === 'number' ? value : value[element]);
    });
    const bytes = values.length > 0 && this.driver.command?.(values);
    if (bytes) this.guardedLink()?.command(bytes);
  }

  /** When its oldest live value arrived. A device that measures nothing is never out of date. */
  get freshAt(): number {
    return this.offered?.length === 0 ? Infinity : (this.inbox?.oldest.at ?? -Infinity);
  }

  /** Says which value has not come, and what came instead. */
  describeSilence(milliseconds: number): string {
    const { device, lastProblem, options } = this;
    const name = this.inbox?.oldest.name;
    const silence = `The ${device.name} device on ${options.portName} gave no ${name ? `value for "${name}"` : 'reading'} for ${milliseconds} ms.`;
    if (lastProblem && lastProblem.at >= this.freshAt) return `${silence} The last problem: ${lastProblem.text}.`;
    if (this.freshAt > -Infinity) return `${silence} It may be unplugged, switched off or restarting.`;
    return `${silence} It sent ${this.bytes === 0 ? 'nothing' : `${this.bytes} bytes`} at ${device.baud} baud. ${device.advice ?? ''}`.trim();
  }

  private guardedLink(): Link | undefined {
    const { link, patience } = this.options;
    if (!this.isGuarded) {
      const { release = new Uint8Array() } = this.device;
      link?.guard({ halt: this.device.halt?.(this.outlets.length) ?? new Uint8Array(), release, patience });
      this.isGuarded = true;
    }
    return link;
  }
}
