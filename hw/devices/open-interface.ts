// The bytes of iRobot's Create 2 Open Interface.

export const OPCODE = {
  reset: 7,
  start: 128,
  safe: 131,
  full: 132,
  driveDirect: 145,
  stream: 148,
  pauseResume: 150,
  stop: 173,
} as const;

export const PACKET = {
  bumps: 7,
  voltage: 22,
  current: 23,
  charge: 25,
  capacity: 26,
  mode: 35,
  leftEncoder: 43,
  rightEncoder: 44,
} as const;

export const MODE = { off: 0, passive: 1, safe: 2, full: 3 } as const;
export const FRAME_MILLISECONDS = 15;
export const METRES_PER_COUNT = (Math.PI * 0.072) / 508.8;
export const TOP_MILLIMETRES_A_SECOND = 500;

const HEADER = 19;
const FIRST_PACKET = 7;
/** Packets 7 to 58: b is a byte and w a big-endian word, in capitals where it is signed. */
const TYPES = 'bbbbbbbbbbbbWWbwWBwwwwwwwbwbbbbbWWWWWWbwwwwwwbbWWWWb';
/** The first and last packet of each group. */
const GROUPS: Readonly<Record<number, readonly number[]>> = {
  0: [7, 26],
  1: [7, 16],
  2: [17, 20],
  3: [21, 26],
  4: [27, 34],
  5: [35, 42],
  6: [7, 42],
  100: [7, 58],
  101: [43, 58],
  106: [46, 51],
  107: [54, 58],
};

/** Values by packet id. */
export type Packets = Record<number, number>;

function membersOf(id: number): { id: number; size: number; signed: boolean }[] {
  const [first, last] = GROUPS[id] ?? [id, id];
  return [...TYPES.slice(first - FIRST_PACKET, last - FIRST_PACKET + 1)].map((type, index) => ({
    id: first + index,
    size: 'wW'.includes(type) ? 2 : 1,
    signed: 'BW'.includes(type),
  }));
}

function sumOf(bytes: Uint8Array, start: number, length: number): number {
  let sum = 0;
  for (let index = start; index < start + length; index++) sum += bytes[index];
  return sum & 255;
}

/** Where the ids and the values lie in a frame that holds these packets or groups. */
function layoutOf(ids: readonly number[]) {
  let offset = 2;
  const labels: { id: number; offset: number }[] = [];
  const fields = ids.flatMap((id) => {
    labels.push({ id, offset: offset++ });
    return membersOf(id).map((member) => ({ ...member, offset: (offset += member.size) - member.size }));
  });
  return { labels, fields, length: offset + 1 };
}

export function encodeFrame(ids: readonly number[], packets: Packets): Uint8Array {
  const { labels, fields, length } = layoutOf(ids);
  const frame = Buffer.alloc(length);
  frame.set([HEADER, length - 3]);
  for (const { id, offset } of labels) frame[offset] = id;
  for (const { id, offset, size } of fields) frame.writeUIntBE((packets[id] ?? 0) & (256 ** size - 1), offset, size);
  frame[length - 1] = -sumOf(frame, 0, length);
  return frame;
}

/**
 * Returns the function that takes a stream's bytes and finds its frames. A frame must have the right length, the ids in
 * order, and bytes that sum to 0 with the header. Otherwise it moves on by one byte, and calls `onGap` once a stretch.
 */
export function frameDecoder(ids: readonly number[], onFrame: (packets: Packets) => void, onGap: () => void) {
  const { labels, fields, length } = layoutOf(ids);
  let held: Uint8Array = new Uint8Array();
  let isInGap = false;
  return (bytes: Uint8Array): void => {
    const data = held.length === 0 ? bytes : Buffer.concat([held, bytes]);
    let start = 0;
    while (start + length <= data.length) {
      const isFrame =
        data[start] === HEADER &&
        data[start + 1] === length - 3 &&
        labels.every(({ id, offset }) => data[start + offset] === id) &&
        sumOf(data, start, length) === 0;
      if (isFrame) {
        const packets: Packets = {};
        for (const { id, offset, size, signed } of fields) {
          const high = signed ? (data[start + offset] << 24) >> 24 : data[start + offset];
          packets[id] = size === 1 ? high : high * 256 + data[start + offset + 1];
        }
        onFrame(packets);
      } else if (!isInGap) onGap();
      isInGap = !isFrame;
      start += isFrame ? length : 1;
    }
    held = data.subarray(start);
  };
}

export const streamRequest = (ids: readonly number[]): Uint8Array => Uint8Array.of(OPCODE.stream, ids.length, ...ids);

/** Speeds are whole mm/s. The right wheel goes first on the wire. */
export const driveDirect = (left: number, right: number): Uint8Array =>
  Uint8Array.of(OPCODE.driveDirect, right >> 8, right, left >> 8, left);
