import { checkSettings, wholeNumber } from '../../engine/errors.ts';
import { authoredBy } from '../../engine/graph/expr.ts';
import {
  defineBlock,
  InputError,
  type Memory,
  memory,
  type Operand,
  op,
  scenario,
  start,
  type Value,
} from '../../engine/index.ts';
import { exitsOf, type GridMap, indexOf, strides } from './grid-map.ts';
import { isExit, type Policy } from './walks.ts';

export interface QLearningOptions {
  /** How many searches for the map's target to rehearse first. Default 0: it learns only as it drives. */
  episodes?: number;
  /** The learning rate α, above 0 and at most 1. Default 1, which suits a map where a move always does the same. */
  rate?: number;
  /** The discount γ, above 0 and at most 1. Default 1. */
  discount?: number;
  /** The share ε of steps that are taken at random. Default 0. */
  exploration?: number;
}

const WAYS = [0, 1, 2, 3];
const MOST_REHEARSED_STEPS = 2e8;
const WORST = -1e300;

/** One step of the method: the direction, and the new value for one entry of the table. */
function learningRule(map: GridMap, { rate = 1, discount = 1, exploration = 0 }: QLearningOptions) {
  const exitTable = Float64Array.from(exitsOf(map));
  return (valueAt: (entry: Value) => Value, cell: Value, random: Value) => {
    const entryOf = (from: Value, way: Operand): Value => op.add(op.mul(from, 4), way);
    const valuesOn = (from: Value): Value[] =>
      WAYS.map((way) => op.select(isExit(op.table(exitTable, from), way), valueAt(entryOf(from, way)), WORST));
    const values = valuesOn(cell);
    // One draw serves twice: its place within either part of (0, 1) is uniform again.
    const explores = op.lt(random, exploration);
    const draw = op.div(
      op.sub(random, op.select(explores, 0, exploration)),
      op.select(explores, exploration, 1 - exploration),
    );
    const candidates = values.map((value) => op.select(explores, op.gt(value, WORST), op.eq(value, op.max(...values))));
    const total = op.add(...candidates);
    const pick = op.min(op.floor(op.mul(draw, total)), op.sub(total, 1));
    const direction = op.add(...[1, 2, 3].map((way) => op.le(op.add(...candidates.slice(0, way)), pick)));
    const [entry, ahead] = [entryOf(cell, direction), op.add(cell, op.table(strides(map), direction))];
    const goal = op.sub(op.mul(discount, op.max(...valuesOn(ahead))), 1);
    return { direction, ahead, entry, change: op.mul(rate, op.sub(goal, valueAt(entry))) };
  };
}

/** The table after so many searches. The target's own entries stay 0, since no step is taken from it. */
function rehearse(map: GridMap, options: QLearningOptions, episodes: number): Float64Array {
  const { target } = map;
  if (!target) throw new InputError('Q-learning can only rehearse a search whose target is known. Give a target.');
  const [entries, origin] = [4 * map.rows.length * map.rows[0].length, indexOf(map, map.start)];
  const learned = new Float64Array(entries);
  if (indexOf(map, target) === origin) return learned;
  const step = learningRule(map, options);
  const rehearsal = defineBlock('Rehearsal', {
    state: { table: memory(entries), cell: origin, done: 0, read: 0 },
    // Once the episodes are done, the table is read out, an entry a tick.
    output: (_input, { table, read }) => ({ read, value: table.at(read) }),
    update(_input, { table, cell, done, read }, { tick, random }) {
      const { ahead, entry, change } = step((index) => table.at(index), cell, random(tick));
      const [goesOn, found] = [op.lt(done, episodes), op.eq(ahead, indexOf(map, target))];
      return {
        table: table.set(entry, op.add(table.at(entry), change), goesOn),
        cell: op.select(found, origin, ahead),
        done: op.add(done, found),
        read: op.add(read, op.not(goesOn)),
      };
    },
  });
  // This is a diagram of its own, though the explorer is being traced.
  const simulation = authoredBy(undefined, () => start(scenario({ diagram: () => rehearsal() })));
  const log = new Float64Array(2 * 4096);
  while (simulation.row[0] < entries) {
    if (simulation.ticks > MOST_REHEARSED_STEPS)
      throw new InputError(`${episodes} episodes take more than ${MOST_REHEARSED_STEPS} steps. Rehearse fewer.`);
    simulation.advance(log.length / 2, log);
    for (let at = 0; at < log.length; at += 2) if (log[at] < entries) learned[log[at]] = log[at + 1];
  }
  return learned;
}

/**
 * Q-learning with a reward of −1 a step: Q(s, a) ← Q(s, a) + α(−1 + γ max Q(s′, ·) − Q(s, a)). The table starts at 0,
 * so untried moves look best, and that drives the search. While it learns, ties are drawn by lot. Enough `episodes` give a shortest path.
 */
export function qLearning(options: QLearningOptions = {}): Policy<{ gained: Memory }> {
  const {
    rate = 1,
    discount = 1,
    exploration = 0,
  } = checkSettings('Q-learning', options, 'episodes rate discount exploration');
  const episodes = wholeNumber('The number of episodes', options.episodes ?? 0, 0);
  for (const [name, value] of Object.entries({ rate, discount, exploration })) {
    const least = name === 'exploration' ? 0 : Number.MIN_VALUE;
    if (!(value >= least && value <= 1))
      throw new InputError(
        `Q-learning's ${name} must be ${least ? 'above' : 'at least'} 0 and at most 1, not ${value}.`,
      );
  }
  const rehearsed = new WeakMap<GridMap, Float64Array>();
  return {
    name: 'q-learning',
    keepsToExits: true,
    state(map) {
      if (episodes > 0 && !rehearsed.has(map)) rehearsed.set(map, rehearse(map, options, episodes));
      return { gained: memory(4 * map.rows.length * map.rows[0].length) };
    },
    choose(situation, { gained }) {
      const { map, cell } = situation;
      // Once trained, it breaks each tie the same way, and so has one route.
      const random = episodes > 0 && exploration === 0 ? op.vector(0.5) : situation.random;
      const before = rehearsed.get(map);
      const valueAt = (entry: Value): Value =>
        before ? op.add(op.table(before, entry), gained.at(entry)) : gained.at(entry);
      const { direction, entry, change } = learningRule(map, options)(valueAt, cell, random);
      return { direction, next: { gained: gained.set(entry, op.add(gained.at(entry), change)) } };
    },
  };
}
