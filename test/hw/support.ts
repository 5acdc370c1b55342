import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { map, Subject, VirtualAction, VirtualTimeScheduler } from 'rxjs';
import { scenario, sensor } from 'tickwire';
import { constant } from 'tickwire/blocks';
import { clockOn, openSerial, rig } from 'tickwire/hw';
import { folderWith } from '../support.ts';

export const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');

/** A scenario that logs these sensors. Each is a unit, or an array of them for a vector. */
export const logging = (sensors, spec = {}) =>
  scenario({
    ...spec,
    diagram: () =>
      Object.fromEntries(
        Object.entries(sensors).map(([name, unit]) => [
          name,
          sensor(name, Array.isArray(unit) ? constant([0, 0], { unit: unit[0] }) : constant(0, { unit })),
        ]),
      ),
  });

/** Virtual time, in which `stall` holds up the rig but not its devices. */
export function virtualTime(stall = { from: Infinity, to: Infinity }) {
  const scheduler = new VirtualTimeScheduler(VirtualAction, Infinity);
  const steady = clockOn(scheduler);
  const clock = { now: steady.now, at: (time) => steady.at(time >= stall.from ? Math.max(time, stall.to) : time) };
  return {
    scheduler,
    clock,
    steady,
    /** Runs a rig to its end, and gives its result with every frame. */
    async rig(subject, options) {
      const frames = [];
      const running = rig(subject, { clock, onTick: (frame) => frames.push(frame), ...options });
      running.catch(() => {});
      await nextTurn();
      scheduler.flush();
      return { ...(await running), frames };
    },
  };
}

/** A link whose device says `speak(n, time)` every `period` ms, and which notes all that it is sent. */
export function scripted({ scheduler }, period, speak) {
  const received = new Subject();
  let count = 0;
  const turn = () => {
    const said = speak(count++, scheduler.now());
    if (said instanceof Error) return received.error(said);
    if (said) received.next({ at: scheduler.now(), bytes: Buffer.from(said) });
    if (received.observed) scheduler.schedule(turn, period);
  };
  scheduler.schedule(turn, period);
  const note = (bytes) => link.sent.push({ at: scheduler.now(), bytes: Buffer.from(bytes) });
  const link = {
    name: 'the test port',
    received,
    sent: [],
    failsafe: undefined,
    guard(failsafe) {
      link.failsafe = failsafe;
    },
    write: note,
    command: note,
    async close() {
      if (link.failsafe) note([...link.failsafe.halt, ...link.failsafe.release]);
      return true;
    },
  };
  return link;
}

/** Waits for a condition, however slow the machine is. */
export async function until(condition, what = 'the condition') {
  const deadline = Date.now() + 60_000;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(5);
  }
}

/** A real pseudo-terminal. The test holds its far end. */
export async function openPty() {
  const folder = folderWith();
  const path = join(folder, 'port');
  const socat = spawn('socat', ['pty,raw,echo=0,link=port', 'stdio'], {
    cwd: folder,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  socat.stdin.on('error', () => {});
  process.on('exit', () => socat.kill());
  await until(() => existsSync(path), 'socat');
  return {
    path,
    write: (bytes) => socat.stdin.write(bytes),
    onData: (listener) => socat.stdout.on('data', listener),
    unplug: () => socat.kill(),
  };
}

/**
 * Runs a rig through real ptys and serialport, in virtual time: the clock moves on only when every byte that was sent
 * has come out at the other end. `far` gives the devices' own links, and `passes` may drop commands.
 */
export async function rigInLockstep(subject, devices, far, { passes = () => true, ...options } = {}) {
  const { scheduler, clock } = virtualTime();
  let [inFlight, wake] = [0, () => {}];
  const landed = (bytes) => {
    inFlight -= bytes.length;
    if (inFlight <= 0) wake();
  };
  const ends = await Promise.all(
    devices.map(async (device) => {
      const pty = await openPty();
      return { device, pty, serial: await openSerial(pty.path, device.baud) };
    }),
  );
  const listening = far(clock).map((link, index) => {
    const { pty } = ends[index];
    pty.onData((bytes) => {
      link.write(bytes);
      landed(bytes);
    });
    return link.received.subscribe(({ bytes }) => {
      inFlight += bytes.length;
      pty.write(bytes);
    });
  });
  const near = ({ serial }) => {
    const write = (bytes) => {
      inFlight += bytes.length;
      serial.write(bytes);
    };
    const received = serial.received.pipe(
      map(({ bytes }) => {
        landed(bytes);
        return { at: clock.now(), bytes };
      }),
    );
    return { ...serial, received, write, command: (bytes) => passes(clock.now()) && write(bytes) };
  };
  let isOver = false;
  const frames = [];
  const running = rig(subject, {
    devices: ends.map((end) => ({ device: end.device, port: near(end) })),
    clock,
    onTick: (frame) => frames.push(frame),
    ...options,
  }).finally(() => {
    isOver = true;
    wake();
  });
  await nextTurn();
  while (!isOver) {
    scheduler.maxFrames = scheduler.actions[0].delay;
    scheduler.flush();
    await (inFlight > 0 ? new Promise((resolve) => (wake = resolve)) : nextTurn());
  }
  for (const subscription of listening) subscription.unsubscribe();
  for (const { pty } of ends) pty.unplug();
  return { ...(await running), frames };
}
