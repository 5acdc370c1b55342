import { checkSettings } from '../../engine/errors.ts';
import type { Channel, Device, DeviceHost, Driver } from '../device.ts';
import { emulateCreate2 } from '../emulators/create2.ts';
import { carryingRound } from './numbers.ts';
import { odometer } from './odometer.ts';
import {
  driveDirect,
  FRAME_MILLISECONDS,
  frameDecoder,
  METRES_PER_COUNT,
  MODE,
  OPCODE,
  PACKET,
  type Packets,
  streamRequest,
  TOP_MILLIMETRES_A_SECOND,
} from './open-interface.ts';
import { CURRENT, ODOMETRY, VOLTAGE, WHEEL_SPEEDS, WHEELS } from './wheels.ts';

export interface Create2Settings {
  /** Default 115200. A robot whose Clean button was held for ten seconds is at 19200. */
  baud?: number;
}

const STREAMED = Object.values(PACKET);
const CHANNELS: Channel[] = [
  ...ODOMETRY,
  ...WHEEL_SPEEDS,
  CURRENT,
  VOLTAGE,
  { name: 'charge', unit: 'mAh' },
  { name: 'capacity', unit: 'mAh' },
  ...['bump', 'bumps[0]', 'bumps[1]'].map((name): Channel => ({ name, combine: 'max' })),
];
const WHEEL_DROPS = 0b1100;
/** In milliseconds: the pause after Start, and the wait before a request is made again. */
const [SETTLING, RETRY] = [100, 1000];

/** Takes the robot through Passive to Safe. Some report every mode one too high, so Safe is what follows Passive. */
function handshake(host: DeviceHost) {
  let startedAt = -Infinity;
  let hasAsked = false;
  let passive = Infinity;
  let safeSince: number | undefined;
  let safeSentAt = -Infinity;
  return {
    greet(at: number): void {
      if (passive < Infinity) {
        if (at - safeSentAt < RETRY) return;
        host.write(Uint8Array.of(OPCODE.safe));
        safeSentAt = at;
        safeSince ??= at;
      } else if (at - startedAt >= RETRY) {
        host.write(Uint8Array.of(OPCODE.start));
        [startedAt, hasAsked] = [at, false];
      } else if (!hasAsked && at - startedAt >= SETTLING) {
        host.write(streamRequest(STREAMED));
        hasAsked = true;
      }
    },
    /** Whether this frame shows Safe mode. */
    isSafe(packets: Packets, at: number): boolean {
      const mode = packets[PACKET.mode];
      // Frames from before our request belong to a stream that an earlier program left on.
      if (!hasAsked || mode === MODE.off) return false;
      passive = Math.min(passive, mode);
      if (safeSince === undefined) return false;
      if (mode === passive + 1) return true;
      if (at - safeSince < RETRY) return false;
      const isHeldBack = packets[PACKET.current] > 0 || (packets[PACKET.bumps] & WHEEL_DROPS) !== 0;
      if (mode === MODE.safe && !isHeldBack) return true;
      host.reject(
        'it will not enter Safe mode. Take it off its charger, and stand it on the floor away from any edge',
        0,
      );
      return false;
    },
  };
}

function open(host: DeviceHost): Driver {
  const greeting = handshake(host);
  const travel = odometer(METRES_PER_COUNT);
  const rounders = WHEELS.map(() => carryingRound(TOP_MILLIMETRES_A_SECOND));
  let safeMode: number | undefined;
  let followsGap = false;
  let now = 0;

  const onFrame = (packets: Packets): void => {
    const [mode, bumps] = [packets[PACKET.mode], packets[PACKET.bumps]];
    if (safeMode === undefined) {
      if (!greeting.isSafe(packets, now)) return;
      safeMode = mode;
      host.offer(CHANNELS);
    }
    if (mode !== safeMode) {
      const cause = bumps & WHEEL_DROPS ? 'a wheel dropped' : 'it met a cliff or a charger, or it restarted';
      host.fail('left safe mode', `The Create 2 left Safe mode and stopped itself: ${cause}.`);
      return;
    }
    // Frames carry no time, so speed is counts a frame. After a gap, nobody knows how many frames that was.
    const seconds = followsGap ? undefined : FRAME_MILLISECONDS / 1000;
    followsGap = false;
    host.report({
      current: (0 - packets[PACKET.current]) / 1000,
      voltage: packets[PACKET.voltage] / 1000,
      charge: packets[PACKET.charge],
      capacity: packets[PACKET.capacity],
      bump: Number((bumps & 0b11) !== 0),
      'bumps[0]': (bumps >> 1) & 1,
      'bumps[1]': bumps & 1,
      // V8 is many times slower to add names after a spread than before it.
      ...travel([packets[PACKET.leftEncoder], packets[PACKET.rightEncoder]], seconds),
    });
  };
  const decode = frameDecoder(STREAMED, onFrame, () => {
    followsGap = true;
    if (safeMode !== undefined) host.reject('it sent bytes that are no frame, as it does when it restarts');
  });
  return {
    receive(bytes, at) {
      now = at;
      decode(bytes);
    },
    greet: (at) => safeMode === undefined && greeting.greet(at),
    command: ([left, right]) => driveDirect(rounders[0](left * 1000), rounders[1](right * 1000)),
  };
}

/** An iRobot Create 2, in Safe mode, on the Open Interface's checksummed stream. */
export const create2 = (settings: Create2Settings = {}): Device => ({
  name: 'create2',
  settings: checkSettings('create2', settings, 'baud'),
  baud: settings.baud ?? 115_200,
  advice: 'Press Clean to wake the robot. If that button was held for ten seconds, the robot is at --baud 19200.',
  takes: () => WHEELS,
  halt: () => driveDirect(0, 0),
  // Left in Safe mode, it would neither sleep nor charge.
  release: Uint8Array.of(OPCODE.start, OPCODE.stop),
  open,
  emulate: emulateCreate2,
});
