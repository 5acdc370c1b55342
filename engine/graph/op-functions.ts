import type { RoutineName } from '../compile/routines.ts';
import { elementwise } from './elementwise.ts';
import { expr } from './expr.ts';
import type { Operand, Value } from './value.ts';

const calling =
  (routine: RoutineName, result = 0) =>
  (x: Operand): Value =>
    elementwise([x], (argument) => expr('element', [expr('call', [argument], [], routine)], [result]));

export const exp = calling('exp');
/** The natural logarithm. */
export const log = calling('log');
export const sin = calling('sincos', 0);
export const cos = calling('sincos', 1);
export const tanh = calling('tanh');
/** 1 / (1 + e⁻ˣ). */
export const logsig = calling('logsig');
export const relu = calling('relu');
