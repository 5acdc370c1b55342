import { defer, ignoreElements, merge, repeat, Subject, share, takeUntil, tap } from 'rxjs';
import { compile } from '../../engine/compile/compile.ts';
import { checkSettings, InputError } from '../../engine/errors.ts';
import type { Scenario } from '../../engine/index.ts';
import { type Clock, realClock } from '../clock.ts';
import type { Device } from '../device.ts';
import type { Arrival, Failsafe, Link } from '../link.ts';
import { eligible, joinActuators } from '../wiring.ts';
import { Plant } from './plant.ts';

/** The plant steps this far into the rig's tick, so that a command a little late is still in time for it. */
const PLANT_PHASE = 0.25;

/**
 * Links to emulated devices that share one simulated robot: the scenario's own plant, cut at its marks. They run while
 * any link is listened to. A plant that is driven waits for its first command, so that its time is the rig's.
 */
export function emulate(
  scenario: Scenario,
  devices: readonly Device[],
  options: { clock?: Clock; seed?: number; live?: readonly string[] } = {},
): Link[] {
  const { clock = realClock(), seed = 0, live } = checkSettings('emulate', options, 'clock seed live');
  const { marks, program } = compile(scenario);
  const tickMs = program.tickNs / 1e6;
  const outlets = joinActuators(marks, devices, tickMs, live).flat();
  const driven = [...new Set(outlets.map(({ mark }) => mark))];
  const plant = new Plant(scenario, eligible(marks, 'sensor'), driven, seed);
  const poweredAt = clock.now();
  let now = poweredAt;
  const stepper = { due: driven.length > 0 ? Infinity : now, period: tickMs, step: () => plant.step() };

  const ends = devices.map((device) => {
    if (!device.emulate) throw new InputError(`The device ${device.name} has no emulate().`);
    const sent = new Subject<Arrival>();
    const emulator = device.emulate({
      sensors: plant.sensors,
      actuators: plant.actuators,
      get time() {
        return now - poweredAt;
      },
      read: (channel, smooth) => plant.read(channel, smooth ? 1 - (stepper.due - now) / tickMs : 0),
      drive(channel, value) {
        plant.drive(channel, value);
        if (stepper.due === Infinity) stepper.due = now + PLANT_PHASE * tickMs;
      },
      send: (bytes) => sent.next({ at: now, bytes }),
    });
    const watchdog = { due: Infinity, period: Infinity, step: () => {} };
    return {
      sent,
      emulator,
      watchdog,
      due: now + emulator.period,
      period: emulator.period,
      step: () => emulator.step(),
    };
  });

  const parts = [stepper, ...ends, ...ends.map(({ watchdog }) => watchdog)];
  const earliest = () => parts.reduce((a, b) => (b.due < a.due ? b : a));
  /** Hardware does not stall with us, so all that fell due meanwhile happens in order, at its own time. */
  const catchUp = (): void => {
    const until = clock.now();
    for (let part = earliest(); part.due <= until + 1e-6; part = earliest()) {
      now = part.due;
      part.due += part.period;
      part.step();
    }
    now = until;
  };
  const running = defer(() => clock.at(Math.min(...ends.map(({ due }) => due)))).pipe(
    tap(catchUp),
    repeat(),
    ignoreElements(),
    share(),
  );

  return ends.map(({ sent, emulator, watchdog }, index): Link => {
    const closed = new Subject<void>();
    let failsafe: Failsafe | undefined;
    const write = (bytes: Uint8Array): void => {
      try {
        catchUp();
      } catch (error) {
        sent.error(error);
      }
      emulator.receive(bytes);
    };
    return {
      name: `the emulated ${devices[index].name}`,
      received: merge(sent, running).pipe(takeUntil(closed)),
      guard(given) {
        failsafe = given;
        watchdog.step = () => emulator.receive(given.halt);
      },
      write,
      command(bytes) {
        write(bytes);
        watchdog.due = now + (failsafe?.patience ?? Infinity);
      },
      async close() {
        closed.next();
        if (failsafe) emulator.receive(Buffer.concat([failsafe.halt, failsafe.release]));
        plant.close();
        return true;
      },
    };
  });
}
