import { weightedSums } from '../compile/interpret.ts';
import type { Node, Program } from '../compile/program.ts';
import { ROUTINE_NAMES, type RoutineName } from '../compile/routines.ts';

/** The derivatives of one number by the slots that it depends on. A slot that is absent has none. */
export type Gradient = ReadonlyMap<number, number>;
export const FLAT: Gradient = new Map();

/** The slope of a routine's result by each of its arguments. */
const SLOPES: Record<RoutineName, (args: number[], result: number) => number[]> = {
  exp: ([x]) => [Math.exp(x)],
  expm1: ([x]) => [Math.exp(x)],
  log: ([x]) => [1 / x],
  log1p: ([x]) => [1 / (1 + x)],
  log2: ([x]) => [Math.LOG2E / x],
  log10: ([x]) => [Math.LOG10E / x],
  sincos: ([x], result) => [result === 0 ? Math.cos(x) : -Math.sin(x)],
  asin: ([x]) => [1 / Math.sqrt((1 - x) * (1 + x))],
  acos: ([x]) => [-1 / Math.sqrt((1 - x) * (1 + x))],
  atan: ([x]) => [1 / (1 + x * x)],
  atan2: ([y, x]) => [x / (x * x + y * y), -y / (x * x + y * y)],
  sinh: ([x]) => [Math.cosh(x)],
  cosh: ([x]) => [Math.sinh(x)],
  tanh: ([x]) => [Math.cosh(x) ** -2],
  asinh: ([x]) => [1 / Math.hypot(x, 1)],
  acosh: ([x]) => [1 / Math.sqrt((x - 1) * (x + 1))],
  atanh: ([x]) => [1 / ((1 - x) * (1 + x))],
  logsig: ([x]) => [(2 * Math.cosh(x / 2)) ** -2],
  relu: ([x]) => [Number(x > 0)],
  cbrt: ([x]) => [1 / (3 * Math.cbrt(x) ** 2)],
  pow: ([x, y]) => [y === 0 ? 0 : y * x ** (y - 1), x === 0 ? 0 : x ** y * Math.log(x)],
  hypot: ([a, b]) => [a, b].map((side) => side && side / Math.hypot(a, b)),
  rem: ([x, y]) => [1, -Math.trunc(x / y)],
};

/** The slope of an operation by each argument. Steps, such as comparisons and rounding, have none. */
function slopesOf({ op }: Node, [a, b]: number[], value: number): number[] {
  switch (op) {
    case 'copy':
      return [1];
    case 'add':
      return [1, 1];
    case 'sub':
      return [1, -1];
    case 'mul':
      return [b, a];
    case 'div':
      return [1 / b, -value / b];
    case 'neg':
      return [-1];
    case 'abs':
      return [Math.sign(a)];
    case 'sqrt':
      return [0.5 / value];
    case 'least':
      return a < b ? [1] : [0, 1];
    case 'most':
      return a > b ? [1] : [0, 1];
    case 'select':
    case 'gate':
      return a ? [0, 1] : [0, 0, 1];
    case 'require':
      return [0, 1];
    default:
      return [];
  }
}

/**
 * The gradient of every node on one tick, by the chain rule. `values` are the nodes' values, and `ofSlot` gives the
 * gradient of what memory held before the tick. With `isOpen`, nothing passes a mark that is an input but that input.
 */
export function differentiate(
  { nodes, data }: Program,
  values: Float64Array,
  ofSlot: (slot: number) => Gradient,
  isOpen: boolean,
): Gradient[] {
  const gradients: Gradient[] = [];
  const argumentsOf = (node: Node): number[] => node.args.map((arg) => values[arg]);
  const chained = ({ args }: Node, slopes: ArrayLike<number>): Gradient => {
    const sum = new Map<number, number>();
    args.forEach((arg, place) => {
      const slope = slopes[place] ?? 0;
      if (slope !== 0) for (const [slot, each] of gradients[arg]) sum.set(slot, (sum.get(slot) ?? 0) + slope * each);
    });
    return sum.size > 0 ? sum : FLAT;
  };
  const sums = new Map<Node, number[]>();
  const ofElement = (tuple: Node, index: number): Gradient => {
    if (tuple.op === 'call') return chained(tuple, SLOPES[ROUTINE_NAMES[tuple.imm[0]]](argumentsOf(tuple), index));
    const [, activation, offset] = tuple.imm;
    if (!sums.has(tuple)) sums.set(tuple, weightedSums(data, tuple.imm, argumentsOf(tuple)));
    const [outer] = activation < 0 ? [1] : SLOPES[ROUTINE_NAMES[activation]]([(sums.get(tuple) as number[])[index]], 0);
    const start = offset + index * (tuple.args.length + 1) + 1;
    return chained(
      tuple,
      data.subarray(start, start + tuple.args.length).map((weight) => weight * outer),
    );
  };
  nodes.forEach((node, id) => {
    const { op, args, imm } = node;
    if (['state', 'param', 'input', 'read'].includes(op)) gradients.push(ofSlot(imm[0]));
    else if (op === 'element') gradients.push(ofElement(nodes[args[0]], imm[0]));
    else if (isOpen && op === 'add' && nodes[args[1]].op === 'input') gradients.push(gradients[args[1]]);
    else gradients.push(chained(node, slopesOf(node, argumentsOf(node), values[id])));
  });
  return gradients;
}
