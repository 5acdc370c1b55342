import { InputError } from '../errors.ts';
import { here, placeOf } from '../places.ts';
import type { Source } from './diagram.ts';
import type { Value } from './value.ts';

/** The engine's side of a signal. A symbol, so that it can never clash with a user's name for a port. */
export const WIRE = Symbol('wire');

export interface Wire {
  readonly value: Value;
  readonly source: Source;
}

/** What a block takes on a port: a signal, a constant, or a vector of those. */
export type Input = Signal | number | readonly (Signal | number)[];

/** An input, or a bus: a record of named wires. */
export type Wires = Input | { readonly [name: string]: Wires };

type Step<From, To> = (input: From) => To;

interface Pipeable<Self> {
  pipe<A>(a: Step<Self, A>): A;
  pipe<A, B>(a: Step<Self, A>, b: Step<A, B>): B;
  pipe<A, B, C>(a: Step<Self, A>, b: Step<A, B>, c: Step<B, C>): C;
  pipe<A, B, C, D>(a: Step<Self, A>, b: Step<A, B>, c: Step<B, C>, d: Step<C, D>): D;
  pipe<A, B, C, D, E>(a: Step<Self, A>, b: Step<A, B>, c: Step<B, C>, d: Step<C, D>, e: Step<D, E>): E;
  pipe(...blocks: Step<Signal, Signal>[]): Signal;
}

/** A wire in a diagram: one number, or one vector, each tick. */
export interface Signal extends Pipeable<Signal> {
  readonly [WIRE]: Wire;
  /** How many elements it has. */
  readonly width: number;
}

export const isSignal = (value: unknown): value is Signal =>
  typeof value === 'object' && value !== null && WIRE in value;

const misuse = (problem: string): InputError => new InputError(problem.replace('$', placeOf(here())));

const signalMethods = {
  get width(): number {
    return (this as unknown as Signal)[WIRE].value.width;
  },
  pipe(...blocks: unknown[]): unknown {
    return blocks.reduce<unknown>((wires, block) => {
      if (isSignal(block))
        throw misuse(
          'pipe() was given a signal, not a block$. sum, product, min and max take all their inputs at once: sum(a, b).',
        );
      if (typeof block !== 'function')
        throw misuse('pipe() was given something that is not a block$. Pass blocks such as gain(2).');
      const output = block(wires);
      if (typeof output === 'function')
        throw misuse('pipe() was given a block that was not called$. Write unitDelay(), not unitDelay.');
      return output;
    }, this);
  },
  valueOf(): never {
    throw misuse(
      'A signal was used as a plain number$. It has no value until the run: use a block, such as gain(2) or sum(a, b), ' +
        'or make it an option if it shapes the diagram.',
    );
  },
  [Symbol.iterator](): never {
    throw misuse('A signal was used as a list$. Split a vector with demux(): const [a, b] = demux(signal).');
  },
  // RxJS operators call this on whatever they are piped from.
  lift(): never {
    throw misuse('An RxJS operator was piped straight from a signal$. Wrap it: signal.pipe(fromOperator(map(…))).');
  },
};

export function signalOf(wire: Wire): Signal {
  const signal = Object.create(signalMethods);
  signal[WIRE] = wire;
  return signal;
}

export const isBus = (wires: unknown): wires is Record<string, Wires> =>
  typeof wires === 'object' && wires !== null && Object.getPrototypeOf(wires) === Object.prototype;

/** Every wire of a bus, with those of a bus inside it as `bus.field`. */
export const portsOf = (wires: Record<string, Wires>, prefix = ''): [string, Input][] =>
  Object.entries(wires).flatMap(([name, wire]) =>
    isBus(wire) ? portsOf(wire, `${prefix}${name}.`) : [[prefix + name, wire as Input]],
  );
