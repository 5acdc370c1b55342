import type { Compiled } from '../engine/compile/compile.ts';
import { columnsOf } from '../engine/compile/program.ts';
import { InputError, unknownName } from '../engine/errors.ts';
import { conversion } from '../engine/units.ts';
import type { Channel, Device } from './device.ts';

export type Mark = Compiled['marks'][number];

/** Which marks of a scenario meet a device. */
export interface Wiring {
  /** The sensors that are read from a device, and the actuators that are sent to one. */
  readonly live: readonly string[];
  readonly simulated: readonly string[];
  /** The devices' channels that match no sensor. */
  readonly unmatched: readonly string[];
}

/** One element of a mark, joined to a channel. */
export interface Joint {
  readonly channel: Channel;
  readonly mark: Mark;
  readonly element: number;
  readonly units: UnitChange;
}

/** Carries a value between a device's unit and the scenario's. */
interface UnitChange {
  fromDevice(value: number): number;
  toDevice(value: number): number;
}

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export const channelsOf = (marks: readonly Mark[]): Channel[] =>
  marks.flatMap((mark) =>
    columnsOf([{ ...mark, slot: 0 }]).map((name, element) => ({ name, unit: mark.units[element] })),
  );

/** The marks that may go live. */
export function eligible(marks: readonly Mark[], role: Mark['role'], live?: readonly string[]): Mark[] {
  const names = marks.map(({ name }) => name);
  for (const name of live ?? []) if (!names.includes(name)) throw unknownName('sensor or actuator', name, names);
  return marks.filter((mark) => mark.role === role && (!live || live.includes(mark.name)));
}

export function unitChange(channel: Channel, own: Channel): UnitChange {
  const found = channel.unit && own.unit ? conversion(channel.unit, own.unit) : { factor: 1, offset: 0 };
  if (!found)
    throw new InputError(`"${own.name}" is in ${own.unit} in the scenario, but in ${channel.unit} on the device.`);
  const { factor, offset } = found;
  return { fromDevice: (value) => value * factor + offset, toDevice: (value) => (value - offset) / factor };
}

/** Joins each mark to the channels of its name. Letter case counts only where it tells two channels apart. */
export function join(marks: readonly Mark[], channels: readonly Channel[]): Joint[] {
  return marks.flatMap((mark) => {
    const elements = channelsOf([mark]);
    const found = elements.map(
      ({ name }) => channels.find((each) => each.name === name) ?? channels.find((each) => sameName(each.name, name)),
    );
    const related = channels.filter(({ name }) => sameName(name.replace(/\[\d+\]$/, ''), mark.name));
    if (related.length === 0 && !found.some(Boolean)) return [];
    if (found.includes(undefined)) {
      const list = (some: readonly Channel[]): string => some.map(({ name }) => name).join(', ');
      throw new InputError(
        `The ${mark.role} "${mark.name}" needs ${list(elements)}, but the device has ${list(related)}.`,
      );
    }
    return (found as Channel[]).map((channel, element) => ({
      channel,
      mark,
      element,
      units: unitChange(channel, elements[element]),
    }));
  });
}

/** For each device, the actuator behind each channel that it takes. A device is driven whole or not at all. */
export function joinActuators(
  marks: readonly Mark[],
  devices: readonly Device[],
  tickMs: number,
  live?: readonly string[],
): Joint[][] {
  const allowed = eligible(marks, 'actuator', live);
  let free = eligible(marks, 'actuator');
  return devices.map((device) => {
    const channels = device.takes?.(channelsOf(free)) ?? [];
    const joints = join(free, channels);
    const leftOut = joints.filter(({ mark }) => !allowed.includes(mark));
    if (leftOut.length === joints.length) return [];
    if (leftOut.length > 0) {
      throw new InputError(
        `The ${device.name} device takes ${channels.map(({ name }) => name).join(', ')} by their places in one command, so "${leftOut[0].mark.name}" cannot be left out. Name all of them in --live, or none.`,
      );
    }
    if (!device.halt) throw new InputError(`The device ${device.name} takes commands, so it needs a halt().`);
    if (tickMs > (device.longestTick ?? Infinity)) {
      throw new InputError(
        `The ${device.name} stops its motors between commands that are ${tickMs} ms apart. Use a tick of at most ${device.longestTick} ms.`,
      );
    }
    free = free.filter((mark) => !joints.some((joint) => joint.mark === mark));
    return channels.map((channel) => {
      const joint = joints.find((each) => each.channel === channel);
      if (joint) return joint;
      throw new InputError(`The ${device.name} also takes "${channel.name}". Add an actuator() of that name.`);
    });
  });
}

/** Sums the joints up, and refuses a rig that would be a mere simulation, or less than was asked for. */
export function wiringOf(
  marks: readonly Mark[],
  joints: readonly Joint[],
  offered: readonly Channel[],
  asked: readonly string[] = [],
): Wiring {
  const isLive = (mark: Mark): boolean => joints.some((joint) => joint.mark === mark);
  const names = (some: readonly { name: string }[]): string[] => some.map(({ name }) => name);
  const live = names(marks.filter(isLive));
  const sensors = channelsOf(marks.filter(({ role }) => role === 'sensor'));
  const unmatched = names(offered).filter((name) => !sensors.some((sensor) => sameName(sensor.name, name)));
  const missing = asked.find((name) => !live.includes(name)) ?? (live.length === 0 ? marks[0].name : undefined);
  if (missing !== undefined) {
    const { message } = unknownName('channel', missing, names(offered));
    throw new InputError(`${live.length === 0 ? 'Nothing in the scenario matches the device. ' : ''}${message}`);
  }
  return { live, simulated: names(marks.filter((mark) => !isLive(mark))), unmatched };
}
