import { conversionFactor, readQuantity } from '../../engine/units.ts';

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
  's ms us µs ns min h A mA V mV W mW Ah mAh Wh J Hz m mm cm m/s mm/s cm/s km/h m/s^2 rad rad/s deg deg/s';
const SPELLINGS: Record<string, string> = {
  sec: 's',
  secs: 's',
  msec: 'ms',
  millis: 'ms',
  micros: 'us',
  amp: 'A',
  amps: 'A',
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
  const [, suffix] = /[_\s](m[AVW]|mAh|[mun]s)$/i.exec(text) ?? [];
  return { name: text.trim(), factor: 1, ...(suffix && { unit: spelt(suffix) }) };
}
