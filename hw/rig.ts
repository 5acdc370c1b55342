import { resolve } from 'node:path';
import {
  catchError,
  defer,
  EMPTY,
  forkJoin,
  from,
  fromEvent,
  lastValueFrom,
  map,
  merge,
  mergeMap,
  type Observable,
  of,
  ReplaySubject,
  race,
  startWith,
  switchMap,
  takeUntil,
  takeWhile,
  tap,
} from 'rxjs';
import type { Compiled } from '../engine/compile/compile.ts';
import { checkSettings, InputError, messageOf } from '../engine/errors.ts';
import { refuseUnwritable } from '../engine/files.ts';
import { inUnit, type Quantity, type Scenario, type Settings } from '../engine/index.ts';
import type { LengthOptions } from '../engine/run/outcome.ts';
import { configure } from '../models/settings.ts';
import { type Clock, pace, realClock } from './clock.ts';
import type { Device } from './device.ts';
import { emulate } from './emulators/emulate.ts';
import type { Link } from './link.ts';
import { Recorder, type RigEvent, refuseToOverwrite, type Setup } from './recording.ts';
import { openSerial } from './serial-link.ts';
import { type RigResult, SESSION_SETTINGS, Session, type SessionOutputs } from './session.ts';

const GREETING_MILLISECONDS = 20;
/** Lets in what arrived while the diagram was compiled. */
const FIRST_TICK_MILLISECONDS = 5;
/** A link that cannot catch up in this time is taken as it is, and its sensors go stale. */
const CATCH_UP_MILLISECONDS = 2000;
const LONGEST_HOLD_MILLISECONDS = 5000;

export interface RigOptions extends LengthOptions, SessionOutputs {
  /** Each device with its port: a path, or a link of your own. Under `emulate` they need none. */
  devices: readonly { device: Device; port?: string | Link }[];
  /** Emulates the devices, byte for byte, on the scenario's own model. */
  emulate?: boolean;
  /** The only sensors and actuators that go live. By default, all that a device has. */
  live?: readonly string[];
  /** The longest that a sensor's last value is held. Default 500 ms, and at most 5 s. */
  hold?: Quantity;
  /** Also computes the model of each live sensor, for the frames' `modelled`. A fault in it ends only the model. */
  compare?: boolean;
  /** More signals to compute, which follow the logged ones in `onRows`. */
  watch?: readonly string[];
  seed?: number;
  set?: Settings;
  /** New values for parameters, which hold from the next tick and are recorded. A bad one ends the run with its error. */
  retune?: Observable<Readonly<Record<string, Quantity>>>;
  /** A new file for the raw bytes and tick times. */
  record?: string;
  /** Stops the motors and ends the run as `interrupted`. */
  signal?: AbortSignal;
  /** For virtual time. */
  clock?: Clock;
}

export const RIG_SETTINGS = `${SESSION_SETTINGS} emulate live hold retune record signal clock` as const;

function setupOf({ devices, hold = '500 ms', seed = 0, compare = false, ...options }: RigOptions): Setup {
  const milliseconds = inUnit(hold, 's', 'The hold limit') * 1000;
  if (!(milliseconds > 0 && milliseconds <= LONGEST_HOLD_MILLISECONDS))
    throw new InputError(
      `The hold limit must be above 0 and at most ${LONGEST_HOLD_MILLISECONDS / 1000} s, such as '800 ms', not "${hold}".`,
    );
  if (!devices?.length) throw new InputError('A rig needs a device.');
  const described = devices.map((entry) => {
    if (typeof entry?.device?.open !== 'function')
      throw new InputError(
        "Give each device as { device, port }, such as { device: create2(), port: '/dev/ttyUSB0' }.",
      );
    const {
      device: { name, settings },
      port,
    } = checkSettings('device', entry, 'device port');
    if ((port === undefined) !== Boolean(options.emulate))
      throw new InputError(`Give the ${name} device a port (--port), or emulate it (--emulate), but not both.`);
    return { name, settings, port: typeof port === 'string' ? port : (port?.name ?? 'an emulated port') };
  });
  const { set, live, watch, ticks, duration } = options;
  return { devices: described, seed, set, live, watch, hold: milliseconds, compare, ticks, duration };
}

/** Opens all the ports, or none. */
async function openLinks({ devices }: RigOptions): Promise<Link[]> {
  const attempts = await Promise.allSettled(
    devices.map(({ device, port }) => (typeof port === 'string' ? openSerial(port, device.baud) : (port as Link))),
  );
  const links = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? attempt.value : []));
  const refusal = attempts.find((attempt) => attempt.status === 'rejected');
  if (!refusal) return links;
  await Promise.all(links.map((link) => link.close()));
  throw refusal.reason;
}

function sourceEvents({ feeds }: Compiled): Observable<RigEvent>[] {
  return feeds.map(({ name, source, take, initial }) => {
    if (take === 'each' || initial === undefined)
      throw new InputError(`A rig cannot wait for the Observable "${name}". Give it { take: 'latest', initial }.`);
    return from(source).pipe(
      startWith(initial),
      map((value): RigEvent => ['input', name, value]),
    );
  });
}

