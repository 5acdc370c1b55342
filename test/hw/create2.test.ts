import { actuator, run, scenario, sensor, vary } from 'tickwire';
import { create2, emulate, lines } from 'tickwire/hw';
import { grid } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import search from '../../scenarios/create2-search.ts';
import { assertNear, testWith } from '../support.ts';
import { logging, rigInLockstep, scripted, virtualTime } from './support.ts';

const METRES_PER_COUNT = 0.000444565;
const pair = () => [create2(), lines({ columns: ['onTarget'], listenOnly: true })];

/** A robot written apart from our own encoder. `state(n)` overrides frame n, or replaces it with bytes or silence. */
function robot(time, state = () => ({}), { modeOffset = 0, entersSafe = true } = {}) {
  let frames = 0;
  const link = scripted(time, 15, () => {
    const opcodes = link.sent.map(({ bytes }) => bytes[0]);
    if (!opcodes.includes(148)) return undefined;
    const isSafe = entersSafe && opcodes.includes(131);
    const given = state(isSafe ? frames++ : 0);
    if (!given || typeof given === 'string') return given;
    const { bumps = 0, mA = -400, left = 0, right = 0, mode = (isSafe ? 2 : 1) + modeOffset } = given;
    const word = (value) => [(value >> 8) & 255, value & 255];
    const bytes = [19, 22, 7, bumps, 22, ...word(15200), 23, ...word(mA), 25, ...word(2000), 26, ...word(2696)];
    bytes.push(35, mode, 43, ...word(left), 44, ...word(right));
    return [...bytes, -bytes.reduce((sum, byte) => sum + byte) & 255];
  });
  return link;
}

async function driven(subject, state, options = {}, quirks = {}) {
  const time = virtualTime();
  const port = robot(time, state, quirks);
  return { ...(await time.rig(subject, { devices: [{ device: create2(), port }], ticks: 100, ...options })), port };
}

const cruising = (wheels) =>
  scenario({ diagram: () => ({ wheels: actuator('wheels', wheels), current: sensor('current', 0) }) });

test('it starts, streams, enters Safe, drives, and at the end stops and lets the robot sleep', async () => {
  const { port, final, failed } = await driven(cruising([0.1, -0.7]), undefined, { ticks: 2 });
  const drive = [145, 254, 12, 0, 100];
  assert.equal(
    port.sent.map(({ bytes }) => [...bytes]),
    [[128], [148, 8, 7, 22, 23, 25, 26, 35, 43, 44], [131], drive, drive, [145, 0, 0, 0, 0, 128, 173]],
  );
  assert.equal([final.current, failed], [0.4, false]);
});

test('fractions of a mm/s reach the wheels over several ticks', async () => {
  const { port } = await driven(cruising([0.1003, 0.0998]));
  const drives = port.sent.slice(3, -1).map(({ bytes }) => bytes);
  const total = (offset) => drives.reduce((sum, bytes) => sum + bytes.readInt16BE(offset), 0);
  assert.equal([drives.length, total(3), total(1)], [100, 10_030, 9980]);
});

test('encoders roll over both ways at both boundaries, and speed is by frames', async () => {
  for (const first of [32_700, 65_500, 32_800, 40]) {
    const { frames } = await driven(logging({ odometry: ['m'], wheelSpeeds: ['m/s'] }), (n) => ({
      left: first + 3 * n,
      right: first - 5 * n,
    }));
    for (const { values, time } of frames.slice(1)) {
      assertNear(
        values.wheelSpeeds,
        [3, -5].map((counts) => (counts * METRES_PER_COUNT) / 0.015),
        1e-6,
      );
      assertNear(
        values.odometry,
        values.wheelSpeeds.map((speed) => speed * time),
        0.003,
      );
    }
  }
});

test('a bump of one frame is seen, on the right side, and units are converted', async () => {
  const { frames, final } = await driven(
    logging({ bumps: [undefined], current: 'mA', voltage: 'V', charge: 'mAh' }),
    (n) => ({
      bumps: { 20: 1, 41: 2 }[n],
    }),
  );
  assert.equal(
    frames.map(({ values }) => String(values.bumps)).filter((bumps) => bumps !== '0,0'),
    ['0,1', '1,0'],
  );
  assert.equal([final.current, final.voltage, final.charge], [400, 15.2, 2000]);
});

