import { checkSettings, InputError, unknownName, wholeNumber } from '../../engine/errors.ts';
import type { Channel, Device, DeviceHost, Driver } from '../device.ts';
import { emulateLines } from '../emulators/lines.ts';
import { sameName } from '../wiring.ts';
import { channelOf, parseLine } from './line-syntax.ts';
import { wrappedStep } from './numbers.ts';
import { LONGEST_LINE, quoted, splitLines } from './text.ts';

type ByChannel = Readonly<Record<string, number>>;

export interface LinesSettings {
  /** A name for each number of a line, as `name` or `name (unit)`; `_` skips one. By default the sketch names them. */
  columns?: readonly string[];
  /** A channel's value is what was printed, times its `scale`, plus its `offset`. */
  scale?: ByChannel;
  offset?: ByChannel;
  /** For counters that roll over, how many bits they have. */
  wrap?: ByChannel;
  /** The channel that holds `millis()` or `micros()`. It is unwrapped, and a step back is a restart. */
  clock?: string;
  /** Channels whose readings within a tick are averaged. The others give their latest. */
  average?: readonly string[];
  /** Sends the sketch nothing. Otherwise it gets the actuators' values, as one line of numbers a tick. */
  listenOnly?: boolean;
  /** Default 115200. */
  baud?: number;
}

const SKIPPED = '_';
/**
 * The plotter's form may spread its names over many lines, so they are gathered for this many milliseconds. They count
 * from a name that comes twice, which a banner's `zero: 512` does not, and which a slow sketch takes a whole loop to give.
 */
const GATHERING = 250;
const MOST_CHANNELS = 256;
const MOST_HEADERS = 16;

const settingFor = (settings: ByChannel | undefined, name: string): number | undefined =>
  Object.entries(settings ?? {}).find(([key]) => sameName(key, name))?.[1];

function checkNames({ scale, offset, wrap, clock, average = [] }: LinesSettings, channels: readonly Channel[]): void {
  const names = channels.map(({ name }) => name).filter((name) => name !== SKIPPED);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice !== undefined) throw new InputError(`Two columns are called "${twice}". Name them apart with --columns.`);
  for (const name of [...Object.keys({ ...scale, ...offset, ...wrap }), ...average, ...(clock ? [clock] : [])])
    if (!names.some((each) => sameName(each, name))) throw unknownName('channel', name, names);
}

/** Returns the function from a channel's printed number to its value. */
function converter(settings: LinesSettings, name: string, host: DeviceHost): (printed: number) => number {
  const isClock = sameName(settings.clock ?? '', name);
  const bits = settingFor(settings.wrap, name) ?? (isClock ? 32 : undefined);
  const [scale, offset] = [settingFor(settings.scale, name) ?? 1, settingFor(settings.offset, name) ?? 0];
  let total: number | undefined;
  return (printed) => {
    if (Number.isNaN(printed) || bits === undefined) return printed * scale + offset;
    const step = wrappedStep(total ?? printed, printed, bits);
    // No link that is still alive goes ten seconds between lines, even counted in microseconds.
    if (isClock && (step < 0 || step > 1e7))
      host.fail(
        'device restarted',
        `The device restarted in mid-run: its clock "${name}" jumped from ${total} to ${printed}.`,
      );
    total = (total ?? printed) + step;
    return total * scale + offset;
  };
}

