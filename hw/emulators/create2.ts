import type { Board, Emulator } from '../device.ts';
import {
  encodeFrame,
  FRAME_MILLISECONDS,
  METRES_PER_COUNT,
  MODE,
  OPCODE,
  PACKET,
  type Packets,
} from '../devices/open-interface.ts';
import { CURRENT, ODOMETRY, VOLTAGE, WHEELS } from '../devices/wheels.ts';

const CAPACITY_MAH = 2699;
const BATTERY_VOLTS = 15;
/** Counts need not start at 0, and these roll over within the first metre. */
const FIRST_COUNTS = [32_000, 65_000];

/** How many bytes the command at the start of `bytes` has. */
function lengthOf([opcode, count = 0]: readonly number[]): number {
  if (opcode === OPCODE.stream) return 2 + count;
  return opcode === OPCODE.driveDirect ? 5 : opcode === OPCODE.pauseResume ? 2 : 1;
}

/** The robot's modes, stream and Drive Direct. Like the robot, it keeps its last speed for ever. */
export function emulateCreate2(board: Board): Emulator {
  const pending: number[] = [];
  let mode: number = MODE.off;
  let streamed: number[] = [];
  let isStreaming = false;
  let charge = CAPACITY_MAH;

  // The speeds go to the scenario's own plant as they are, so it treats them just as a simulation does.
  const drive = (...millimetres: number[]): void => {
    for (const [side, wheel] of WHEELS.entries()) board.drive(wheel, millimetres[side] / 1000);
  };
  const enter = (next: number): void => {
    if (mode >= MODE.safe && next < MODE.safe) drive(0, 0);
    mode = next;
    isStreaming &&= next !== MODE.off;
  };
  const obey = (command: Buffer): void => {
    const [opcode] = command;
    if (opcode === OPCODE.start) enter(MODE.passive);
    else if (opcode === OPCODE.reset || opcode === OPCODE.stop) enter(MODE.off);
    else if (mode === MODE.off) return;
    else if (opcode === OPCODE.safe) enter(MODE.safe);
    else if (opcode === OPCODE.full) enter(MODE.full);
    else if (opcode === OPCODE.stream) [streamed, isStreaming] = [[...command.subarray(2)], true];
    else if (opcode === OPCODE.pauseResume) isStreaming = command[1] === 1;
    else if (opcode === OPCODE.driveDirect && mode >= MODE.safe) drive(command.readInt16BE(3), command.readInt16BE(1));
  };
  const isPressed = (name: string): number => Number(Boolean(board.read({ name }) ?? board.read({ name: 'bump' })));

  return {
    period: FRAME_MILLISECONDS,
    step() {
      const amperes = board.read(CURRENT) ?? 0;
      charge -= (amperes * FRAME_MILLISECONDS) / 3600;
      if (!isStreaming) return;
      const [left, right] = ODOMETRY.map(
        (wheel, side) => FIRST_COUNTS[side] + Math.round((board.read(wheel, true) ?? 0) / METRES_PER_COUNT),
      );
      const packets: Packets = {
        [PACKET.bumps]: isPressed('bumps[0]') * 2 + isPressed('bumps[1]'),
        [PACKET.voltage]: Math.round((board.read(VOLTAGE) ?? BATTERY_VOLTS) * 1000),
        [PACKET.current]: -Math.round(amperes * 1000),
        [PACKET.charge]: Math.round(board.read({ name: 'charge', unit: 'mAh' }) ?? Math.max(0, charge)),
        [PACKET.capacity]: Math.round(board.read({ name: 'capacity', unit: 'mAh' }) ?? CAPACITY_MAH),
        [PACKET.mode]: mode,
        [PACKET.leftEncoder]: left,
        [PACKET.rightEncoder]: right,
      };
      board.send(encodeFrame(streamed, packets));
    },
    receive(bytes) {
      for (const byte of bytes) if (pending.push(byte) === lengthOf(pending)) obey(Buffer.from(pending.splice(0)));
    },
  };
}
