import { op } from '../engine/index.ts';
import { unary } from './shapes.ts';

/** y = √u. */
export const sqrt = unary('Sqrt', op.sqrt);
/** y = eᵘ. */
export const exp = unary('Exp', op.exp);
/** y = ln u. */
export const log = unary('Log', op.log);
/** y = sin u, with u in radians. */
export const sin = unary('Sin', op.sin);
/** y = cos u, with u in radians. */
export const cos = unary('Cos', op.cos);
/** y = tanh u. */
export const tanh = unary('Tanh', op.tanh);
