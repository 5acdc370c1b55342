import fc from 'fast-check';
import { actuator, scenario, sensor } from 'tickwire';
import { clock, constant } from 'tickwire/blocks';
import { lines, splitLines } from 'tickwire/hw';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, assertRefused } from '../support.ts';
import { logging, scripted, virtualTime } from './support.ts';

const ab = logging({ a: undefined, b: undefined });
const columns = ['a', 'b'];

async function printed(speak, settings = {}, subject = ab, options = {}) {
  const time = virtualTime();
  const port = scripted(time, 10, speak);
  return {
    ...(await time.rig(subject, { devices: [{ device: lines(settings), port }], ticks: 40, ...options })),
    port,
  };
}
const distinct = ({ frames }, name) => [...new Set(frames.map(({ values }) => values[name]))];

test('each way that sketches print gives the same values', async () => {
  const ways = [
    ...['1.5,-2\n', '1.5\t-2\r\n', ' 1.5  -2.00 \r', '1.5, -2,\r\n\r\n', '1.5;-2e0\n'].map((line) => [
      () => line,
      { columns },
    ]),
    [() => '7,1.5,ovf,-2\n', { columns: ['_', 'a', 'spare', 'b'] }],
    [(n) => ['Hello world\n', 'B,A\n', 'Starting up\n'][n] ?? '-2,1.5\n'],
    [(n) => (n % 9 ? '1.5 -2\n' : 'a b\n')],
    [(n) => (n ? '1.5,-2\n' : 'x,y\n'), { columns }],
    ...['a:1.5,b:-2\n', 'b: -2 a: 1.5\n', 'a:1.5\tb:-2\t\n', '>a=1.5\n>b=-2\n'].map((line) => [() => line]),
    [(n) => (n % 2 ? 'a:1.5\n' : 'b:-2\n')],
  ];
  for (const [speak, settings] of ways) {
    const result = await printed(speak, settings);
    assert.equal([distinct(result, 'a'), distinct(result, 'b'), result.badFrames], [[1.5], [-2], 0], String(speak(1)));
  }
});

test("neither a banner's numbers nor a slow loop cuts the gathering of names short", async () => {
  const banner = { 1: 'zero: 512\n', 40: 'gain=2\n' };
  const afterBanner = await printed((n) => (n < 90 ? banner[n] : 'a:1\nb:2\n'));
  assert.equal([afterBanner.final, afterBanner.badFrames], [{ a: 1, b: 2 }, 0]);
  const inTurn = (n) => n % 30 === 0 && ['b:2\n', 'a:1\n', 'spare:3\n'][(n / 30) % 3];
  assert.equal((await printed(inTurn, {}, ab, { hold: '2 s' })).final, { a: 1, b: 2 });
});

test('scale, offset, units and averages', async () => {
  const settings = { scale: { raw: 0.5 }, offset: { raw: -1 }, average: ['ripple'] };
  const subject = logging({ current: 'A', raw: undefined, ripple: undefined }, { tick: '20 ms' });
  const { final } = await printed((n) => (n ? `250,10,${n % 2}\n` : 'Current (mA),raw,ripple\n'), settings, subject);
  assert.equal(final, { current: 0.25, raw: 4, ripple: 0.5 });
  await assertRefused(() => printed(() => '1\n', { columns: ['current (V)'] }, subject), /"current" is in A.*in V/);
  await assertRefused(() => lines({ columns, scale: { aa: 2 } }), /Did you mean "a"/);
});

test('temperatures cross between scales, from a sketch and from its emulation', async () => {
  const subject = scenario({
    diagram: () => ({
      room: sensor('room', constant(293.15, { unit: 'K' })),
      oven: sensor('oven', constant(100, { unit: 'degC' })),
    }),
  });
  const settings = { columns: ['room (degC)', 'oven (degF)'] };
  const emulated = await virtualTime().rig(subject, {
    devices: [{ device: lines(settings) }],
    emulate: true,
    ticks: 2,
  });
  for (const { final } of [await printed(() => '20,212\n', settings, subject), emulated]) {
    assertNear(final.room, 293.15, 1e-9);
    assertNear(final.oven, 100, 1e-9);
  }
});

test('a first line that was cut short is not believed', async () => {
  assert.equal(distinct(await printed((n) => (n ? (n > 9 ? '123,4\n' : '') : '3,4\n'), { columns }), 'a'), [123]);
});

test('nan, inf, ovf, empty fields and wrong counts never become values', async () => {
  const bad = [
    'nan,9\n',
    '9,inf\n',
    'ovf,9\n',
    ',9\n',
    '9\n',
    '9,9,9\n',
    '0x9,9\n',
    '1e999,9\n',
    '9,9\xff\n',
    '9,,9\n',
  ];
  const result = await printed((n) => bad[n - 20] ?? '1,-0.00\n', { columns });
  assert.equal([distinct(result, 'a'), distinct(result, 'b'), result.badFrames, result.failed], [[1], [0], 10, false]);
  assert.ok(result.stale > 0);
  const stuck = await printed((n) => (n < 20 ? '1,2\n' : '1,nan\n'), { columns });
  assert.is(stuck.stopped, 'stale sensor');
  assert.match(stuck.message, /"1,nan" has no number for "b"/);
});

