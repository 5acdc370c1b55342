/** The powers of ten that a double holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** Rounds to fifteen digits, which drops the noise of arithmetic: 0.1 + 0.2 reads 0.3, and '26 ms' 0.026. */
export function tidy(value: number): number {
  const scale = POWERS[14 - Math.floor(Math.log10(Math.abs(value)))];
  const scaled = value * scale;
  const whole = Math.round(scaled);
  // Going through text takes longer than a short run, so it is kept for the extremes and for what looks like a tie.
  return whole - scaled < 0.5 && Math.abs(whole) > 1e14 ? whole / scale : Number(value.toPrecision(15));
}
