import { type BlockContext, defineBlock, onlyWhen, op, type Value } from '../../engine/index.ts';
import { exitsOf, type GridMap, indexOf, strides } from './grid-map.ts';
import { isExit, type Policy, type Situation } from './walks.ts';

/** Keeps a policy's state apart from that of the block that it serves. */
const POLICY = 'policy.';
const prefixed = (record: object): object =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [POLICY + name, value]));

/** Puts a policy into a block: add `state` to the block's own, and `next` to its update. */
export function hosted(policy: Policy, map: GridMap) {
  const [exitTable, declared] = [Float64Array.from(exitsOf(map)), policy.state?.(map) ?? {}];
  return {
    state: prefixed(declared),
    decide(now: Omit<Situation, 'map' | 'exits'>, blockState: object, isTaken: Value | 1) {
      const own = Object.fromEntries(
        Object.keys(declared).map((name) => [name, (blockState as Record<string, Value>)[POLICY + name]]),
      );
      const exits = op.table(exitTable, now.cell);
      const { direction, next = {} } = policy.choose({ ...now, map, exits }, own);
      const isLegal = op.and(op.eq(direction, op.clamp(op.floor(direction), 0, 3)), isExit(exits, direction));
      const message = "the policy chose direction {}, which is not one of the cell's exits. Test it with isExit().";
      return {
        direction: policy.keepsToExits ? direction : op.demand(direction, isLegal, message),
        next: prefixed(onlyWhen(isTaken, next, own)),
      };
    },
  };
}

/** A policy with no robot: one step a tick. Gives the `cell` that the step ends on, and its `direction`. */
export function walker(map: GridMap, policy: Policy) {
  const guest = hosted(policy, map);
  const decide = (state: { cell: Value; facing: Value }, { tick, random }: BlockContext) =>
    guest.decide({ cell: state.cell, facing: state.facing, steps: tick, random: random(tick) }, state, 1);
  return defineBlock('Walker', {
    state: { cell: indexOf(map, map.start), facing: 0, ...guest.state },
    output(_input, state, context) {
      const { direction } = decide(state, context);
      return { cell: op.add(state.cell, op.table(strides(map), direction)), direction };
    },
    update(_input, state, context) {
      return { cell: context.output.cell, facing: context.output.direction, ...decide(state, context).next };
    },
  });
}
