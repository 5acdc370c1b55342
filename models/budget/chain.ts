import { exitsOf, type GridMap, indexOf, strides } from '../../blocks/robot/grid-map.ts';
import type { WalkRule } from '../../blocks/robot/walks.ts';
import { gcd } from '../../engine/time.ts';
import { dissect, stanceOf } from './dissection.ts';

/** What a step costs after no turn, a quarter turn and an about-turn. */
export type MoveCosts = readonly [straight: number, quarter: number, about: number];

/** How many quarter turns lead from one direction to another: the index into `MoveCosts`. */
export const quartersBetween = (from: number, to: number): number => 2 - Math.abs(2 - ((to - from) & 3));

/** A walk as a Markov chain. A state is a cell and the direction of arrival. The last state is the start. */
export interface Chain {
  readonly size: number;
  /** The moves from state i are numbers `first[i]` to `first[i + 1] - 1`. */
  readonly first: Int32Array;
  readonly to: Int32Array;
  readonly chance: Float64Array;
  readonly quarters: Uint8Array;
  /** The cell of each state. */
  readonly cell: Int32Array;
  /** 1 for the states that lie an even number of steps from the start. A grid has no loop of odd length. */
  readonly even: Uint8Array;
  /** The states in which the robot has stepped onto a cell. */
  arrivalsAt(cell: number): number[];
}

/** `cells` are those that can be reached from the start. */
export function chainOf(map: GridMap, cells: readonly number[], rule: WalkRule): Chain {
  const [exits, steps, width] = [exitsOf(map), strides(map), map.rows[0].length];
  const stances = dissect(map, cells);
  const size = stances.length + 1;
  const stateOf = new Int32Array(exits.length * 4).fill(-1);
  for (let state = 0; state < stances.length; state++) stateOf[stances[state]] = state;
  const [first, cell, even] = [new Int32Array(size + 1), new Int32Array(size), new Uint8Array(size)];
  const [to, chance, quarters] = [new Int32Array(size * 4), new Float64Array(size * 4), new Uint8Array(size * 4)];
  const choicesIn: number[][] = [];
  let moves = 0;
  for (let state = 0; state < size; state++) {
    const arrival = state < stances.length ? stances[state] & 3 : undefined;
    const here = arrival === undefined ? indexOf(map, map.start) : stances[state] >> 2;
    const situation = (arrival ?? 4) * 16 + exits[here];
    choicesIn[situation] ??= rule(exits[here], arrival);
    for (const direction of choicesIn[situation]) {
      to[moves] = stateOf[stanceOf(here + steps[direction], direction)];
      chance[moves] = 1 / choicesIn[situation].length;
      quarters[moves++] = quartersBetween(arrival ?? 0, direction);
    }
    first[state + 1] = moves;
    cell[state] = here;
    even[state] = ((here % width) + Math.floor(here / width) + map.start[0] + map.start[1] + 1) & 1;
  }
  return {
    size,
    first,
    to: to.subarray(0, moves),
    chance: chance.subarray(0, moves),
    quarters: quarters.subarray(0, moves),
    cell,
    even,
    arrivalsAt: (target) => [0, 1, 2, 3].map((way) => stateOf[stanceOf(target, way)]).filter((state) => state >= 0),
  };
}

/**
 * The greatest number that divides the length of every loop that avoids the target. It is 2, unless a walk that
 * cannot step back is held to corridors of matching lengths.
 */
export function periodOf({ size, first, to, cell }: Chain, target: number): number {
  let longest = 2;
  // The ways out of the start can be out of step with each other, so each is followed alone.
  for (const origin of to.subarray(first[size - 1])) {
    if (cell[origin] === target) continue;
    const [depths, queue] = [new Map([[origin, 0]]), [origin]];
    let period = 0;
    for (let index = 0; index < queue.length && period !== 2; index++) {
      const [state, depth] = [queue[index], (depths.get(queue[index]) ?? 0) + 1];
      for (let move = first[state]; move < first[state + 1]; move++) {
        if (cell[to[move]] === target) continue;
        const known = depths.get(to[move]);
        if (known === undefined) queue.push(to[move]);
        depths.set(to[move], known ?? depth);
        period = gcd(period, depth - (known ?? depth));
      }
    }
    longest = Math.max(longest, period);
  }
  return longest;
}
