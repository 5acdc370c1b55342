import { defineBlock, type Input, op, type Value } from '../engine/index.ts';
import { binary, reducing, unary, withDefaults } from './shapes.ts';

/** 1 if a < b, else 0. */
export const lessThan = binary('Less Than', op.lt);
/** 1 if a ≤ b, else 0. */
export const atMost = binary('At Most', op.le);
/** 1 if a > b, else 0. */
export const greaterThan = binary('Greater Than', op.gt);
/** 1 if a ≥ b, else 0. */
export const atLeast = binary('At Least', op.ge);
/** 1 if a = b, else 0. */
export const equal = binary('Equal', op.eq);
/** 1 if a ≠ b, else 0. */
export const notEqual = binary('Not Equal', op.ne);
/** 1 if no input, or no element of one vector, is 0. */
export const and = reducing('And', op.and);
/** 1 if any input, or any element of one vector, is not 0. */
export const or = reducing('Or', op.or);
/** 1 if u is 0, else 0. */
export const not = unary('Not', op.not);
/** 1 if exactly one of a and b is 0. */
export const xor = binary('Xor', (a, b) => op.ne(op.not(a), op.not(b)));

const detector = (kind: string, test: (now: Value, before: Value) => Value) =>
  withDefaults(kind, 'initial', ({ initial = 0 }: { initial?: Input }) =>
    defineBlock(kind, {
      state: { before: initial },
      output: (input, { before }) => test(input, before),
      update: (input) => ({ before: input }),
    }),
  );

/** 1 if u > 0 and u₋₁ ≤ 0. u₋₁ starts at `initial`, 0, so a signal that starts high gives an edge on tick 0. */
export const risingEdge = detector('Rising Edge', (now, before) => op.and(op.gt(now, 0), op.le(before, 0)));
/** 1 if u ≤ 0 and u₋₁ > 0. u₋₁ starts at `initial`, 0. */
export const fallingEdge = detector('Falling Edge', (now, before) => op.and(op.le(now, 0), op.gt(before, 0)));
/** 1 if u ≠ u₋₁, which starts at `initial`, 0. */
export const changed = detector('Changed', op.ne);
/** 1 if u > u₋₁, which starts at `initial`, 0. */
export const increased = detector('Increased', op.gt);
/** 1 if u < u₋₁, which starts at `initial`, 0. */
export const decreased = detector('Decreased', op.lt);
