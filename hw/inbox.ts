import type { Readings } from './device.ts';
import type { Joint } from './wiring.ts';

interface Slot {
  readonly joint: Joint;
  value: number;
  /** When the newest reading arrived, and how many the present tick has had. */
  at: number;
  count: number;
}

/** One device's readings, from their arrival until the tick that they belong to. */
export class Inbox {
  readonly slots: Slot[];
  /** When the newest reading of any channel arrived. */
  heardAt = -Infinity;
  private readonly waiting: { at: number; readings: Readings }[] = [];

  constructor(joints: readonly Joint[]) {
    this.slots = joints.map((joint) => ({ joint, value: 0, at: -Infinity, count: 0 }));
  }

  add(at: number, readings: Readings): void {
    this.waiting.push({ at, readings });
  }

  /** Brings each slot up to `time`. One with no new reading keeps its value. */
  advanceTo(time: number): void {
    const firstLater = this.waiting.findIndex(({ at }) => at > time);
    for (const slot of this.slots) slot.count = 0;
    for (const { at, readings } of this.waiting.splice(0, firstLater < 0 ? Infinity : firstLater)) {
      this.heardAt = at;
      for (const slot of this.slots) {
        const { channel, units } = slot.joint;
        const value = units.fromDevice(readings[channel.name]);
        if (!Number.isFinite(value)) continue;
        slot.at = at;
        if (++slot.count === 1 || !channel.combine || channel.combine === 'latest') slot.value = value;
        else if (channel.combine === 'max') slot.value = Math.max(slot.value, value);
        else slot.value += (value - slot.value) / slot.count;
      }
    }
  }

  /** The channel that has gone longest without a reading. With no live channel, the device as a whole. */
  get oldest(): { name?: string; at: number } {
    let oldest: { name?: string; at: number } = { at: this.heardAt };
    for (const { joint, at } of this.slots) if (at <= oldest.at) oldest = { name: joint.channel.name, at };
    return oldest;
  }
}
