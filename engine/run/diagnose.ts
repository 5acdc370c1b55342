import type { Compiled } from '../compile/compile.ts';
import { isLimit } from '../compile/faults.ts';
import { interpret } from '../compile/interpret.ts';
import { type Program, TICK_SLOT } from '../compile/program.ts';
import { placeOf } from '../places.ts';
import { tickClock } from '../time.ts';

/** Where a run first left the finite numbers or a block's domain. */
export interface Fault {
  readonly block: string;
  readonly tick: number;
  readonly value: number;
  readonly message: string;
}

/** The nodes on the paths that this tick selected. */
function selected({ nodes, results, updates, stops }: Program, values: Float64Array): boolean[] {
  const counts = nodes.map(({ op }) => op === 'host');
  for (const { value, when, index } of [...results.slice(1), ...updates]) {
    if (when !== undefined) counts[when] = true;
    if (when === undefined || values[when]) counts[value] = counts[index ?? value] = true;
  }
  for (const { when } of stops) counts[when] = true;
  for (let id = nodes.length - 1; id >= 0; id--) {
    const { op, args } = nodes[id];
    const isChoice = op === 'select' || op === 'gate';
    if (counts[id]) for (const arg of isChoice ? [args[0], args[values[args[0]] ? 1 : 2]] : args) counts[arg] = true;
  }
  return counts;
}

/** Replays the tick that faulted from the state before it, and finds the first operation to blame. */
export function diagnose(
  { program, authors }: Compiled,
  memory: Float64Array,
  hosted: (node: number) => ArrayLike<number>,
): Fault {
  const { nodes } = program;
  const values = interpret(program, memory, hosted);
  const counts = selected(program, values);
  const limits: boolean[] = [];
  for (const { op, args } of nodes)
    limits.push(
      isLimit(
        op,
        args.map((arg) => limits[arg]),
      ),
    );
  const suspects = [...nodes.keys()].filter((id) => counts[id] && !Number.isFinite(values[id]));
  const isOnPurpose = (id: number): boolean => nodes[id].op === 'state' || (limits[id] && !Number.isNaN(values[id]));
  const culprit = suspects.find((id) => !isOnPurpose(id)) ?? suspects[suspects.length - 1];

  const { op, args, imm, block: author } = nodes[culprit];
  const [block, tick] = [program.blocks[author] ?? 'The diagram', memory[TICK_SLOT]];
  const where = `${block}${placeOf(authors[author]?.site)}`;
  const when = `on tick ${tick} (t = ${tickClock(program.tickNs)(tick)} s)`;
  if (op === 'require') {
    const value = values[args[1]];
    return {
      block,
      tick,
      value,
      message: `${where} ${when}: ${program.messages[imm[0]].replaceAll('{}', String(value))}`,
    };
  }
  const operands = (op === 'element' ? nodes[args[0]].args : args).slice(
    op === 'element' && nodes[args[0]].op === 'host' ? 1 : 0,
  );
  const from =
    operands.length > 0 && operands.length <= 3 && op !== 'table'
      ? `, from ${operands.map((arg) => values[arg]).join(' and ')}`
      : '';
  const cure =
    'Keep its input in range with saturation() or select(); if a value grew without bound, the loop around it is unstable.';
  return { block, tick, value: values[culprit], message: `${where} gave ${values[culprit]} ${when}${from}.\n${cure}` };
}
