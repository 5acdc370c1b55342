import { boundedIndex, PURE } from './evaluate.ts';
import type { Node } from './program.ts';
import { routineBody } from './routine-bodies.ts';
import { ROUTINE_NAMES, type RoutineName } from './routines.ts';

interface Code {
  readonly nodes: readonly Node[];
  readonly data: Float64Array;
}

export function callRoutine(name: RoutineName, args: readonly number[]): number[] {
  const body = routineBody(name);
  const values = interpret(body, args);
  return body.results.map(({ value }) => values[value]);
}

/** The rows of a `matvec`, before its activation. */
export function weightedSums(data: Float64Array, [rows, , offset]: readonly number[], x: readonly number[]): number[] {
  return Array.from({ length: rows }, (_, row) => {
    const start = offset + row * (x.length + 1);
    return x.reduce((total, each, column) => total + data[start + 1 + column] * each, data[start]);
  });
}

const multiply = (data: Float64Array, imm: readonly number[], x: readonly number[]): number[] =>
  weightedSums(data, imm, x).map((sum) => (imm[1] < 0 ? sum : callRoutine(ROUTINE_NAMES[imm[1]], [sum])[0]));

/**
 * The value of every node for one tick, slowly and with no region skipped. It leaves memory as it is.
 * `hosted` gives what a JavaScript block returned on that tick.
 */
export function interpret(
  { nodes, data }: Code,
  memory: ArrayLike<number>,
  hosted?: (node: number) => ArrayLike<number>,
): Float64Array {
  const values = new Float64Array(nodes.length);
  const tuples = new Map<number, ArrayLike<number> | undefined>();
  nodes.forEach(({ op, args: ids, imm }, id) => {
    const args = ids.map((arg) => values[arg]);
    if (op === 'call') tuples.set(id, callRoutine(ROUTINE_NAMES[imm[0]], args));
    else if (op === 'matvec') tuples.set(id, multiply(data, imm, args));
    else if (op === 'host') tuples.set(id, hosted?.(id));
    else if (op === 'element') values[id] = tuples.get(ids[0])?.[imm[0]] ?? Number.NaN;
    else if (op === 'table' || op === 'read')
      values[id] = (op === 'table' ? data : memory)[imm[0] + boundedIndex(args[0], imm[1])];
    else values[id] = PURE[op]?.(args, imm) ?? memory[imm[0]];
  });
  return values;
}
