import { authoredBy, expr } from '../graph/expr.ts';
import { Value } from '../graph/value.ts';
import * as exponential from './elementary/exponential.ts';
import * as inverse from './elementary/inverse-trigonometric.ts';
import * as logarithmic from './elementary/logarithmic.ts';
import * as powers from './elementary/powers.ts';
import * as trigonometric from './elementary/trigonometric.ts';
import { numbered } from './number.ts';
import { inOrder } from './order.ts';
import type { Node, Store } from './program.ts';
import { ROUTINES, type RoutineName } from './routines.ts';
import { Simplifier } from './simplify.ts';

const EQUATIONS: Record<RoutineName, (...args: Value[]) => Value | Value[]> = {
  ...exponential,
  ...logarithmic,
  ...trigonometric,
  ...inverse,
  ...powers,
};

/** A routine works in place: it reads its arguments from consecutive slots, and leaves its results there. */
export interface RoutineBody {
  readonly nodes: readonly Node[];
  readonly data: Float64Array;
  readonly results: readonly Store[];
}

const bodies = new Map<string, RoutineBody>();

/** With a `count` above 1, the body works on that many values in lockstep, which hides each one's latency. */
export function routineBody(name: RoutineName, count = 1): RoutineBody {
  const key = `${name} ${count}`;
  if (!bodies.has(key)) {
    const traced = authoredBy(undefined, () => {
      const argument = (first: number) =>
        new Value(Array.from({ length: count }, (_, index) => expr('argument', [], [first * count + index])));
      const args = Array.from({ length: ROUTINES[name].arity }, (_, index) => argument(index));
      return [EQUATIONS[name](...args)].flat().flatMap(({ exprs }) => exprs);
    });
    const results = traced.map(new Simplifier().copy(traced));
    const { nodes, data, idOf } = numbered(inOrder(results), () => undefined);
    bodies.set(key, { nodes, data, results: results.map((result, slot) => ({ slot, value: idOf(result) })) });
  }
  return bodies.get(key) as RoutineBody;
}
