import type { Compiled } from '../compile/compile.ts';
import { interpret } from '../compile/interpret.ts';
import { type Node, type Program, TICK_SLOT } from '../compile/program.ts';
import { InputError, unknownName } from '../errors.ts';
import { Simulation } from '../run/simulation.ts';

/** Each state's name by its slot: its block's path, numbered if the block has several. */
export function stateNames({ nodes, blocks }: Program): Map<number, string> {
  const slotsByBlock = new Map<string, Set<number>>();
  for (const { op, imm, block } of nodes) {
    if ((op === 'state' && imm[0] !== TICK_SLOT) || op === 'read')
      slotsByBlock.set(blocks[block], (slotsByBlock.get(blocks[block]) ?? new Set<number>()).add(imm[0]));
  }
  return new Map(
    [...slotsByBlock].flatMap(([path, slots]) =>
      [...slots].map((slot, index): [number, string] => [slot, slots.size > 1 ? `${path}[${index}]` : path]),
    ),
  );
}

/**
 * When its block first runs, a state whose initial value is a signal reads that signal. This stores the signal's value, and returns
 * a program that reads the state on every tick, so that it has a derivative.
 */
function withInitialStored({ program, startFlags }: Compiled, memory: Float64Array): Program {
  const { nodes } = program;
  const values = interpret(program, memory);
  const isFlag = ({ op, imm }: Node): boolean => op === 'state' && startFlags.includes(imm[0]);
  const isFirstTick = ({ op, args: [a, b] }: Node): boolean =>
    op === 'eq' &&
    nodes[a].op === 'state' &&
    (nodes[a].imm[0] === TICK_SLOT || isFlag(nodes[a])) &&
    nodes[b].op === 'const' &&
    nodes[b].imm[0] === 0;
  const stored = (node: Node, id: number): Node => {
    if (isFlag(node)) return { ...node, op: 'const', imm: [1] };
    if (node.op !== 'select' || !isFirstTick(nodes[node.args[0]]) || nodes[node.args[2]].op !== 'state') return node;
    memory[nodes[node.args[2]].imm[0]] = values[id];
    return { ...node, op: 'copy', args: [node.args[2]] };
  };
  return { ...program, nodes: nodes.map(stored) };
}

/** The memory after `ticks` ticks, with `states` put in by name. */
export function operatingPoint(
  compiled: Compiled,
  ticks: number,
  { seed, states = {} }: { seed?: number; states?: Readonly<Record<string, number>> },
): { program: Program; memory: Float64Array } {
  const simulation = new Simulation(compiled, { seed });
  while (simulation.ticks < ticks && simulation.status === 0)
    simulation.advance(Math.min(2 ** 20, ticks - simulation.ticks));
  const memory = simulation.snapshot().state;
  if (Object.keys(states).length === 0) simulation.advance();
  if (simulation.fault) throw new InputError(`The run fails by the operating point: ${simulation.fault.message}`);
  const program = withInitialStored(compiled, memory);
  const slots = new Map([...stateNames(program)].map(([slot, name]) => [name, slot]));
  for (const [name, value] of Object.entries(states)) {
    if (!slots.has(name)) throw unknownName('state', name, [...slots.keys()]);
    if (!Number.isFinite(value)) throw new InputError(`The state "${name}" must be a finite number, not ${value}.`);
    memory[slots.get(name) as number] = value;
  }
  return { program, memory };
}
