import { type Memory, memory, op } from '../../engine/index.ts';
import { indexOf, strides } from './grid-map.ts';
import { isExit, type Policy, turned } from './walks.ts';

/** Right turns, in the order of preference: ahead, right, left, back. */
const PREFERENCE = [0, 1, 3, 2];

/**
 * Systematic coverage: on to a cell not yet seen, with as little turning as may be, or else back the way it came.
 * It has seen all n cells within 2(n − 1) steps, and then starts another round.
 */
export const depthFirst = (): Policy<{ seenIn: Memory; wayBack: Memory; rounds: number }> => ({
  name: 'depth-first',
  keepsToExits: true,
  state({ rows }) {
    const cells = rows.length * rows[0].length;
    return { seenIn: memory(cells, -1), wayBack: memory(cells), rounds: 0 };
  },
  choose({ map, cell, exits, facing }, { seenIn, wayBack, rounds }) {
    const ways = PREFERENCE.map((turns) => {
      const direction = turned(facing, turns);
      const isOpen = isExit(exits, direction);
      const isNew = op.and(isOpen, op.lt(seenIn.at(op.add(cell, op.table(strides(map), direction))), rounds));
      return { direction, isOpen, isNew };
    });
    const hasNew = op.or(...ways.map(({ isNew }) => isNew));
    const startsAgain = op.and(op.not(hasNew), op.eq(cell, indexOf(map, map.start)));
    const direction = ways.reduceRight(
      (otherwise, way) => op.select(op.select(startsAgain, way.isOpen, way.isNew), way.direction, otherwise),
      wayBack.at(cell),
    );
    const [round, ahead] = [op.add(rounds, startsAgain), op.add(cell, op.table(strides(map), direction))];
    return {
      direction,
      next: {
        rounds: round,
        seenIn: seenIn.set(cell, round),
        wayBack: wayBack.set(ahead, turned(direction, 2), op.or(hasNew, startsAgain)),
      },
    };
  },
});
