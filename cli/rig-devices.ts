import type { Command } from 'commander';
import { choose, InputError } from '../engine/errors.ts';
import { compile, type Scenario } from '../engine/index.ts';
import { deviceNamed } from '../hw/devices/index.ts';
import { lines, type RigOptions } from '../hw/index.ts';
import { assignments, names, numberArgument } from './options.ts';

export interface DeviceFlags extends Record<string, unknown> {
  device?: string;
  port?: string;
  emulate?: boolean;
  auxPort?: string;
  auxColumns?: string[];
  auxBaud?: number;
}

const numbersByName = (text: string, earlier: Record<string, number> = {}): Record<string, number> =>
  Object.fromEntries(
    Object.entries(assignments(text, earlier as never)).map(([name, value]) => [name, numberArgument(String(value))]),
  );

/** The flags that are each device's settings. */
const SETTINGS: Readonly<Record<string, readonly string[]>> = {
  lines: ['baud', 'columns', 'scale', 'offset', 'wrap', 'clock', 'average', 'listenOnly'],
  mega: ['acs712', 'restCurrent', 'countsPerMetre', 'divider', 'topSpeed'],
  create2: ['baud'],
};
/** An emulated Mega has whatever parts we say it has. */
const EMULATED_MEGA = { acs712: 5, countsPerMetre: 2000 };
const TARGET_SENSOR = 'onTarget';

export const withDeviceOptions = (command: Command): Command =>
  command
    .option('--port <path>', 'the serial port; tickwire ports lists them')
    .option('--emulate', "use no hardware: emulate the device on the scenario's own model")
    .option('--device <name>', "lines, mega or create2 (default: lines; emulated, the scenario's robot)")
    .option('--baud <n>', 'for lines and create2 (default: 115200)', numberArgument)
    .optionsGroup('For lines:')
    .option('--columns <a,b>', "a name for each number of a line, such as 'current (mA)'; _ skips one", names)
    .option('--scale <name=k>', 'multiply a channel; repeatable', numbersByName)
    .option('--offset <name=c>', 'add to a channel, after its scale; repeatable', numbersByName)
    .option('--wrap <name=bits>', 'unwrap a counter that rolls over; repeatable', numbersByName)
    .option('--clock <name>', 'the channel with millis() or micros(), which also shows a restart')
    .option('--average <a,b>', 'average these channels over each tick', names)
    .option('--listen-only', 'send the sketch nothing')
    .optionsGroup('For mega:')
    .option('--acs712 <amperes>', "the current sensor's variant: 5, 20 or 30 (required)", numberArgument)
    .option('--rest-current <current>', 'what flows through it with the motors off (default: 0)')
    .option('--counts-per-metre <n>', 'of the encoders; needed for odometry', numberArgument)
    .option('--divider <ratio>', "of the battery's voltage divider (default: 3)", numberArgument)
    .option('--top-speed <speed>', 'the command that means full duty (default: 0.58 m/s)')
    .optionsGroup('A second port, which is only listened to, as lines:')
    .option('--aux-port <path>', 'such as the target sensor of a Create 2')
    .option('--aux-columns <a,b>', 'as --columns', names)
    .option('--aux-baud <n>', 'as --baud', numberArgument);

/** A real port gets `lines` unless told otherwise, since the other devices' bytes could upset an unknown sketch. */
function defaultDevice({ robot }: Scenario, flags: DeviceFlags): string {
  if (!flags.emulate || flags.columns || !robot) return 'lines';
  return (robot as { name?: string }).name === 'Create 2' ? 'create2' : 'mega';
}

/** The flags as the library's devices. */
export function devicesFrom(scenario: Scenario, flags: DeviceFlags): RigOptions['devices'] {
  const { device: name = defaultDevice(scenario, flags), port, emulate, auxPort, auxBaud } = flags;
  const own = choose('device', name, SETTINGS);
  const given = Object.values(SETTINGS).flatMap((keys) => keys.filter((key) => flags[key] !== undefined));
  const stray = given.find((key) => !own.includes(key));
  if (stray)
    throw new InputError(`--${stray.replace(/[A-Z]/g, '-$&').toLowerCase()} does not apply to --device ${name}.`);
  const settings = Object.fromEntries(given.map((key) => [key, flags[key]]));
  const first = { device: deviceNamed(name, { ...(emulate && name === 'mega' && EMULATED_MEGA), ...settings }), port };
  const sensesTarget =
    emulate && name !== 'lines' && compile(scenario).marks.some((mark) => mark.name === TARGET_SENSOR);
  const columns = flags.auxColumns ?? (sensesTarget ? [TARGET_SENSOR] : undefined);
  if ((auxPort ?? columns ?? auxBaud) === undefined) return [first];
  if (auxPort === undefined && !emulate) throw new InputError('Give the second port too, with --aux-port.');
  return [first, { device: lines({ columns, baud: auxBaud, listenOnly: true }), port: auxPort }];
}
