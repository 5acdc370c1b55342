import { resolve } from 'node:path';
import { endWith, lastValueFrom, takeWhile, tap } from 'rxjs';
import { checkSettings, InputError } from '../engine/errors.ts';
import type { Scenario, Settings } from '../engine/index.ts';
import type { LengthOptions } from '../engine/run/outcome.ts';
import { RECORDING_ENDED } from '../engine/run/verdicts.ts';
import { configure } from '../models/settings.ts';
import type { Device } from './device.ts';
import { deviceNamed } from './devices/index.ts';
import { type RigEvent, readRecording, type Setup } from './recording.ts';
import { type RigResult, SESSION_SETTINGS, Session, type SessionOutputs } from './session.ts';

export interface ReplayOptions extends LengthOptions, SessionOutputs {
  /** These, like the length, default to the live run's. */
  seed?: number;
  set?: Settings;
  compare?: boolean;
  watch?: readonly string[];
  /** Devices of your own that the recording names, one for each port that had one, in the live run's order. */
  devices?: readonly Device[];
}

export interface ReplayResult extends RigResult {
  /** Whether the diagram, its parameters and the seed are the live run's. If so, every value is too. */
  readonly asRecorded: boolean;
}

/** Runs a scenario on a rig's recording, as fast as it can. The raw bytes go through the drivers again. */
export async function replay(base: Scenario, path: string, options: ReplayOptions = {}): Promise<ReplayResult> {
  checkSettings('replay', options, SESSION_SETTINGS);
  const { header, events } = await readRecording(path);
  const { out, seed = header.seed, compare = header.compare, watch = header.watch } = options;
  if (out !== undefined && [resolve(out), resolve(`${out}.partial`)].includes(resolve(path)))
    throw new InputError(`The log would overwrite the recording ${path}. Choose another name.`);
  const { ticks, duration } = (options.ticks ?? options.duration) === undefined ? header : options;
  const setup: Setup = { ...header, seed, compare, watch, ticks, duration };
  const devices = header.devices.map(({ name, settings }, port) => {
    const namesakes = options.devices?.filter((device) => device.name === name) ?? [];
    const earlier = header.devices.slice(0, port).filter((device) => device.name === name);
    return namesakes[earlier.length] ?? deviceNamed(name, settings);
  });
  const session = new Session(configure(base, { ...header.set, ...options.set }), devices, setup, options);
  session.connect();
  const played = events.pipe(
    endWith<RigEvent, RigEvent[]>(['end', RECORDING_ENDED, false, '']),
    tap((event) => session.handle(event)),
    takeWhile(() => !session.isOver),
  );
  await lastValueFrom(played, { defaultValue: undefined }).catch((error) => {
    session.log?.abandon();
    throw error;
  });
  session.log?.finish();
  return { ...session.finish(), asRecorded: seed === header.seed && session.identity === header.diagram };
}
