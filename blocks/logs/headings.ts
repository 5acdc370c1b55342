import { conversionFactor, readQuantity } from '../../engine/units.ts';
import { looseName } from '../names.ts';

export interface Heading {
  readonly name: string;
  readonly unit?: string;
  /** Turns the file's numbers into `unit`. */
  readonly factor: number;
}

/** Kept as labels: mathjs does not know them, or would shift their zero. */
const LABELS = /^(%|rpm|°[CF]?|deg[CF]|celsius|fahrenheit|C|F|g|counts?|ticks?)$/i;
/** A header in capitals or small letters throughout means these, since no robot's log is in megaamperes. */
const EVERYDAY =
  's ms us µs ns min h A mA uA V mV W mW Ah mAh Wh J Hz m mm cm m/s mm/s cm/s km/h m/s^2 rad rad/s deg deg/s';
const SPELLINGS: Record<string, string> = {
  sec: 's',
  secs: 's',
  msec: 'ms',
  msecs: 'ms',
  usec: 'us',
  usecs: 'us',
  nsec: 'ns',
  nsecs: 'ns',
  millisec: 'ms',
  microsec: 'us',
  nanosec: 'ns',
  nanos: 'ns',
  millis: 'ms',
  micros: 'us',
  amp: 'A',
  amps: 'A',
  kph: 'km/h',
  mph: 'mi/h',
};

function spelt(text: string): string {
  const unit = text.trim().replace('²', '^2');
  const lower = unit.toLowerCase();
  return Object.hasOwn(SPELLINGS, lower)
    ? SPELLINGS[lower]
    : (EVERYDAY.split(' ').find((each) => each.toLowerCase() === lower) ?? unit);
}

export const isUnit = (text: string): boolean =>
  LABELS.test(text) ||
  (/^[\p{L}°][\p{L}\w/^²³⁻¹*·⋅]{0,15}$/u.test(text) && conversionFactor(spelt(text), `${spelt(text)} `) === 1);

/** The working unit for numbers in `unit`, such as A for mA, and the factor that takes them there. */
export function inWorkingUnit(unit: string): Omit<Heading, 'name'> {
  if (LABELS.test(unit) || !isUnit(unit)) return { unit, factor: 1 };
  const { value, unit: working } = readQuantity(`1 ${spelt(unit)}`, 'A unit');
  return { unit: working, factor: value };
}

/** Splits `Current (mA)` or `Current [mA]`. In `Speed (left)` or `Motor (L)` the brackets are part of the name. */
export function headingOf(text: string): Heading {
  const [, name, unit] = /^(.+?)\s*[([]\s*([^()[\]]+?)\s*[)\]]$/.exec(text.trim()) ?? [];
  if (name && isUnit(unit) && unit !== 'L') return { name, ...inWorkingUnit(unit) };
  // The name `current_mA` promises milliamperes, so its numbers stay so, and the label keeps them from a block that expects A.
  const [, symbol, length] = /[-_/\s](?:(m[AVW]|uA|mAh|[mun]s)|([mc]m)[_/p]s)$/i.exec(text) ?? [];
  const suffix = length ? `${length}/s` : symbol;
  return { name: text.trim(), factor: 1, ...(suffix && { unit: spelt(suffix) }) };
}

const CLOCK = 't|(?:elapsed|date)?time(?:stamp)?|stamp|elapsed';
const SECONDS = '[mun]?secs?|(?:milli|micro|nano)(?:s|sec|seconds)|seconds';
const TIME_UNIT = `[mun]?s|${SECONDS}|mins?|minutes|h|hours`;
const TIME_NAME = new RegExp(`^((${CLOCK})([-/]?([mun]?s|${SECONDS}))?|seconds|millis(econds)?|micros(econds)?)$`);
/** An s counts only as a word of its own, since the s of "timestamps" or "ticks" is a plural. */
const NAMED_UNIT = new RegExp(
  `(?:^|[-_/\\s])(${TIME_UNIT})$|(ms|(?<=time|stamp|elapsed|^t)(?:[un]s|${SECONDS}))$`,
  'i',
);

export const isTimeName = (name: string): boolean => TIME_NAME.test(looseName(name));

/** The unit that a time column's name ends with, as in `time_usec`, `uptimeMs` or `milliseconds`. */
export function timeUnitIn(name: string): string | undefined {
  const [, word, joined] = NAMED_UNIT.exec(name) ?? NAMED_UNIT.exec(name.replace(/([a-z])([A-Z])/g, '$1 $2')) ?? [];
  return (word ?? joined)?.toLowerCase();
}