test('a robot that reports its modes one too high is driven, and its fall to Passive is seen', async () => {
  const { stopped, ticks, message } = await driven(
    cruising([0.1, 0.1]),
    (n) => (n > 60 ? { mode: 2, bumps: 4 } : {}),
    {},
    { modeOffset: 1 },
  );
  assert.is(stopped, 'left safe mode');
  assert.ok(ticks > 30);
  assert.match(message, /a wheel dropped/);
});

test('a robot on its charger, or asleep, is never driven, and the message says what to do', async () => {
  const docked = await driven(cruising([0.1, 0.1]), () => ({ mA: 900 }), {}, { entersSafe: false, modeOffset: 1 });
  const asleep = await driven(cruising([0.1, 0.1]), () => undefined);
  assert.match(docked.message, /off its charger/);
  assert.match(asleep.message, /sent nothing at 115200 baud. Press Clean/);
  for (const { ticks, stopped, failed } of [docked, asleep])
    assert.equal([ticks, stopped, failed], [0, 'silent device', true]);
});

test('unasked text costs one bad frame, and a restart ends the run with the wheels stopped', async () => {
  const text = await driven(cruising([0.1, 0.1]), (n) => (n === 30 ? '    Flash CRC successful: 0x0 (0x0)\n\r' : {}));
  assert.equal([text.failed, text.badFrames], [false, 1]);
  const restart = await driven(cruising([0.1, 0.1]), (n) =>
    n < 30 ? {} : n === 30 && 'Soft reset!\r\nRoomba by iRobot!\r\nstm32\r\n',
  );
  assert.is(restart.stopped, 'stale sensor');
  assert.match(restart.message, /restarts/);
  assert.equal([...restart.port.sent.at(-1).bytes], [145, 0, 0, 0, 0, 128, 173]);
});

function assertAgrees(live, simulated) {
  assert.equal(
    [live.stopped, live.final.steps, live.final.turns],
    ['found', simulated.final.steps, simulated.final.turns],
  );
  const gap = live.final.used / simulated.final.used - 1;
  assert.ok(Math.abs(gap) < 0.02, `the charge differs by ${100 * gap}%`);
}

test('the emulated robot finds the target on the charge of the simulation, with or without a target sensor', async () => {
  const mission = vary(search, (draft) => {
    draft.map = grid({ size: 4, target: [3, 3] });
    draft.options.policy = 'no-step-back';
  });
  for (const seed of [1, 2]) {
    const devices = pair()
      .slice(0, seed)
      .map((device) => ({ device }));
    const live = await virtualTime().rig(mission, { devices, emulate: true, seed });
    assert.equal(live.simulated, seed === 1 ? ['onTarget'] : []);
    assertAgrees(live, await run(mission, { seed }));
  }
});

test('a simulated target sensor stays true to the robot through a stall', async () => {
  const mission = vary(search, (draft) => {
    draft.map = grid({ size: 2, target: [1, 1] });
    draft.params.speed = '0.3 m/s';
  });
  const live = await virtualTime({ from: 900, to: 2500 }).rig(mission, {
    devices: [{ device: create2() }],
    emulate: true,
    ticks: 5000,
  });
  assert.equal([live.stopped, live.late > 50], ['found', true]);
  assertNear([live.final.x, live.final.y], [0.4, 0.4], 0.03);
});

testWith('socat')('so it does over real ptys', async () => {
  const mission = vary(search, (draft) => {
    draft.map = grid({ size: 3, target: [1, 1] });
    draft.params.speed = '0.2 m/s';
    draft.options.policy = 'no-step-back';
  });
  const live = await rigInLockstep(mission, pair(), (clock) => emulate(mission, pair(), { clock }), { seed: 3 });
  assert.equal([live.live, live.badFrames, live.stale], [['odometry', 'onTarget', 'wheels', 'current'], 0, 0]);
  assertAgrees(live, await run(mission, { seed: 3 }));
});

test.run();