function interruption(session: Session, signal?: AbortSignal): Observable<RigEvent> {
  if (!signal) return EMPTY;
  const aborted: Observable<unknown> = signal.aborted ? of(0) : fromEvent(signal, 'abort');
  return aborted.pipe(map(() => ['end', 'interrupted', session.hasGoal, 'The run was interrupted before its end.']));
}

/** The bytes of every port, then greetings until `ready` and ticks after it. */
function timedEvents(
  links: readonly Link[],
  tickMs: number,
  clock: Clock,
  ready: Observable<void>,
): Observable<RigEvent> {
  const opened = clock.now();
  const toMicroseconds = (milliseconds: number): number => Math.round(milliseconds * 1000) / 1000;
  const sinceOpening = (time: number): number => toMicroseconds(time - opened);
  const backlog = race(
    forkJoin(links.map(({ caughtUp }) => caughtUp ?? of(0))),
    defer(() => clock.at(clock.now() + CATCH_UP_MILLISECONDS)),
  );
  return merge(
    ...links.map(({ received, name }, port) =>
      received.pipe(
        map(({ at, bytes }): RigEvent => ['bytes', sinceOpening(at), port, bytes]),
        catchError((error) => of<RigEvent>(['end', 'port lost', true, `Lost ${name}: ${messageOf(error)}.`])),
      ),
    ),
    pace(GREETING_MILLISECONDS, clock).pipe(
      mergeMap(({ missed }): RigEvent[] => (missed ? [] : [['greet', sinceOpening(clock.now())]])),
      takeUntil(ready),
    ),
    ready.pipe(
      switchMap(() => pace(tickMs, clock, clock.now() + FIRST_TICK_MILLISECONDS, backlog)),
      // A missed tick sees only what had arrived by its own deadline.
      map(
        ({ due, lateness, missed }): RigEvent => [
          'tick',
          sinceOpening(missed ? due : due + lateness),
          toMicroseconds(lateness),
          missed,
        ],
      ),
    ),
  );
}

/**
 * Runs a scenario in real time, with its sensors read from devices and its actuators sent to them. However it ends,
 * the motors are stopped first. A failed run resolves too, with `failed` set.
 *
 * @example
 * await rig(search, { devices: [{ device: create2(), port: '/dev/ttyUSB0' }], record: 'search.rec' });
 */
export async function rig(base: Scenario, options: RigOptions): Promise<RigResult> {
  const { out, record, clock = realClock(), retune = EMPTY } = checkSettings('rig', options, RIG_SETTINGS);
  const [scenario, setup] = [configure(base, options.set), setupOf(options)];
  const devices = options.devices.map(({ device }) => device);
  if (record !== undefined) refuseToOverwrite(record);
  for (const path of [out, record]) if (path !== undefined) refuseUnwritable(path);
  if (record !== undefined && out !== undefined && resolve(record) === resolve(out))
    throw new InputError(`The log and the recording cannot both be ${out}.`);
  let recorder: Recorder | undefined;
  const session = new Session(scenario, devices, setup, options);
  const sources = sourceEvents(session.plain);
  const links = options.emulate
    ? emulate(scenario, devices, { seed: setup.seed, live: setup.live, clock })
    : await openLinks(options);

  const ready = new ReplaySubject<void>();
  let hasStarted = false;
  const events = defer(() => {
    if (record !== undefined) recorder = new Recorder(record, { ...setup, diagram: session.identity });
    session.connect(links);
    return merge(
      ...sources,
      from(retune).pipe(
        mergeMap((values) => Object.entries(values).map(([name, value]): RigEvent => ['set', name, value])),
      ),
      interruption(session, options.signal),
      timedEvents(links, session.tickMs, clock, ready),
    );
  }).pipe(
    tap((event) => {
      // A change is tried before it is recorded, so that a bad one does not spoil the recording.
      const isChange = event[0] === 'set' || event[0] === 'input';
      if (!isChange) recorder?.add(event);
      session.handle(event);
      if (isChange) recorder?.add(event);
      if (hasStarted || !session.isReady) return;
      hasStarted = true;
      ready.next();
    }),
    takeWhile(() => !session.isOver),
  );

  const [outcome] = await Promise.allSettled([lastValueFrom(events, { defaultValue: undefined })]);
  const halted = await Promise.all(links.map((link) => link.close()));
  const result = session.finish();
  recorder?.finish();
  session.log?.finish();
  if (outcome.status === 'rejected') throw outcome.reason;
  const running = links.find((_, port) => !halted[port]);
  if (!running) return result;
  const warning = `No stop command could be sent to ${running.name}: if its motors are running, stop them by hand.`;
  return { ...result, failed: true, message: `${result.message ?? ''} ${warning}`.trim() };
}
