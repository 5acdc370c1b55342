import { type Input, op, type Signal } from '../engine/index.ts';
import { combining, unary } from './shapes.ts';

type Comparison = (a: Input, b: Input) => Signal;

/** 1 if a < b, else 0. */
export const lessThan: Comparison = combining('Less Than', op.lt);
/** 1 if a ≤ b, else 0. */
export const atMost: Comparison = combining('At Most', op.le);
/** 1 if a > b, else 0. */
export const greaterThan: Comparison = combining('Greater Than', op.gt);
/** 1 if a ≥ b, else 0. */
export const atLeast: Comparison = combining('At Least', op.ge);
/** 1 if a = b, else 0. */
export const equal: Comparison = combining('Equal', op.eq);
/** 1 if a ≠ b, else 0. */
export const notEqual: Comparison = combining('Not Equal', op.ne);
/** 1 if no input is 0. */
export const and = combining('And', op.and);
/** 1 if any input is not 0. */
export const or = combining('Or', op.or);
/** 1 if u is 0, else 0. */
export const not = unary('Not', op.not);
