import { type Memory, type NextState, type Operand, op, type StateOf, type Value } from '../../engine/index.ts';
import type { GridMap } from './grid-map.ts';

/** What a policy knows as the robot stands on a cell. */
export interface Situation {
  readonly map: GridMap;
  /** The cell's number, row by row. */
  readonly cell: Value;
  /** Bit d is set when direction d is free. */
  readonly exits: Value;
  /** The direction of the last step, and 0 at the start. */
  readonly facing: Value;
  /** How many steps came before. */
  readonly steps: Value;
  /** Uniform in (0, 1), and fresh for each step. */
  readonly random: Value;
}

type PolicyState = Record<string, Operand | Memory>;

/** Chooses the explorer's next direction, in the same equations as a block. */
export interface Policy<S extends PolicyState = PolicyState> {
  /** For reports. */
  readonly name?: string;
  /** Skips the check that each direction is an exit. */
  readonly keepsToExits?: boolean;
  state?(map: GridMap): S;
  /** The direction must be one of the exits. `next` is stored only when the step is taken. */
  choose(situation: Situation, state: StateOf<S>): { direction: Operand; next?: NextState<S> };
}

/** 1 if this direction is among the exits, else 0. */
export function isExit(exits: Operand, direction: Operand): Value {
  const shifted = op.floor(op.mul(exits, op.table([1, 1 / 2, 1 / 4, 1 / 8], direction)));
  return op.sub(shifted, op.mul(2, op.floor(op.mul(shifted, 0.5))));
}

/** The direction after 0 to 3 right turns. */
export const turned = (direction: Operand, turns: Operand): Value =>
  op.table([0, 1, 2, 3, 0, 1, 2], op.add(direction, turns));

/** The equally likely directions from a cell with these exits. `arrival` is the last step's direction, if any. */
export type WalkRule = (exits: number, arrival: number | undefined) => number[];

const open = (exits: number): number[] => [0, 1, 2, 3].filter((direction) => (exits >> direction) & 1);

export const WALKS = {
  'random-walk': open,
  'no-step-back'(exits, arrival) {
    const onward = open(exits).filter((direction) => arrival === undefined || direction !== (arrival + 2) % 4);
    return onward.length > 0 ? onward : open(exits);
  },
} satisfies Record<string, WalkRule>;

/** One, two, three or four choices all divide this evenly, so one draw and one table read pick a direction. */
const LOTS = 12;
const ARRIVALS = [0, 1, 2, 3, undefined];

export function walkPolicy(rule: WalkRule): Policy {
  const lots = Float64Array.from({ length: 16 * ARRIVALS.length * LOTS }, (_, index) => {
    const situation = Math.floor(index / LOTS);
    const choices = rule(situation % 16, ARRIVALS[situation >> 4]);
    return choices[Math.floor(((index % LOTS) * choices.length) / LOTS)] ?? 0;
  });
  return {
    keepsToExits: true,
    choose({ exits, facing, steps, random }) {
      const situation = op.add(op.mul(op.select(steps, facing, ARRIVALS.indexOf(undefined)), 16), exits);
      return { direction: op.table(lots, op.add(op.mul(situation, LOTS), op.floor(op.mul(random, LOTS)))) };
    },
  };
}
