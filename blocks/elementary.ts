import { op } from '../engine/index.ts';
import { binary, reducing, unary } from './shapes.ts';

/** y = √u. */
export const sqrt = unary('Sqrt', op.sqrt);
/** y = ∛u. */
export const cbrt = unary('Cbrt', op.cbrt);
/** y = eᵘ. */
export const exp = unary('Exp', op.exp);
/** y = eᵘ − 1, accurate near 0. */
export const expm1 = unary('Expm1', op.expm1);
/** y = ln u. */
export const log = unary('Log', op.log);
/** y = ln(1 + u), accurate near 0. */
export const log1p = unary('Log1p', op.log1p);
/** y = log₂ u. */
export const log2 = unary('Log2', op.log2);
/** y = log₁₀ u. */
export const log10 = unary('Log10', op.log10);
/** y = sin u, with u in radians. */
export const sin = unary('Sin', op.sin);
/** y = cos u, with u in radians. */
export const cos = unary('Cos', op.cos);
/** y = tan u, with u in radians. */
export const tan = unary('Tan', op.tan);
/** y = arcsin u. */
export const asin = unary('Asin', op.asin);
/** y = arccos u. */
export const acos = unary('Acos', op.acos);
/** y = arctan u. */
export const atan = unary('Atan', op.atan);
/** y = sinh u. */
export const sinh = unary('Sinh', op.sinh);
/** y = cosh u. */
export const cosh = unary('Cosh', op.cosh);
/** y = tanh u. */
export const tanh = unary('Tanh', op.tanh);
/** y = arsinh u. */
export const asinh = unary('Asinh', op.asinh);
/** y = arcosh u. */
export const acosh = unary('Acosh', op.acosh);
/** y = artanh u. */
export const atanh = unary('Atanh', op.atanh);
/** y = u, rounded down. */
export const floor = unary('Floor', op.floor);
/** y = u, rounded up. */
export const ceil = unary('Ceil', op.ceil);
/** y = u, rounded towards 0. */
export const trunc = unary('Trunc', op.trunc);
/** y = the nearest whole number, with ties away from 0. */
export const round = unary('Round', op.round);
/** y = −1, 0 or 1, by the sign of u. */
export const sign = unary('Sign', op.sign);
/** `atan2(a, b)` is the angle of the point (b, a), from −π to π. */
export const atan2 = binary('Atan2', op.atan2);
/** `pow(a, b)` = aᵇ. A negative a needs a whole b. */
export const pow = binary('Pow', op.pow);
/** `mod(a, b)` is the remainder with the sign of b, and a if b is 0. As in Simulink, `mod(0.3, 0.1)` is 0. */
export const mod = binary('Mod', op.mod);
/** `rem(a, b)` is the remainder with the sign of a. */
export const rem = binary('Rem', op.rem);
/** y = √(a² + b² + …), or the length of one vector. */
export const hypot = reducing('Hypot', op.hypot);
