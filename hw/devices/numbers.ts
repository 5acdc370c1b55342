/** The step from one reading of a counter that wraps to the next, the short way round. Signed or not, it is the same. */
export function wrappedStep(from: number, to: number, bits: number): number {
  const cycle = 2 ** bits;
  return to - from - cycle * Math.round((to - from) / cycle);
}

/**
 * Returns the function that rounds a command to whole units within ±`limit`. What is rounded off is added to the next
 * command, so differences of less than a unit still steer. Zero is always sent as zero.
 */
export function carryingRound(limit: number): (value: number) => number {
  let carried = 0;
  return (value) => {
    const wanted = value === 0 ? 0 : Math.max(-limit, Math.min(limit, value + carried));
    const sent = Math.round(wanted);
    carried = wanted - sent;
    return sent;
  };
}
