import type { Op } from '../compile/program.ts';
import { conversion, inUnit, sameUnit } from '../units.ts';
import { elementwise } from './elementwise.ts';
import { asCondition, asNumber, currentAuthor, type Expr, expr, literal } from './expr.ts';
import { mismatch } from './trace.ts';
import { type Operand, toValue, Value, widen } from './value.ts';

const plain =
  (op: Op) =>
  (...args: Expr[]) =>
    expr(op, args);
const folding =
  (op: Op) =>
  (first: Expr, ...rest: Expr[]) =>
    rest.reduce((left, right) => expr(op, [left, right]), first);
const comparing =
  (test: (a: Expr, b: Expr) => Expr) =>
  (a: Operand, b: Operand): Value =>
    withUnit(
      elementwise([a, b], (x, y) => asNumber(test(x, y)), 0),
      undefined,
    );

/** The sum, from left to right. */
export const add = (...terms: Operand[]): Value => elementwise(terms, folding('add'), 0);
export const sub = (a: Operand, b: Operand): Value => elementwise([a, b], plain('sub'), 0);
/** The product, from left to right. */
export const mul = (...factors: Operand[]): Value => elementwise(factors, folding('mul'));
export const div = (a: Operand, b: Operand): Value => elementwise([a, b], plain('div'));
export const neg = (x: Operand): Value => elementwise([x], plain('neg'), 0);
export const abs = (x: Operand): Value => elementwise([x], plain('abs'), 0);
export const sqrt = (x: Operand): Value => elementwise([x], plain('sqrt'));
export const floor = (x: Operand): Value => elementwise([x], plain('floor'), 0);

/** `least` and `most` give their second argument when either is NaN, so the first needs a test of its own. */
const extreme =
  (op: 'least' | 'most') =>
  (first: Expr, ...rest: Expr[]) =>
    rest.reduce(
      (a, b) => (b.op === 'const' ? expr(op, [b, a]) : expr('select', [expr('eq', [a, a]), expr(op, [a, b]), a])),
      first,
    );

export const min = (...values: Operand[]): Value => elementwise(values, extreme('least'), 0);
export const max = (...values: Operand[]): Value => elementwise(values, extreme('most'), 0);
/** Limits may be infinite. */
export const clamp = (x: Operand, low: Operand, high: Operand): Value =>
  elementwise([x, low, high], (value, from, to) => expr('least', [to, expr('most', [from, value])]), 0);

// Comparisons give 1 or 0. Any number but 0 counts as true.
export const lt = comparing((a, b) => expr('lt', [a, b]));
export const le = comparing((a, b) => expr('le', [a, b]));
export const gt = comparing((a, b) => expr('lt', [b, a]));
export const ge = comparing((a, b) => expr('le', [b, a]));
export const eq = comparing((a, b) => expr('eq', [a, b]));
export const ne = comparing((a, b) => expr('not', [expr('eq', [a, b])]));

const logical =
  (op: 'and' | 'or') =>
  (...conditions: Operand[]): Value =>
    elementwise(conditions, (first, ...rest) => asNumber(folding(op)(asCondition(first), ...rest.map(asCondition))));
export const and = logical('and');
export const or = logical('or');
export const not = (x: Operand): Value => elementwise([x], (value) => asNumber(expr('eq', [value, literal(0)])));

const choosing =
  (op: 'select' | 'gate') =>
  (condition: Operand, then: Operand, otherwise: Operand): Value =>
    elementwise([condition, then, otherwise], (test, a, b) => expr(op, [asCondition(test), a, b]), 1);

/** `then` where the condition holds, else `otherwise`. Only the chosen side can fault. */
export const select = choosing('select');
/** The same as `select`, for a rare condition: the work that only `then` needs is skipped on other ticks. */
export const when = choosing('gate');

/** `x` while the condition holds. Otherwise the run faults with `message`, in which `{}` stands for x. */
export const demand = (x: Operand, condition: Operand, message: string): Value =>
  elementwise([condition, x], (test, value) => expr('require', [asCondition(test), value], [], message), 1);

/** Joins scalars and vectors into one vector. */
export const vector = (...parts: Operand[]): Value => toValue(parts);

/** Labels a value with a unit, or with one for each element. The numbers do not change. */
export function withUnit(x: Operand, unit: string | undefined | readonly (string | undefined)[]): Value {
  const { exprs } = toValue(x);
  return new Value(
    exprs,
    exprs.map((_, index) => (typeof unit === 'object' ? unit[index] : unit)),
  );
}

/** Refuses a value that carries another unit. One with no unit is taken as it is. */
export function expectUnit(x: Operand, unit: string | undefined, what = 'its input'): Value {
  const value = toValue(x);
  const other = unit && value.units.find((given) => given !== undefined && !sameUnit(given, unit));
  if (other) {
    const cure = conversion(other, unit) ? `Put convert('${unit}') before it.` : 'Check the wiring.';
    mismatch(`expects ${what} in ${unit}, but gets ${other}. ${cure}`);
  }
  return value;
}

/** Refuses a value of another width. */
export function expectWidth(x: Operand, width: number, what = 'its input'): Value {
  const value = toValue(x);
  if (value.width === width) return value;
  mismatch(
    `expects ${what} to have width ${width}, but it has width ${value.width}. Join signals with mux(), or split them with demux().`,
  );
  return widen(value.at(0), width);
}

/** A block's setting in `unit`: a number, text such as `'26 ms'`, or a signal. */
export function quantity(setting: Operand | string, unit: string, what: string): Value {
  if (typeof setting === 'object') return withUnit(expectUnit(setting, unit, what), unit);
  return withUnit(inUnit(setting, unit, `${currentAuthor()?.path}: ${what}`), unit);
}
