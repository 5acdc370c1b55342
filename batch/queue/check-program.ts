import {
  FIRST_PARAM_SLOT,
  type Node,
  OPERATIONS,
  type Op,
  type Program,
  SEED_SLOT,
  type Store,
  TICK_SLOT,
  type Type,
  widthOf,
} from '../../engine/compile/program.ts';
import { ROUTINE_NAMES, ROUTINES } from '../../engine/compile/routines.ts';
import { InputError } from '../../engine/errors.ts';

/*
 * A program's numbers are written into generated source and index raw memory. So one that arrives from outside is
 * run only if every operation has the arguments that it takes, and every offset lies inside what it points into.
 */

interface Rule {
  /** The arguments' types, or `reals` for one real or more. */
  readonly args: readonly Type[] | 'reals';
  /** How many immediates, and whether they are sound. */
  readonly imm?: readonly [count: number, areSound: (node: Node, program: Program) => boolean];
}

const isWithin = (value: number, least: number, most: number): boolean =>
  Number.isInteger(value) && value >= least && value <= most && !Object.is(value, -0);
const fits = (start: number, length: number, least: number, end: number): boolean =>
  isWithin(length, 1, end) && isWithin(start, least, end - length);
const firstStateSlot = ({ params }: Program): number => FIRST_PARAM_SLOT + params.length;
const isState = (program: Program, slot: number, length: number): boolean =>
  fits(slot, length, firstStateSlot(program), program.stateSize);
const routineAt = (index: number): { arity: number; results: number } | undefined =>
  isWithin(index, 0, ROUTINE_NAMES.length - 1) ? ROUTINES[ROUTINE_NAMES[index]] : undefined;
const resultsOf = ({ op, imm }: Node): number => (op === 'call' ? (routineAt(imm[0])?.results as number) : imm[0]);

const UNARY: Rule = { args: ['real'] };
const BINARY: Rule = { args: ['real', 'real'] };
const CHOICE: Rule = { args: ['bool', 'real', 'real'] };
const literal = (least: number, most: number): Rule['imm'] => [1, ({ imm }) => isWithin(imm[0], least, most)];

/** An operation with no rule is one that a worker must never run. */
const RULES: Record<Op, Rule | undefined> = {
  const: { args: [], imm: [1, () => true] },
  param: { args: [], imm: [1, ({ imm }, program) => isWithin(imm[0], SEED_SLOT, firstStateSlot(program) - 1)] },
  state: { args: [], imm: [1, ({ imm }, program) => Object.is(imm[0], TICK_SLOT) || isState(program, imm[0], 1)] },
  input: undefined,
  argument: undefined,
  host: undefined,
  copy: UNARY,
  add: BINARY,
  sub: BINARY,
  mul: BINARY,
  div: BINARY,
  neg: UNARY,
  abs: UNARY,
  sqrt: UNARY,
  floor: UNARY,
  nearest: UNARY,
  pow2: UNARY,
  exponent: UNARY,
  least: BINARY,
  most: BINARY,
  select: CHOICE,
  gate: CHOICE,
  require: { args: ['bool', 'real'], imm: literal(0, 2 ** 32) },
  table: { ...UNARY, imm: [2, ({ imm }, { data }) => fits(imm[0], imm[1], 0, data.length)] },
  read: { ...UNARY, imm: [2, ({ imm }, program) => isState(program, imm[0], imm[1])] },
  element: {
    args: ['tuple'],
    imm: [1, ({ args, imm }, { nodes }) => isWithin(imm[0], 0, resultsOf(nodes[args[0]]) - 1)],
  },
  real: { args: ['word'] },
  truth: { args: [], imm: literal(0, 1) },
  lt: BINARY,
  le: BINARY,
  eq: BINARY,
  and: { args: ['bool', 'bool'] },
  or: { args: ['bool', 'bool'] },
  not: { args: ['bool'] },
  bits: { args: [], imm: literal(0, 2 ** 32 - 1) },
  word: UNARY,
  iadd: { args: ['word', 'word'] },
  xor: { args: ['word', 'word'] },
  rotl: { args: ['word'], imm: literal(1, 31) },
  call: { args: 'reals', imm: [1, ({ args, imm }) => routineAt(imm[0])?.arity === args.length] },
  matvec: {
    args: 'reals',
    imm: [
      3,
      ({ args, imm: [rows, activation, offset] }, { data }) =>
        isWithin(rows, 1, data.length) &&
        fits(offset, rows * (args.length + 1), 0, data.length) &&
        (activation === -1 || (routineAt(activation)?.arity === 1 && routineAt(activation)?.results === 1)),
    ],
  },
};

/** Whether `id` is a node before `end` that has this type. */
const isA = (type: Type, id: number, { nodes }: Program, end = nodes.length): boolean =>
  isWithin(id, 0, end - 1) && OPERATIONS[nodes[id].op] === type;

function isSoundNode(node: Node, id: number, program: Program): boolean {
  const rule = RULES[node.op];
  if (!rule) return false;
  const types = rule.args === 'reals' ? new Array<Type>(Math.max(1, node.args.length)).fill('real') : rule.args;
  const [count, areSound] = rule.imm ?? [0, () => true];
  return (
    node.args.length === types.length &&
    types.every((type, place) => isA(type, node.args[place], program, id)) &&
    node.imm.length === count &&
    areSound(node, program)
  );
}

function isSoundUpdate({ slot, value, when, index, length }: Store, program: Program): boolean {
  if (!isA('real', value, program) || (when !== undefined && !isA('bool', when, program))) return false;
  if (index === undefined) return length === undefined && (Object.is(slot, TICK_SLOT) || isState(program, slot, 1));
  return when !== undefined && isA('real', index, program) && isState(program, slot, length as number);
}

/** A run's length is counted in the tick slot, so a program that did not count would never end. */
function countsTicks({ nodes, updates }: Program): boolean {
  const [count, ...others] = updates.filter(({ slot }) => slot === TICK_SLOT);
  if (!count || others.length > 0 || count.when !== undefined || nodes[count.value].op !== 'add') return false;
  return (
    nodes[count.value].args
      .map((arg) => `${nodes[arg].op} ${nodes[arg].imm}`)
      .sort()
      .join() === `const 1,state ${TICK_SLOT}`
  );
}

export const refusal = (what: string): InputError => new InputError(`The worker refused a program: ${what}.`);

export function checkProgram(program: Program): Program {
  const { nodes, stateSize, initial, results, updates, outputs } = program;
  const every = <T>(what: string, items: readonly T[], isSound: (item: T, index: number) => boolean): void => {
    const index = items.findIndex((item, place) => !isSound(item, place));
    if (index >= 0) throw refusal(`${what} ${index} is not sound`);
  };
  if (stateSize < firstStateSlot(program) || results.length !== 1 + widthOf(outputs))
    throw refusal('its memory is not sound');
  every('operation', nodes, (node, id) => isSoundNode(node, id, program));
  every('initial value', initial, ({ slot, length }) => isState(program, slot, length));
  every('result', results, ({ value }) => isA('real', value, program));
  every('update', updates, (update) => isSoundUpdate(update, program));
  if (!countsTicks(program)) throw refusal('it does not count its ticks');
  return program;
}
