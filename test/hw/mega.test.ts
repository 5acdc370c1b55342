import { actuator, run, scenario, sensor, vary } from 'tickwire';
import { lines, mega } from 'tickwire/hw';
import { grid } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decodeLine, encodeLine } from '../../hw/devices/mega-frames.ts';
import search from '../../scenarios/rover-search.ts';
import { assertNear, assertRefused } from '../support.ts';
import { logging, scripted, virtualTime } from './support.ts';

const sample = (n, { sequence = n, micros = n * 12_240, current = 549 * 16, left = 0, heard = n % 255 } = {}) =>
  encodeLine('S1', [sequence % 65_536, micros % 2 ** 32, 512 * 16, current, 512 * 16, left & 0xffff, 0, heard]);

async function heardAs(subject, speak, settings = {}) {
  const time = virtualTime();
  const port = scripted(time, 12.24, speak);
  const device = mega({ acs712: 5, countsPerMetre: 1000, ...settings });
  return { ...(await time.rig(subject, { devices: [{ device, port }], ticks: 60 })), port };
}
const driving = scenario({
  diagram: () => ({ wheels: actuator('wheels', [0.58, -1]), current: sensor('current', 0) }),
});

test('lines carry CRC-16/XMODEM, and any one changed byte is caught', () => {
  // Python's binascii.crc_hqx gives this sum.
  const line = '$M1,7,100,-255*7CF5';
  assert.is(String(encodeLine('M1', [7, 100, -255])), `${line}\n`);
  assert.equal(decodeLine('M1', 3, `\0junk$M${line}`), [7, 100, -255]);
  for (let at = 0; at < line.length; at++)
    for (const other of '0123456789ABCDEF,-*') {
      const changed = line.slice(0, at) + other + line.slice(at + 1);
      if (changed !== line) assert.not(decodeLine('M1', 3, changed), changed);
    }
});

test('count 549 is 1 A on the 5 A part, and each variant has its own scale', async () => {
  for (const [acs712, amperesPerCount] of [
    [5, 0.0264],
    [20, 0.0488],
    [30, 0.074],
  ]) {
    const { final } = await heardAs(logging({ current: 'A', voltage: 'V' }), (n) => sample(n), {
      acs712,
      restCurrent: '100 mA',
    });
    assertNear([final.current, final.voltage], [0.1 + 37 * amperesPerCount, 7.5], 0.002);
  }
  await assertRefused(() => mega({}), /--acs712 5, 20 or 30/);
  await assertRefused(() => mega({ acs712: 10 }), /no ACS712 variant "10"/);
});

test('nothing is written while the bootloader runs, nor ever to a Mega that stays silent', async () => {
  const { port, failed } = await heardAs(driving, (n, time) => (time < 5000 ? '\xf0' : sample(n)));
  assert.ok(!failed && port.sent[0].at > 5000);
  assert.match(String(port.sent[0].bytes), /^\$M1,1,255,-255\*/);
  assert.match(String(port.sent.at(-1).bytes), /^\$M1,0,0,0\*/);
  const silent = await heardAs(driving, () => undefined);
  assert.equal([silent.stopped, silent.port.sent], ['silent device', []]);
});

test('the clock, the sequence number and the encoders roll over unnoticed', async () => {
  const { frames, failed, badFrames } = await heardAs(logging({ odometry: ['m'], wheelSpeeds: ['m/s'] }), (n) =>
    sample(n, { sequence: 65_500 + n, micros: 2 ** 32 - 500_000 + n * 12_240, left: 30 - 2 * n }),
  );
  assert.equal([failed, badFrames], [false, 0]);
  for (const { values, time } of frames) {
    assertNear(values.wheelSpeeds, [-0.002 / 0.01224, 0]);
    assertNear(values.odometry, [(-0.002 / 0.01224) * time - 0.002, 0], 0.003);
  }
});

test('a restart is told from a rollover, even just before one', async () => {
  for (const micros of [0, 2 ** 32 - 700_000]) {
    const { stopped, frames } = await heardAs(logging({ odometry: ['m'] }), (n) =>
      n < 50 ? sample(n, { micros: micros + n * 12_240, left: 1000 + n }) : sample(n - 50),
    );
    assert.is(stopped, 'device restarted');
    assert.ok(frames.length > 20 && frames.every(({ values }) => values.odometry[0] >= 0));
  }
});

test('each damaged or lost line counts once', async () => {
  const { badFrames, failed } = await heardAs(driving, (n) =>
    n === 20 ? String(sample(n)).replace('8784', '8785') : n >= 40 && n < 43 ? undefined : sample(n),
  );
  assert.equal([badFrames, failed], [4, false]);
});

test('a saturated current sensor, and commands that go unheard, end the run', async () => {
  assert.match(
    (await heardAs(driving, (n) => sample(n, n > 20 ? { current: 1023 * 16 } : {}))).message,
    /"current".*end of its range/,
  );
  assert.is((await heardAs(driving, (n) => sample(n, { heard: 0 }))).stopped, 'commands lost');
});

test("a tick too slow for the sketch's timeout is refused", () =>
  assertRefused(() => heardAs({ ...driving, tick: '1 s' }, () => undefined), /at most 100 ms/));

test('the emulated Mega takes the rover to its target on the charge of the simulation', async () => {
  const mission = vary(search, (draft) => {
    draft.map = grid({ size: 3, target: [2, 2] });
  });
  const devices = [mega({ acs712: 5, countsPerMetre: 2000 }), lines({ columns: ['onTarget'], listenOnly: true })];
  const live = await virtualTime().rig(mission, { devices: devices.map((device) => ({ device })), emulate: true });
  const { final } = await run(mission);
  assert.equal([live.stopped, live.final.steps, live.simulated], ['found', final.steps, []], live.message);
  assertNear(live.final.used / final.used, 1, 0.02);
});

test.run();
