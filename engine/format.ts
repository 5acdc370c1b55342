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
