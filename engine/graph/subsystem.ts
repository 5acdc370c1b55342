import { wholeNumber } from '../errors.ts';
import { defineBlock } from './define-block.ts';
import { asCondition, type Expr } from './expr.ts';
import * as op from './op.ts';
import type { Input } from './signal.ts';
import { currentTrace } from './trace.ts';

export interface Execution {
  /** The blocks inside update, fault and stop the run only on ticks when this is not 0. */
  enabled?: Input;
  /** Their sample time, as a multiple of the one outside. */
  period?: number;
}

function enabling(enabled: Input): Expr {
  let condition: Expr | undefined;
  defineBlock('Enable', {
    output(input) {
      condition = asCondition(op.expectWidth(input, 1).exprs[0]);
      return input;
    },
  })(enabled);
  return condition as Expr;
}

/**
 * Groups the blocks that `body` wires under one name, in paths and in drawings.
 *
 * @example
 * const smooth = (input) => subsystem('Smooth', () => feedback((y) => subtract(input, y).pipe(integrator())));
 */
export function subsystem<T>(name: string, body: () => T, { enabled, period = 1 }: Execution = {}): T {
  const trace = currentTrace();
  const outer = trace.scope;
  trace.scope = {
    within: [...outer.within, trace.uniqueName(name)],
    enabled: outer.enabled,
    period: outer.period * wholeNumber(`The period of ${name}`, period, 1),
    namesUsed: new Map(),
  };
  try {
    if (enabled !== undefined) trace.scope = { ...trace.scope, enabled: [...outer.enabled, enabling(enabled)] };
    return body();
  } finally {
    trace.scope = outer;
  }
}