test('counters and clocks roll over, signed or not, and a restart is no rollover', async () => {
  const settings = { columns, clock: 'a', wrap: { b: 16 } };
  for (const print of [(value) => value >>> 0, (value) => value | 0]) {
    for (const start of [2 ** 31 - 300_000, 2 ** 32 - 300_000]) {
      const { frames, failed } = await printed(
        (n) => `${print(start + n * 10_000)},${((-32_700 - 7 * n) << 16) >> 16}\n`,
        settings,
      );
      const [first, last] = [frames[0].values, frames[39].values];
      assert.equal([failed, last.a - first.a, last.b - first.b], [false, 1_010_000, -707]);
    }
  }
  assert.is((await printed((n) => `${(n % 50) * 10},0\n`, settings)).stopped, 'device restarted');
});

test('the run says what is live, what is simulated and what matches nothing', async () => {
  const { live, simulated, unmatched, final } = await printed(() => '1,2\n', { columns: ['a', 'bee'] });
  assert.equal(
    { live, simulated, unmatched, final },
    { live: ['a'], simulated: ['b'], unmatched: ['bee'], final: { a: 1, b: 0 } },
  );
  assert.equal((await printed(() => '1,2\n', { columns }, ab, { live: ['b'] })).final, { a: 0, b: 2 });
  await assertRefused(
    () => printed(() => '1\n', { columns: ['aa'] }),
    /Nothing in the scenario matches.*Did you mean "aa"/,
  );
  await assertRefused(() => printed(() => '1\n', { columns: ['v'] }, logging({ v: ['m'] })), /needs v\[0\], v\[1\]/);
  assert.match((await printed(() => '1,2\n')).message, /no header line.*--columns/);
  assert.match((await printed(() => '1,2,3\n', { columns })).message, /3 numbers, for 2 columns/);
});

test('actuators go out as plain numbers, and as zeros at the end', async () => {
  const subject = scenario({ diagram: () => ({ a: sensor('a', 0), u: actuator('u', [1e-7, -2.5]) }) });
  const sent = async (settings) =>
    (await printed(() => '1\n', { columns: ['a'], ...settings }, subject, { ticks: 1 })).port.sent.map(({ bytes }) =>
      String(bytes),
    );
  assert.equal(await sent({}), ['0,-2.5\n', '0,0\n']);
  assert.equal(await sent({ listenOnly: true }), []);
});

test("no actuator can take another's place in the line", async () => {
  const subject = scenario({
    diagram: () => ({ a: sensor('a', 0), heater: actuator('heater', 1), fan: actuator('fan', 7) }),
  });
  const withLive = (live) => printed(() => '1\n', { columns: ['a'] }, subject, { live, ticks: 1 });
  await assertRefused(() => withLive(['a', 'fan']), /heater, fan .* "heater" cannot be left out/);
  assert.equal((await withLive(['a'])).port.sent, []);
  assert.is(String((await withLive(['fan', 'heater'])).port.sent[0].bytes), '1,7\n');
});

test('a flood with no line end takes no memory, and the next line is read', () => {
  const [seen, flood] = [[], Buffer.alloc(1 << 16, '1')];
  const split = splitLines(
    (line) => seen.push(line),
    () => seen.push('overflow'),
  );
  const used = () => process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers;
  const before = used();
  for (let chunk = 0; chunk < 500; chunk++) split(flood);
  assert.ok(used() - before < 8e6);
  split(Buffer.from('1\n2,3\n'));
  assert.equal(seen, ['overflow', '2,3']);
});

test('after any noise, split anywhere, the next whole line is read', () => {
  const property = fc.property(fc.uint8Array({ maxLength: 200 }), fc.integer(), fc.nat(30), (noise, value, cut) => {
    const reports = [];
    const host = { wants: () => true, offer() {}, reject() {}, report: (readings) => reports.push(readings) };
    const driver = lines({ columns }).open(host);
    const bytes = Buffer.concat([noise, Buffer.from(`\r\n${value},7\r\n`)]);
    for (const part of [bytes.subarray(0, -cut), bytes.subarray(-cut)]) driver.receive(part, 0);
    assert.equal(reports.at(-1), { a: value, b: 7 });
  });
  fc.assert(property, { seed: 10, numRuns: 300 });
});

test("the emulated sketch prints the scenario's own sensors, through any scale", async () => {
  const subject = scenario({ diagram: () => ({ t: sensor('t', clock()) }) });
  for (const settings of [{}, { columns: ['ms', 't'], clock: 'ms', scale: { t: 0.001 } }]) {
    const { frames, live } = await virtualTime().rig(subject, {
      devices: [{ device: lines(settings) }],
      emulate: true,
      ticks: 50,
    });
    assert.equal(live, ['t']);
    for (const { time, values } of frames) assertNear(values.t, time, 0.027);
  }
});

test.run();
