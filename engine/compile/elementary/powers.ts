import * as op from '../../graph/op.ts';
import type { Value } from '../../graph/value.ts';
import { exp, LN2_HIGH, LN2_LOW, scaledExp } from './exponential.ts';
import { atanhSeries, log, normalized } from './logarithmic.ts';
import { isNegative, polynomial, signedLike, twoProduct } from './primitives.ts';

const isWhole = (x: Value): Value => op.eq(op.floor(x), x);
const isEven = (x: Value): Value => isWhole(op.mul(x, 0.5));

/** ln x as a sum of two numbers. A power multiplies its error by up to 745, so one number is too coarse. */
function longLog(x: Value): [Value, Value] {
  const { k, mantissa } = normalized(x);
  const [above, below] = [op.sub(mantissa, 1), op.add(mantissa, 1)];
  const s = op.div(above, below);
  const [product, lost] = twoProduct(s, below);
  const sLow = op.div(
    op.sub(op.sub(op.sub(above, product), lost), op.mul(s, op.sub(mantissa, op.sub(below, 1)))),
    below,
  );
  const square = op.mul(s, s);
  const [coarse, middle] = [op.mul(k, LN2_HIGH), op.mul(s, 2)];
  const head = op.add(coarse, middle);
  const tail = op.add(
    op.sub(middle, op.sub(head, coarse)),
    op.mul(sLow, 2, op.add(1, square)),
    op.mul(k, LN2_LOW),
    op.mul(s, square, polynomial(square, atanhSeries(12).slice(0, -1))),
  );
  const high = op.add(head, tail);
  return [high, op.sub(tail, op.sub(high, head))];
}

/** By squaring, for a whole power below 32: exact whenever the result can be. */
function smallPower(base: Value, power: Value): Value {
  let [result, square, left] = [op.vector(1), base, op.abs(power)];
  for (let bit = 0; bit < 5; bit++) {
    result = op.select(isEven(left), result, op.mul(result, square));
    [square, left] = [op.mul(square, square), op.floor(op.mul(left, 0.5))];
  }
  return op.select(op.lt(power, 0), op.div(1, result), result);
}

export function pow(x: Value, y: Value): Value {
  const base = op.abs(x);
  const [high, low] = longLog(base);
  const power = op.clamp(y, -(2 ** 70), 2 ** 70);
  const [product, lost] = twoProduct(power, high);
  const general = scaledExp(product, 0, op.clamp(op.add(lost, op.mul(power, low)), -1e-9, 1e-9));
  const isSmall = op.and(isWhole(y), op.lt(op.abs(y), 32), op.or(op.gt(y, 0), op.lt(op.abs(product), 700)));
  const ordinary = op.select(isSmall, smallPower(base, y), op.select(op.eq(y, 0.5), op.sqrt(base), general));
  const extreme = op.select(op.eq(op.eq(base, 0), op.lt(y, 0)), Infinity, 0);
  const isExtreme = op.or(op.eq(base, 0), op.eq(base, Infinity));
  const size = op.select(isExtreme, extreme, ordinary);
  const hasNoValue = op.or(
    op.ne(x, x),
    op.ne(y, y),
    op.and(op.lt(x, 0), op.not(isExtreme), op.not(isWhole(y))),
    op.and(op.eq(base, 1), op.eq(op.abs(y), Infinity)),
  );
  const signed = op.select(op.and(isNegative(x), isWhole(y), op.not(isEven(y))), op.neg(size), size);
  return op.select(op.eq(y, 0), 1, op.select(hasNoValue, op.sqrt(-1), signed));
}

export function cbrt(x: Value): Value {
  const size = op.abs(x);
  const guess = exp(op.div(log(size), 3));
  const root = op.sub(guess, op.div(op.sub(guess, op.div(size, op.mul(guess, guess))), 3));
  return op.select(op.or(op.eq(size, 0), op.eq(size, Infinity)), x, signedLike(x, root));
}

export function hypot(a: Value, b: Value): Value {
  const size = op.add(op.abs(a), op.abs(b));
  const scale = op.select(op.gt(size, 2 ** 500), 2 ** -600, op.select(op.lt(size, 2 ** -500), 2 ** 600, 1));
  const [x, y] = [op.mul(a, scale), op.mul(b, scale)];
  const result = op.div(op.sqrt(op.add(op.mul(x, x), op.mul(y, y))), scale);
  return op.select(op.or(op.eq(op.abs(a), Infinity), op.eq(op.abs(b), Infinity)), Infinity, result);
}

/** Takes whole divisors from x, exactly, which shrinks it by up to 53 bits. x comes multiplied by `scale` squared. */
function reduced(x: Value, divisor: Value, scale: number): Value {
  const times = op.trunc(op.div(x, op.mul(divisor, scale * scale)));
  const [product, lost] = twoProduct(op.mul(times, scale), op.mul(divisor, scale));
  return op.sub(op.sub(x, product), lost);
}

/**
 * The exact remainder, with the sign of x. As in Simulink, a divisor that is not whole leaves nothing of an x that is
 * within rounding of a multiple: 0.3 and 0.1 give 0.
 */
export function rem(x: Value, y: Value): Value {
  const [size, divisor] = [op.abs(x), op.abs(y)];
  const times = op.div(size, divisor);
  let far = op.mul(size, 2 ** -64);
  for (let round = 0; round < 21; round++) far = reduced(far, divisor, 2 ** -32);
  const isFar = op.or(op.gt(times, 2 ** 52), op.gt(size, 2 ** 990));
  const rest = op.when(isFar, op.mul(far, 2 ** 64), reduced(size, divisor, 1));
  const isOff = op.gt(op.abs(op.sub(times, op.round(times))), op.mul(times, Number.EPSILON));
  const isMultiple = op.and(op.not(isWhole(y)), op.not(isOff), op.lt(size, Infinity), op.gt(divisor, 0));
  const result = op.select(isMultiple, 0, op.select(op.lt(rest, 0), op.add(rest, divisor), rest));
  return op.select(op.lt(size, divisor), op.select(op.and(isMultiple, op.gt(times, 0.5)), 0, x), signedLike(x, result));
}
