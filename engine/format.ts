/** Six significant digits, and whole numbers in full. */
export const shortNumber = (value: number): string =>
  String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(6)));

/** Thousands are grouped by hand, since loading `Intl` takes longer than a small run. */
export const count = (value: number, noun = ''): string =>
  `${String(value).replace(/\B(?=(\d{3})+$)/g, ',')}${noun && ` ${noun}${value === 1 ? '' : 's'}`}`;

export function readableTime(seconds: number): string {
  if (seconds < 120) return `${Number(seconds.toPrecision(4))} s`;
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return hours > 0 ? `${count(hours)} h ${minutes} min` : `${minutes} min ${Math.floor(seconds % 60)} s`;
}

/** A number as `shortNumber` gives it, and text as it is. */
export const shortValue = (value: number | string): string => (typeof value === 'number' ? shortNumber(value) : value);

/** Rounded down, so that a share that is not all never reads as 100%. */
export const percent = (share: number): string => `${Math.floor(share * 1e4 + 1e-6) / 100}%`;

/** A column's or an axis's heading, such as `current (A)`. */
export const headed = (name: string, unit?: string): string => (unit ? `${name} (${unit})` : name);

/** A signal may be called `constructor`, so a record of units is read through this. */
export const unitOf = (units: Readonly<Record<string, string>>, name: string): string | undefined =>
  Object.hasOwn(units, name) ? units[name] : undefined;

/** At most so many rows for a table: the first, the last, and others evenly between. */
export function evenlyPicked<T>(rows: readonly T[], most: number): readonly T[] {
  if (rows.length <= most) return rows;
  return Array.from({ length: most }, (_, row) => rows[Math.round((row * (rows.length - 1)) / (most - 1))]);
}

/** Text for XML or HTML, in an element or an attribute. What XML has no way to write becomes U+FFFD. */
export const xmlText = (text: string): string =>
  text
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
