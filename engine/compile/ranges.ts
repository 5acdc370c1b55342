import type { Cell, Expr } from '../graph/expr.ts';
import { isBounded } from './routines.ts';

type Range = readonly [low: number, high: number];

const ANY_FINITE: Range = [-Number.MAX_VALUE, Number.MAX_VALUE];
const spanning = (values: ArrayLike<number>): Range => {
  let [low, high] = [Infinity, -Infinity];
  for (let index = 0; index < values.length; index++)
    [low, high] = [Math.min(low, values[index]), Math.max(high, values[index])];
  return [low, high];
};

/**
 * The operations that are finite whenever every test before them has passed, so that they need no test of their own.
 * Rounding is monotonic, so arithmetic on the ends of a range bounds the real result exactly.
 */
export function surelyFinite(ordered: readonly Expr[], untested: ReadonlySet<Expr>): Set<Expr> {
  const ranges = new Map<Expr, Range>();
  const tables = new Map<Float64Array, Range>();
  // A clamp's arguments are tested, but for those that may be infinite on purpose.
  const clamped = (arg: Expr): Range => ranges.get(arg) ?? (untested.has(arg) ? [-Infinity, Infinity] : ANY_FINITE);

  const rangeOf = ({ op, args, imm, ref }: Expr): Range | undefined => {
    const [a, b, c] = args.slice(0, 3).map((arg) => ranges.get(arg));
    switch (op) {
      case 'const':
        return [imm[0], imm[0]];
      case 'real':
        return [0, 2 ** 32];
      case 'state':
      case 'read':
        return Number.isFinite((ref as Cell).initial) ? ANY_FINITE : undefined;
      case 'table':
        if (!tables.has(ref as Float64Array)) tables.set(ref as Float64Array, spanning(ref as Float64Array));
        return tables.get(ref as Float64Array);
      case 'element':
        return args[0].op === 'call' && isBounded(args[0].ref as string) ? [-2, 2] : undefined;
      case 'add':
        return a && b && [a[0] + b[0], a[1] + b[1]];
      case 'sub':
        return a && b && [a[0] - b[1], a[1] - b[0]];
      case 'mul':
        return a && b && spanning([a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]]);
      case 'div':
        return a && b && (b[0] > 0 || b[1] < 0)
          ? spanning([a[0] / b[0], a[0] / b[1], a[1] / b[0], a[1] / b[1]])
          : undefined;
      case 'neg':
        return a && [-a[1], -a[0]];
      case 'abs':
        return a && [0, Math.max(-a[0], a[1])];
      case 'floor':
        return a && [Math.floor(a[0]), a[1]];
      case 'select':
      case 'gate':
        return b && c && spanning([...b, ...c]);
      case 'least':
      case 'most': {
        const [pick, [first, second]] = [op === 'least' ? Math.min : Math.max, args.map(clamped)];
        return [pick(first[0], second[0]), pick(first[1], second[1])];
      }
      default:
        return undefined;
    }
  };
  for (const each of ordered) {
    const range = rangeOf(each);
    if (range?.every(Number.isFinite)) ranges.set(each, range);
  }
  return new Set(ranges.keys());
}
