import { checkSettings, InputError } from '../engine/errors.ts';
import { type Block, blockError, defineBlock, op, type Value } from '../engine/index.ts';
import type { Entry, Rows } from './matrix-algebra.ts';

/** A ratio of polynomials. A lone number is a polynomial of degree 0. */
export interface Ratio {
  numerator: Entry | readonly Entry[];
  denominator: Entry | readonly Entry[];
}

export const listOf = <T>(value: T | readonly T[]): readonly T[] => (Array.isArray(value) ? value : [value as T]);

/** Both polynomials in descending powers and of one length, with no leading zero in the denominator. */
export function proper(kind: string, ratio: Ratio): (readonly Entry[])[] {
  const [above, below] = [ratio.numerator, ratio.denominator].map((side) => {
    if (side === undefined) throw new InputError(`${kind} needs a numerator and a denominator.`);
    const first = listOf(side).findIndex((coefficient) => coefficient !== 0);
    return first < 0 ? [] : listOf(side).slice(first);
  });
  if (below.length === 0) throw new InputError(`${kind} needs a denominator that is not 0.`);
  if (above.length > below.length) {
    throw new InputError(
      `${kind} must be proper, but its numerator has degree ${above.length - 1} and its denominator ${below.length - 1}. ` +
        'Its output would depend on future input. Add a pole.',
    );
  }
  return [[...Array(below.length - above.length).fill(0), ...above], below];
}

/** Transposed direct form II, on coefficients of z⁰, z⁻¹, … A coefficient that is the number 0 is no wire. */
function filter(kind: string, numerator: readonly Entry[], denominator: readonly Entry[]): Block {
  const order = Math.max(numerator.length, denominator.length) - 1;
  const ages = Array.from({ length: order }, (_, age) => age);
  const term = (side: readonly Entry[], age: number, value: Value): Value[] =>
    age >= side.length || side[age] === 0 ? [] : [op.mul(op.div(side[age], denominator[0]), value)];
  const total = (...terms: (Value | undefined)[]): Value => {
    const present = terms.filter((each) => each !== undefined);
    return present.length > 0 ? op.add(...present) : op.vector(0);
  };
  return defineBlock(kind, {
    // Starting at the input's width spares a pass of the tracer for each state.
    state: (input: Value) => Object.fromEntries(ages.map((age) => [age, Array(input.width).fill(0) as number[]])),
    output: (input, state) => total(state[0], ...term(numerator, 0, input)),
    update: (input, state, { output }) =>
      Object.fromEntries(
        ages.map((age) => [
          age,
          total(state[age + 1], ...term(numerator, age + 1, input), ...term(denominator, age + 1, output).map(op.neg)),
        ]),
      ),
  });
}

/**
 * Y(z) = `numerator`(z) / `denominator`(z) · U(z), in descending powers of z, from rest. A short numerator is padded on
 * the left, so `[1]` over `[1, -0.5]` lags a tick. It must be proper.
 */
export function transferFunction(options: Ratio): Block {
  checkSettings('Transfer Function', options, 'numerator denominator');
  const [numerator, denominator] = proper('Transfer Function', options);
  return filter('Transfer Function', numerator, denominator);
}

/**
 * The same in ascending powers of z⁻¹, as filter design tools give them. A short side is padded on the right, so `[1]`
 * over `[1, -0.5]` acts at once. With no denominator it is an FIR filter.
 */
export function discreteFilter(options: Pick<Ratio, 'numerator'> & Partial<Ratio>): Block {
  const { numerator, denominator = 1 } = checkSettings('Discrete Filter', options, 'numerator denominator');
  if (numerator === undefined || listOf(numerator).length === 0 || (listOf(denominator)[0] ?? 0) === 0)
    throw new InputError('Discrete Filter needs a numerator, and a denominator whose first coefficient is not 0.');
  return filter('Discrete Filter', listOf(numerator), listOf(denominator));
}

type Matrix = Entry | readonly Entry[] | Rows;

export interface StateSpace {
  /** A list of rows. */
  A: Matrix;
  /** A flat list is one column. */
  B: Matrix;
  /** A flat list is one row. */
  C: Matrix;
  /** Default 0. */
  D?: Matrix;
  /** Where x starts. Default 0. */
  initial?: Entry | readonly Entry[];
}

export type Matrices = Record<'A' | 'B' | 'C' | 'D', Rows>;

/** All four matrices as lists of rows, with sizes that fit one another. */
export function matricesOf(model: StateSpace): Matrices {
  const rowsOf = (name: 'A' | 'B' | 'C' | 'D', isColumn: boolean): Rows => {
    if (model[name] === undefined) throw blockError(`needs the matrix ${name}.`);
    const list = listOf(model[name] as Entry);
    return Array.isArray(list[0]) ? (list as unknown as Rows) : isColumn ? list.map((entry) => [entry]) : [list];
  };
  const A = rowsOf('A', false);
  const [B, C] = [rowsOf('B', A.length > 1), rowsOf('C', A.length === 1)];
  const D = (model.D ?? 0) === 0 ? C.map(() => B[0].map(() => 0)) : rowsOf('D', C.length > 1);
  const [states, inputs, outputs] = [A.length, B[0].length, C.length];
  const sizes = {
    A: [A, states, states],
    B: [B, states, inputs],
    C: [C, outputs, states],
    D: [D, outputs, inputs],
  } as const;
  for (const [name, [matrix, rows, columns]] of Object.entries(sizes)) {
    const odd = matrix.find((row) => row.length !== columns);
    if (odd || matrix.length !== rows)
      throw blockError(
        `needs ${name} to be ${rows}×${columns}, but it is ${matrix.length}×${(odd ?? matrix[0]).length}.`,
      );
  }
  return { A, B, C, D };
}

/** A state-space block whose model may depend on its sample time. */
export function linearSystem(kind: string, modelAt: (dt: number) => StateSpace): Block {
  let matrices: Matrices;
  // A system with one input and one output has a state of its own for each element of a vector.
  const channelsOf = (input: Value): Value[] => (matrices.D.flat().length === 1 ? input.elements() : [input]);
  const combined = (ofState: Rows, ofInput: Rows, input: Value, state: Record<string, Value>): Value[] =>
    channelsOf(input).map((u, channel) => op.add(op.matVec(ofState, state[channel]), op.matVec(ofInput, u)));
  return defineBlock(kind, {
    state(input: Value, { dt }) {
      const model = modelAt(dt);
      matrices = matricesOf(model);
      const start = op.withUnit(model.initial ?? 0, undefined);
      const { length } = matrices.A;
      const x = start.width === 1 ? op.vector(Array(length).fill(start)) : op.expectWidth(start, length, 'initial');
      return Object.fromEntries(channelsOf(input).map((_, channel) => [channel, x]));
    },
    output: (input, state) => op.vector(combined(matrices.C, matrices.D, input, state)),
    update: (input, state) => Object.fromEntries(combined(matrices.A, matrices.B, input, state).entries()),
  });
}

/** y = Cx + Du, x⁺ = Ax + Bu. x starts at `initial`. Several inputs or outputs are one vector. */
export function stateSpace(model: StateSpace): Block {
  checkSettings('State Space', model, 'A B C D initial');
  return linearSystem('State Space', () => model);
}
