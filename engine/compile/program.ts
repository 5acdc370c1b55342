/**
 * A program is a whole diagram as plain data: no functions, and no text that reaches generated code.
 *
 * A run's memory is one array of doubles:
 * `tick, seed, parameters, inputs, state | status, outputs | the back end's scratch`.
 * Everything before `stateSize` is a snapshot.
 */

/** Each operation's result: a double, a condition, a 32-bit word, or several doubles in memory. */
export const OPERATIONS = {
  /** imm: [value] */
  const: 'real',
  /** imm: [slot]. A parameter or the seed: the same on every tick. */
  param: 'real',
  /** imm: [slot] */
  input: 'real',
  /** imm: [slot] */
  state: 'real',
  /** imm: [index]. In a routine only. */
  argument: 'real',
  copy: 'real',
  add: 'real',
  sub: 'real',
  mul: 'real',
  div: 'real',
  neg: 'real',
  abs: 'real',
  sqrt: 'real',
  floor: 'real',
  /** The nearest integer, ties to even, for |x| < 2⁵¹. */
  nearest: 'real',
  /** 2ᵏ for a whole k from −1022 to 1023. */
  pow2: 'real',
  /** The exponent field less 1023: ⌊log₂|x|⌋ for a normal number. */
  exponent: 'real',
  /** a < b ? a : b */
  least: 'real',
  /** a > b ? a : b */
  most: 'real',
  select: 'real',
  /** A select whose first branch forms a guarded region. */
  gate: 'real',
  /** condition ? x : NaN. imm: [message] */
  require: 'real',
  /** Constant data by index. imm: [offset, length] */
  table: 'real',
  /** Indexed state. imm: [slot, length] */
  read: 'real',
  /** One result of a tuple. imm: [index] */
  element: 'real',
  real: 'real',
  /** imm: [0 or 1] */
  truth: 'bool',
  lt: 'bool',
  le: 'bool',
  eq: 'bool',
  and: 'bool',
  or: 'bool',
  not: 'bool',
  /** imm: [value] */
  bits: 'word',
  /** From a whole number in [0, 2³²). */
  word: 'word',
  iadd: 'word',
  xor: 'word',
  /** imm: [places] */
  rotl: 'word',
  /** imm: [routine] */
  call: 'tuple',
  /** imm: [rows, activation routine or −1, offset]. Each row of data is a bias, then its weights. */
  matvec: 'tuple',
  /** JavaScript. args: [enabled, ...input]. imm: [width, host] */
  host: 'tuple',
} as const;

export type Op = keyof typeof OPERATIONS;
export type Type = (typeof OPERATIONS)[Op];

export interface Node {
  readonly op: Op;
  /** Earlier nodes. */
  readonly args: readonly number[];
  readonly imm: readonly number[];
  /** An index into `blocks`, or −1. */
  readonly block: number;
}

/** A named signal in consecutive slots, one for each of its units. */
export interface Port {
  readonly name: string;
  readonly slot: number;
  readonly units: readonly (string | undefined)[];
}

/** Sets a slot at the end of a tick. With `index`, it sets one of `length` slots. */
export interface Store {
  readonly slot: number;
  readonly value: number;
  readonly when?: number;
  readonly index?: number;
  readonly length?: number;
}

export const TICK_SLOT = 0;
export const SEED_SLOT = 1;
export const FIRST_PARAM_SLOT = 2;

/** The status is 0 while a run goes on, this after a fault, and otherwise one more than the index of its stop. */
export const FAULTED = -1;

export interface Program {
  readonly tickNs: number;
  /** In an order in which they can be computed. */
  readonly nodes: readonly Node[];
  readonly data: Float64Array;
  /** Where the snapshot ends. The status is in this slot, and the outputs follow it. */
  readonly stateSize: number;
  readonly initial: readonly { slot: number; length: number; value: number }[];
  /** In slot order, from `FIRST_PARAM_SLOT`. */
  readonly params: readonly { name: string; value: number; unit?: string }[];
  readonly inputs: readonly Port[];
  /** The logged signals. */
  readonly outputs: readonly Port[];
  /** The watched signals, which follow the outputs in memory. */
  readonly probes: readonly Port[];
  /** The status, outputs and probes. They are stored on a tick that faults too. */
  readonly results: readonly Store[];
  /** The next state. */
  readonly updates: readonly Store[];
  readonly stops: readonly { reason: string; failed: boolean; when: number }[];
  readonly blocks: readonly string[];
  readonly messages: readonly string[];
  /** The paths of the blocks that run JavaScript. */
  readonly hosts: readonly string[];
}

/** The column names of ports: a scalar's own name, and `name[0]`, `name[1]`, … for a vector. */
export const columnsOf = (ports: readonly Port[]): string[] =>
  ports.flatMap(({ name, units }) => (units.length === 1 ? name : units.map((_, index) => `${name}[${index}]`)));

/** How many slots the ports take. */
export const widthOf = (ports: readonly Port[]): number => ports.reduce((sum, { units }) => sum + units.length, 0);

/** The snapshot part of memory before tick 0, with seed 0 and the scenario's parameters. */
export function initialState(program: Program): Float64Array {
  const state = new Float64Array(program.stateSize);
  state.set(
    program.params.map(({ value }) => value),
    FIRST_PARAM_SLOT,
  );
  for (const { slot, length, value } of program.initial) state.fill(value, slot, slot + length);
  return state;
}
