import { defineBlock, type Input, op, type Signal } from '../engine/index.ts';

/** A function of a column for training, and the same function of a signal for a diagram. */
export interface Derivation {
  unit(unit: string | undefined): string | undefined;
  ofColumn(values: Float64Array, seconds: () => Float64Array): Float64Array;
  ofSignal(input: Input): Signal;
}

const perSecond = (unit?: string): string | undefined => (unit === 'm/s' ? 'm/s^2' : unit && `${unit}/s`);

const DERIVATIONS: Record<string, Derivation> = {
  abs: {
    unit: (unit) => unit,
    ofColumn: (values) => values.map(Math.abs),
    ofSignal: (input) => defineBlock('Abs', { output: (value) => op.abs(value) })(input),
  },
  /** The change since the last sample, a second. It starts at 0. */
  rate: {
    unit: perSecond,
    ofColumn(values, seconds) {
      const [times, rates] = [seconds(), new Float64Array(values.length)];
      for (let row = 1, earlier = -1; row < values.length; row++) {
        // Rows that share a time stamp look back to the last one that does not.
        if (times[row] > times[row - 1]) earlier = row - 1;
        if (earlier >= 0) rates[row] = (values[row] - values[earlier]) / (times[row] - times[earlier]);
      }
      return rates;
    },
    ofSignal: (input) =>
      defineBlock('Rate', {
        state: { last: 0, started: 0 },
        output: (value, { last, started }, { dt }) =>
          op.withUnit(op.select(started, op.div(op.sub(value, last), dt), 0), value.units.map(perSecond)),
        update: (value) => ({ last: value, started: 1 }),
      })(input),
  },
};

/** Splits a name such as `rate(abs(left))` into its outer function and what that is applied to. */
export function derivationIn(name: string): { kind: string; derivation: Derivation; source: string } | undefined {
  const [, kind = '', source] = /^\s*(\w+)\((.+)\)\s*$/.exec(name) ?? [];
  return Object.hasOwn(DERIVATIONS, kind) ? { kind, derivation: DERIVATIONS[kind], source: source.trim() } : undefined;
}

/** The signal for a network's input, which may be derived from the plain ones that `find` gives. */
export function inputCalled(name: string, find: (name: string) => Input): Input {
  const derived = derivationIn(name);
  return derived ? derived.derivation.ofSignal(inputCalled(derived.source, find)) : find(name);
}