function open(host: DeviceHost, settings: LinesSettings): Driver {
  const given = settings.columns?.map(channelOf);
  const headers: Channel[][] = [];
  /** When each name first came. */
  const gathered = new Map<string, number>();
  let gatheringSince = Infinity;
  let columns: (Channel & { isWanted: boolean; convert(printed: number): number })[] | undefined;
  let isFirst = true;
  let now = 0;

  const offer = (channels: readonly Channel[]): void => {
    checkNames(settings, channels);
    columns = channels.map((channel) => ({
      ...channel,
      combine: settings.average?.some((name) => sameName(name, channel.name)) ? 'mean' : 'latest',
      isWanted: host.wants(channel.name),
      convert: converter(settings, channel.name, host),
    }));
    host.offer(columns.filter(({ name }) => name !== SKIPPED));
  };
  /** Finds the channels from the first lines, or says why this one does not tell. */
  const discover = (count: number, names?: string[]): string | undefined => {
    if (given) return void offer(given);
    if (names) {
      for (const name of names) {
        gatheringSince = Math.min(gatheringSince, gathered.get(name) ?? Infinity);
        if (!gathered.has(name) && gathered.size < MOST_CHANNELS) gathered.set(name, now);
      }
      if (now - gatheringSince >= GATHERING) offer([...gathered.keys()].map((name) => ({ name })));
      return undefined;
    }
    // A banner can look like a header, so one that names a sensor is preferred.
    const fitting = headers.filter(({ length }) => length === count);
    const header = fitting.findLast((each) => each.some(({ name }) => host.wants(name))) ?? fitting.at(-1);
    return header ? void offer(header) : 'came with no header line. Name its numbers with --columns';
  };

  const columnNamed = (name: string) =>
    columns?.find((each) => each.name === name) ?? columns?.find((each) => sameName(each.name, name));
  /** Reports a line's numbers, or says what is wrong with them. */
  const take = (values: readonly number[], names?: string[]): string | undefined => {
    const expected = (columns ?? given)?.length ?? values.length;
    if (!names && values.length !== expected) return `has ${values.length} numbers, for ${expected} columns`;
    const problem = columns ? undefined : discover(values.length, names);
    if (!columns) return problem;
    const targets = names?.map(columnNamed) ?? columns;
    if (!targets.some(Boolean)) return 'names no known channel';
    const unreadable = targets.find((target, index) => target?.isWanted && !Number.isFinite(values[index]));
    if (unreadable) return `has no number for "${unreadable.name}"`;
    const readings: Record<string, number> = {};
    for (const [index, target] of targets.entries()) if (target) readings[target.name] = target.convert(values[index]);
    return void host.report(readings);
  };
  const read = (text: string, mayBeCut: boolean): string | undefined => {
    const line = parseLine(text);
    if (!line) return 'is not a line of numbers. If it is garbled, check --baud';
    if (!('header' in line)) return mayBeCut ? undefined : take(line.values, line.names);
    if (!columns && headers.push(line.header) > MOST_HEADERS) headers.shift();
    const isRepeat = line.header.every(({ name }, index) => sameName(name, columns?.[index]?.name ?? ''));
    return isRepeat ? undefined : 'holds no numbers';
  };
  const onLine = (text: string): void => {
    // The port may have opened in the middle of the first line, whose rest can still read as numbers.
    const problem = text.trim() === '' ? undefined : read(text, isFirst);
    isFirst = false;
    if (problem) host.reject(`${quoted(text)} ${problem}`, Number(columns !== undefined));
  };
  const split = splitLines(onLine, () => {
    isFirst = false;
    host.reject(`a line ran past ${LONGEST_LINE} bytes with no end`);
  });
  return {
    receive(bytes, at) {
      now = at;
      split(bytes);
    },
    // Arduino's parseFloat() reads no exponents.
    command: (values) => Buffer.from(`${values.map((value) => Number(value.toFixed(6)))}\n`),
  };
}

/** Whatever a sketch prints: lines of numbers, with or without a header, or the Serial Plotter's `name:value`. */
export function lines(settings: LinesSettings = {}): Device {
  checkSettings('lines', settings, 'columns scale offset wrap clock average listenOnly baud');
  for (const [name, bits] of Object.entries(settings.wrap ?? {})) wholeNumber(`The bits of "${name}"`, bits, 2, 48);
  if (settings.columns) checkNames(settings, settings.columns.map(channelOf));
  return {
    name: 'lines',
    settings,
    baud: settings.baud ?? 115_200,
    advice: "Check that --baud matches the sketch's Serial.begin(), and that it ends each line with println().",
    takes: (actuators) => (settings.listenOnly ? [] : actuators),
    halt: (channels) => Buffer.from(`${Array(channels).fill(0)}\n`),
    open: (host) => open(host, settings),
    emulate: (board) =>
      emulateLines(
        board,
        settings,
        (name, value) => (value - (settingFor(settings.offset, name) ?? 0)) / (settingFor(settings.scale, name) ?? 1),
      ),
  };
}
