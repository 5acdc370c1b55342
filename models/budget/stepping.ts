import type { Chain, MoveCosts } from './chain.ts';

/** Chances below this are dropped, and count as walks that never end. */
const NEGLIGIBLE = 1e-18;
/** About two seconds of arithmetic. */
const MOST_WORK = 1e9;
/** Rounding must not turn an exact tie, such as one half, into a miss. */
const TIE = 1e-12;

/** Whole numbers of one `unit` for the two kinds of turn: as small as will do, and never below the real costs. */
function turnLattice([straight, quarter, about]: MoveCosts): { unit: number; units: number[] } {
  const [small, large] = [Math.max(0, quarter - straight), Math.max(0, about - straight)];
  if (large + small === 0) return { unit: 0, units: [0, 0, 0] };
  for (let parts = 1; ; parts++) {
    const units = [0, small, large].map((cost) => Math.round((parts * cost) / Math.max(small, large)));
    const unit = Math.max(small / Math.max(units[1], 1), large / Math.max(units[2], 1));
    units[1] ||= Math.ceil(small / unit);
    units[2] ||= Math.ceil(large / unit);
    const excess = Math.max(units[1] * unit - small, units[2] * unit - large);
    if (excess <= 0.004 * straight || parts === 12) return { unit, units };
  }
}

/** Every cost that a walk can end with, up to some horizon, with its chance. */
export class Outcomes {
  constructor(private readonly sorted: readonly (readonly [cost: number, chance: number])[]) {}

  chanceWithin(limit: number): number {
    return this.sorted.reduce((total, [cost, chance]) => (cost <= limit + TIE * limit ? total + chance : total), 0);
  }

  /** Infinity if it lies beyond the horizon. */
  quantile(confidence: number): number {
    let total = 0;
    for (const [cost, chance] of this.sorted) {
      total += chance;
      if (total >= confidence - TIE) return cost;
    }
    return Infinity;
  }
}

/** For each state that the walk can be in, the chance of each number of turn units from `least` up. */
type Front = Map<number, { least: number; chances: Float64Array }>;

/**
 * Follows the joint distribution of state and turns step by step, until it knows every cost up to `reach` and up to
 * the quantile for `confidence`. Undefined if that is too much work.
 */
export function stepThrough(
  { size, first, to, chance, quarters, cell }: Chain,
  target: number,
  costs: MoveCosts,
  { confidence = 0, reach = 0, effort = 1 },
): Outcomes | undefined {
  const { unit, units } = turnLattice(costs);
  const ends: [number, number][] = [];
  const inOrder = (): Outcomes => new Outcomes(ends.sort(([a], [b]) => a - b));
  let front: Front = new Map([[size - 1, { least: 0, chances: Float64Array.of(1) }]]);
  let [work, ended, horizon] = [0, 0, Infinity];
  // Every state at the target is gathered into this one.
  const ARRIVED = -1;
  for (let steps = 1; front.size > 0; steps++) {
    const spans = new Map<number, { least: number; end: number }>();
    const moves: [state: number, least: number, chance: number, from: Float64Array][] = [];
    const affordable = (horizon * (1 + TIE) - steps * costs[0]) / (unit || Number.MIN_VALUE);
    for (const [state, { least, chances }] of front) {
      for (let move = first[state]; move < first[state + 1]; move++) {
        const [next, from] = [cell[to[move]] === target ? ARRIVED : to[move], least + units[quarters[move]]];
        if (from > affordable) continue;
        const span = spans.get(next) ?? { least: from, end: 0 };
        span.least = Math.min(span.least, from);
        span.end = Math.max(span.end, from + chances.length);
        spans.set(next, span);
        moves.push([next, from, chance[move], chances]);
        work += 100 + chances.length;
      }
    }
    if (work > effort * MOST_WORK) return undefined;
    front = gather(spans, moves);
    const arrived = front.get(ARRIVED);
    front.delete(ARRIVED);
    for (const [index, share] of arrived?.chances.entries() ?? []) {
      if (share > 0) ends.push([steps * costs[0] + ((arrived?.least ?? 0) + index) * unit, share]);
      ended += share;
    }
    // Later walks can only bring the quantile down, so its value now bounds what is worth following.
    if (horizon === Infinity && ended >= confidence - TIE)
      horizon = Math.max(reach, confidence > 0 ? inOrder().quantile(confidence) : 0);
  }
  return inOrder();
}

function gather(
  spans: ReadonlyMap<number, { least: number; end: number }>,
  moves: readonly (readonly [number, number, number, Float64Array])[],
): Front {
  const front: Front = new Map();
  const pool = new Float64Array([...spans.values()].reduce((total, { least, end }) => total + end - least, 0));
  let used = 0;
  for (const [state, { least, end }] of spans) {
    front.set(state, { least, chances: pool.subarray(used, used + end - least) });
    used += end - least;
  }
  for (const [state, from, share, source] of moves) {
    const { least, chances } = front.get(state) as { least: number; chances: Float64Array };
    for (let index = 0; index < source.length; index++) chances[from - least + index] += share * source[index];
  }
  for (const [state, entry] of front) {
    const { chances } = entry;
    let [start, end] = [0, chances.length];
    while (start < end && chances[start] < NEGLIGIBLE) start++;
    while (start < end && chances[end - 1] < NEGLIGIBLE) end--;
    if (start === end) front.delete(state);
    else if (end - start < chances.length)
      front.set(state, { least: entry.least + start, chances: chances.subarray(start, end) });
  }
  return front;
}
