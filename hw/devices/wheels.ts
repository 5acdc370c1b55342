import type { Channel } from '../device.ts';

const pair = (name: string, rest: Omit<Channel, 'name'>): Channel[] =>
  [0, 1].map((side) => ({ name: `${name}[${side}]`, ...rest }));

// The channels that both robots have. Pairs are [left, right].
export const WHEELS = pair('wheels', { unit: 'm/s' });
export const ODOMETRY = pair('odometry', { unit: 'm' });
export const WHEEL_SPEEDS = pair('wheelSpeeds', { unit: 'm/s', combine: 'mean' });
export const CURRENT: Channel = { name: 'current', unit: 'A', combine: 'mean' };
export const VOLTAGE: Channel = { name: 'voltage', unit: 'V', combine: 'mean' };
