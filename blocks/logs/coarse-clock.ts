/** Two rows at one time draw a step, so only more than that, on average, show a clock that is slower than the logger. */
const MOST_ROWS_A_STEP = 2;

/**
 * Spaces the rows that share a stamp evenly over the clock's period, as for ten rows a second that are stamped in whole
 * seconds. Any other times are returned as they are. Both start at 0.
 */
export function spreadOverCoarseClock(times: Float64Array): Float64Array {
  const firsts: number[] = [];
  for (let row = 0; row < times.length; row++) if (times[row] !== times[row - 1]) firsts.push(row);
  if (firsts.length < 2 || times.length <= MOST_ROWS_A_STEP * firsts.length) return times;
  const sizes = firsts.map((first, stamp) => (firsts[stamp + 1] ?? times.length) - first);
  const gaps = Float64Array.from(firsts.slice(1), (first) => times[first] - times[first - 1]);
  // The median, so that no rows are stretched across a pause.
  const period = gaps.toSorted()[(gaps.length - 1) >> 1];
  const spread = new Float64Array(times.length);
  for (const [stamp, first] of firsts.entries()) {
    // A log begins and ends part-way through a period, so those two are paced like their neighbours.
    const neighbour = stamp === 0 ? sizes[1] : stamp === gaps.length ? sizes[stamp - 1] : 0;
    const slots = Math.max(sizes[stamp], neighbour);
    const [skipped, pace] = [stamp === 0 ? slots - sizes[0] : 0, Math.min(period, gaps[stamp] ?? period) / slots];
    for (let index = 0; index < sizes[stamp]; index++) spread[first + index] = times[first] + (skipped + index) * pace;
  }
  return spread.map((time) => time - spread[0]);
}
