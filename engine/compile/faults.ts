import type { Expr } from '../graph/expr.ts';
import type { Op } from './program.ts';
import { surelyFinite } from './ranges.ts';
import { isBounded, ROUTINE_NAMES } from './routines.ts';
import type { Simplifier } from './simplify.ts';

/*
 * A run faults when a NaN or an infinity turns up on a selected path. Arithmetic carries such a value along, so it
 * is enough to test values where they leave the tick, and where an operation (a comparison, a clamp) would hide
 * them. Each test is one multiplication into a "taint": a product that stays 0 unless a factor is not finite.
 */

/** The arguments whose NaN or infinity is certain to show in the result. */
function carried({ op, args, imm }: Expr): readonly Expr[] {
  if (['add', 'sub', 'mul', 'neg', 'abs', 'sqrt', 'floor', 'copy'].includes(op)) return args;
  if (op === 'div') return [args[0]];
  if (op === 'require') return [args[1]];
  if (op === 'matvec' && imm[1] < 0) return args;
  return op === 'element' && args[0].op === 'matvec' ? args : [];
}

const isBoundedOutput = ({ op, args: [tuple] }: Expr): boolean =>
  op === 'element' && tuple.op === 'matvec' && isBounded(ROUTINE_NAMES[tuple.imm[1]]);

/** The arguments whose NaN or infinity the operation could hide. */
function hidden(each: Expr): readonly Expr[] {
  const { op, args, imm } = each;
  if (['lt', 'le', 'eq', 'least', 'most', 'table', 'read', 'call', 'host', 'word'].includes(op)) return args;
  if (op === 'div') return [args[1]];
  // A layer passes NaN on, and the bounded outputs of the layer before are never infinite.
  return op === 'matvec' && imm[1] >= 0 ? args.filter((arg) => !isBoundedOutput(arg)) : [];
}

const LONGEST_PRODUCT = 16;
const isChoice = ({ op }: Expr): boolean => op === 'select' || op === 'gate';
const LIMIT_ARITHMETIC = ['add', 'sub', 'mul', 'neg', 'abs', 'least', 'most'];

/** A limit is a constant, a parameter or simple arithmetic on those. It may be infinite on purpose. */
export const isLimit = (op: Op | 'wire', argsAreLimits: readonly boolean[]): boolean =>
  op === 'const' ||
  op === 'param' ||
  (op === 'select' || op === 'gate'
    ? argsAreLimits[1] && argsAreLimits[2]
    : LIMIT_ARITHMETIC.includes(op) && argsAreLimits.every(Boolean));

function classify(ordered: readonly Expr[]): { finite: Set<Expr>; limits: Set<Expr>; vetted: Set<Expr> } {
  const [limits, vetted] = [new Set<Expr>(), new Set<Expr>()];
  for (const each of ordered) {
    const { op, args } = each;
    if (
      isLimit(
        op,
        args.map((arg) => limits.has(arg)),
      )
    )
      limits.add(each);
    // Vetted values were tested when they were made, or are infinite on purpose.
    const picksFrom = isChoice(each) ? args.slice(1) : ['neg', 'abs', 'floor'].includes(op) ? args : undefined;
    if (['const', 'param', 'state', 'read', 'least', 'most'].includes(op) || picksFrom?.every((arg) => vetted.has(arg)))
      vetted.add(each);
  }
  return { finite: surelyFinite(ordered, new Set([...limits, ...vetted])), limits, vetted };
}

/** The operations that count on every tick, as against those that only some branch needs. */
function unconditional(ordered: readonly Expr[], roots: readonly Expr[]): Set<Expr> {
  const always = new Set(roots);
  for (const each of ordered.toReversed()) {
    if (always.has(each)) for (const arg of isChoice(each) ? [each.args[0]] : each.args) always.add(arg);
  }
  return always;
}

/**
 * The condition that this tick faults. `sinks` are the values that leave the tick, and `effects` the other
 * operations that it must compute.
 */
export function faultCondition(
  graph: Simplifier,
  ordered: readonly Expr[],
  sinks: readonly Expr[],
  effects: readonly Expr[],
): Expr {
  const { finite, limits, vetted } = classify(ordered);
  const always = unconditional(ordered, [...sinks, ...effects]);
  const clean = graph.number(0);
  const times = (taint: Expr, factor: Expr): Expr => graph.make('mul', [taint, factor]);
  const merge = (a: Expr, b: Expr | undefined): Expr =>
    a === clean ? (b ?? a) : !b || b === clean || a === b ? a : times(a, b);
  const nanOnly = (limit: Expr): Expr => graph.make('select', [graph.make('eq', [limit, limit]), clean, limit]);

  const taints = new Map<Expr, Expr>();
  const tested = new Set<Expr>();
  const overall = new Set<Expr>();
  // Branches under one condition share one term, so a guarded region costs one test however much it holds.
  const branches = new Map<Expr, { op: Op; sides: Expr[] }>();
  const branchOf = (choice: Expr) => {
    const branch = branches.get(choice.args[0]) ?? { op: 'select', sides: [clean, clean] };
    if (choice.op === 'gate') branch.op = 'gate';
    return branches.set(choice.args[0], branch).get(choice.args[0]) as typeof branch;
  };

  for (const each of ordered) {
    const suspects = hidden(each).filter((arg) => !vetted.has(arg) && !finite.has(arg));
    const sides = isChoice(each) ? each.args.slice(1).map((arg) => taints.get(arg) ?? clean) : [];
    if (always.has(each)) {
      for (const arg of suspects) limits.has(arg) ? overall.add(nanOnly(arg)) : tested.add(arg);
      for (const [side, taint] of sides.entries())
        if (taint !== clean) branchOf(each).sides[side] = merge(branchOf(each).sides[side], taint);
      continue;
    }
    let taint = isChoice(each)
      ? merge(graph.make(each.op as Op, [each.args[0], ...sides]), taints.get(each.args[0]))
      : each.args.reduce((all, arg) => merge(all, taints.get(arg)), clean);
    for (const arg of suspects) taint = limits.has(arg) ? merge(taint, nanOnly(arg)) : times(taint, arg);
    taints.set(each, taint);
  }

  for (const sink of new Set(sinks)) {
    if (finite.has(sink)) continue;
    if (sink.op !== 'gate') tested.add(sink);
    else
      for (const [side, value] of sink.args.slice(1).entries()) {
        if (!finite.has(value)) branchOf(sink).sides[side] = times(branchOf(sink).sides[side], value);
      }
  }

  const covered = new Set<Expr>();
  for (const each of ordered.toReversed()) {
    if (tested.has(each) || covered.has(each)) for (const arg of carried(each)) covered.add(arg);
  }
  for (const [condition, { op, sides }] of branches) overall.add(graph.make(op, [condition, ...sides]));
  const factors = ordered.filter((each) => tested.has(each) && !covered.has(each));
  // Each multiplication waits for the one before, so a long product is made of short ones that overlap.
  for (let first = LONGEST_PRODUCT; first < factors.length; first += LONGEST_PRODUCT)
    overall.add(factors.slice(first, first + LONGEST_PRODUCT).reduce(times, clean));
  const taint = [...overall].reduce(merge, factors.slice(0, LONGEST_PRODUCT).reduce(times, clean));
  return graph.make('not', [graph.make('eq', [taint, clean])]);
}
