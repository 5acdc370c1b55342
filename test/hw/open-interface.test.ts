import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { driveDirect, encodeFrame, frameDecoder, streamRequest } from '../../hw/devices/open-interface.ts';
import { hex } from './support.ts';

function decoded(ids, chunks) {
  const frames = [];
  let gaps = 0;
  const decode = frameDecoder(
    ids,
    (packets) => frames.push(packets),
    () => gaps++,
  );
  for (const chunk of chunks) decode(chunk);
  return { frames, gaps };
}

/** Wraps bare data, as a query gives it, in the frame that a stream would carry it in. */
function framed(...body) {
  const bytes = [19, body.length, ...body];
  return Buffer.from([...bytes, 256 - (bytes.reduce((sum, byte) => sum + byte) % 256)]);
}

const zeros = (first, last) => Object.fromEntries(Array.from({ length: last - first + 1 }, (_, at) => [first + at, 0]));

// The first is from iRobot's specification. The rest were captured from a Roomba 770 (github.com/hyper1FU/roomba-770-oi).
const GROUP_0 = hex('00 01 00 00 00 00 00 00 00 00 00 00 FF 47 00 05 04 41 57 00 37 1D 0A 88 0A 88');
const GROUP_100 = hex(
  '00 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00 04 41 3B FF D9 1D 0A 88 0A 88 00 96 09 43 06 A3 08 F4 09 48 00 00 00 02 ' +
    '02 00 00 00 00 00 00 00 00 00 00 00 16 BA 12 B4 30 00 00 00 04 00 02 00 04 00 96 02 59 00 00 00 0A 00 08 00 0F 00 1A 02',
);
const VECTORS = [
  [[29, 13], Buffer.from([19, 5, 29, 2, 25, 13, 0, 163]), { 29: 537, 13: 0 }],
  [[35], hex('13 02 23 01 C7'), { 35: 1 }],
  [[35], hex('13 02 23 02 C6'), { 35: 2 }],
  [[7, 35, 22], hex('13 07 07 00 23 02 16 41 AA B9'), { 7: 0, 35: 2, 22: 16810 }],
  [
    [0],
    framed(0, ...GROUP_0),
    { ...zeros(7, 26), 8: 1, 19: -185, 20: 5, 21: 4, 22: 16727, 23: 55, 24: 29, 25: 2696, 26: 2696 },
  ],
  [
    [100],
    framed(100, ...GROUP_100),
    {
      ...zeros(7, 58),
      ...{
        8: 1,
        21: 4,
        22: 16699,
        23: -39,
        24: 29,
        25: 2696,
        26: 2696,
        27: 150,
        28: 2371,
        29: 1699,
        30: 2292,
        31: 2376,
      },
      ...{
        34: 2,
        35: 2,
        43: 5818,
        44: 4788,
        45: 48,
        47: 4,
        48: 2,
        49: 4,
        50: 150,
        51: 601,
        54: 10,
        55: 8,
        56: 15,
        57: 26,
        58: 2,
      },
    },
  ],
];

test('every known frame decodes, split at every byte, and encodes again', () => {
  for (const [ids, bytes, packets] of VECTORS) {
    const expected = { frames: [packets], gaps: 0 };
    for (let cut = 0; cut <= bytes.length; cut++)
      assert.equal(decoded(ids, [bytes.subarray(0, cut), bytes.subarray(cut)]), expected);
    assert.equal(
      decoded(
        ids,
        [...bytes].map((byte) => Uint8Array.of(byte)),
      ),
      expected,
    );
    assert.equal(encodeFrame(ids, packets), bytes);
  }
});

test("the Create 1's checksum, which leaves the header out, is refused", () => {
  assert.equal(decoded([29, 13], [Uint8Array.of(19, 5, 29, 2, 25, 13, 0, 182)]), { frames: [], gaps: 1 });
});

test('commands are big-endian, with the right wheel first', () => {
  assert.equal([...streamRequest([29, 13])], [148, 2, 29, 13]);
  assert.equal([...driveDirect(500, -200)], [145, 255, 56, 1, 244]);
});

test('no frame is lost or invented among noise, cut frames and banners', () => {
  const ids = [7, 22, 23, 25, 26, 35, 43, 44];
  const byte = fc.oneof(fc.constantFrom(19, 22, 7), fc.nat(255));
  const word = fc.tuple(byte, byte);
  const frame = fc.tuple(word, word).map(([volts, left]) => ({
    left: Buffer.from(left).readInt16BE(),
    bytes: framed(7, 0, 22, ...volts, 23, 255, 0, 25, 10, 0, 26, 10, 19, 35, 2, 43, ...left, 44, 19, 22),
  }));
  const noise = fc.oneof(
    fc.array(byte, { maxLength: 60 }).map(Buffer.from),
    fc.tuple(frame, fc.nat(20)).map(([{ bytes }, length]) => bytes.subarray(0, length)),
    fc
      .constantFrom(
        'Soft reset!\r\n\xfeRoomba by iRobot!\r\nstm32\r\nbattery-current-zero 253\r\n',
        '    Flash CRC successful: 0x0 (0x0)\n\r',
        'bat:   min 863  sec 54  mV 18229  mA 1070  tenths-deg-C 362  mAH 2696  state 5\r\n',
      )
      .map((text) => Buffer.from(text, 'latin1')),
  );
  const property = fc.property(
    fc.array(fc.tuple(noise, frame), { minLength: 1 }),
    fc.integer({ min: 1, max: 70 }),
    (parts, size) => {
      const stream = Buffer.concat(parts.flatMap(([before, { bytes }]) => [before, bytes]));
      const chunks = Array.from({ length: Math.ceil(stream.length / size) }, (_, at) =>
        stream.subarray(at * size, (at + 1) * size),
      );
      assert.equal(
        decoded(ids, chunks).frames.map((packets) => packets[43]),
        parts.map(([, { left }]) => left),
      );
    },
  );
  fc.assert(property, { seed: 19, numRuns: 500 });
});

test('a flood of header bytes is one gap, and the next frame is read', () => {
  const flood = Array(100).fill(Buffer.alloc(1 << 16, 19));
  assert.equal(decoded([35], [...flood, hex('13 02 23 02 C6')]), { frames: [{ 35: 2 }], gaps: 1 });
});

test.run();
