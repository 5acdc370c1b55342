import { checkSettings, InputError, unknownName } from '../errors.ts';
import { matrices } from '../lazy.ts';
import { tidy } from '../tidy.ts';
import { inUnit, type Quantity } from '../units.ts';

export interface Complex {
  readonly re: number;
  readonly im: number;
}

/** The response at one frequency. */
export interface FrequencyPoint extends Complex {
  /** In hertz. */
  readonly frequency: number;
  readonly magnitude: number;
  readonly decibels: number;
  /** In degrees, with no jump of more than 180 from the point before. */
  readonly phase: number;
}

/** x⁺ = Ax + Bu and y = Cx + Du, for small changes about an operating point. */
export interface LinearSystem {
  readonly A: number[][];
  readonly B: number[][];
  readonly C: number[][];
  readonly D: number[][];
  /** The sample time in seconds: the least common multiple of the diagram's rates. */
  readonly dt: number;
  readonly states: readonly string[];
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  /** The states and outputs at the operating point. */
  readonly x: readonly number[];
  readonly y: readonly number[];
}

export interface LinearModel extends LinearSystem {
  /** The eigenvalues of A in the z-plane, largest first. */
  readonly poles: readonly Complex[];
  /** Whether every pole lies inside the unit circle by more than rounding. */
  readonly isStable: boolean;
  /** C(zI − A)⁻¹B + D at frequencies in hertz, from one input to one output: by default the first of each. */
  frequencyResponse(frequencies: readonly Quantity[], channel?: { input?: string; output?: string }): FrequencyPoint[];
}

/** The states that lie on or between loops. Each of the others has its own entry of A as an exact pole. */
function coupledStates(A: number[][]): number[] {
  const left = new Set(A.keys());
  const isCoupled = (i: number): boolean =>
    A[i].some((entry, j) => entry !== 0 && j !== i && left.has(j)) &&
    A.some((row, j) => row[i] !== 0 && j !== i && left.has(j));
  for (let size = Infinity; left.size < size; ) {
    size = left.size;
    for (const state of left) if (!isCoupled(state)) left.delete(state);
  }
  return [...left];
}

function polesOf(A: number[][]): Complex[] {
  // Rounding would scatter the many poles at 0 of a delay far and wide, so they are set aside first.
  const coupled = coupledStates(A);
  const poles = A.flatMap((row, i) => (coupled.includes(i) ? [] : { re: row[i], im: 0 }));
  if (coupled.length > 0) {
    const found = new (matrices().EigenvalueDecomposition)(coupled.map((i) => coupled.map((j) => A[i][j])));
    poles.push(...found.realEigenvalues.map((re, index) => ({ re, im: found.imaginaryEigenvalues[index] })));
  }
  return poles.sort((a, b) => Math.hypot(b.re, b.im) - Math.hypot(a.re, a.im) || b.im - a.im);
}

/** Solves the complex system as a real one of twice the size. */
function responseAt({ A, B, C, D, dt }: LinearSystem, hertz: number, input: number, output: number): Complex {
  if (A.length === 0) return { re: D[output][input], im: 0 };
  const { LuDecomposition, Matrix } = matrices();
  const angle = 2 * Math.PI * hertz * dt;
  const real = A.map((row, i) => row.map((entry, j) => (i === j ? Math.cos(angle) : 0) - entry));
  const imaginary = (i: number, sign: number) => A.map((_, j) => (i === j ? sign * Math.sin(angle) : 0));
  const factors = new LuDecomposition([
    ...real.map((row, i) => [...row, ...imaginary(i, -1)]),
    ...real.map((row, i) => [...imaginary(i, 1), ...row]),
  ]);
  if (factors.isSingular())
    throw new InputError(
      `The model has a pole at ${hertz} Hz, so no finite response there. Ask for another frequency.`,
    );
  const x = factors.solve(Matrix.columnVector([...B.map((row) => row[input]), ...B.map(() => 0)])).to1DArray();
  const through = (first: number) => C[output].reduce((sum, weight, j) => sum + weight * x[first + j], 0);
  return { re: through(0) + D[output][input], im: through(A.length) };
}

function placeIn(what: string, names: readonly string[], name = names[0]): number {
  if (names.includes(name)) return names.indexOf(name);
  throw name === undefined
    ? new InputError(`The model has no ${what}. Name one in linearize().`)
    : unknownName(what, name, names);
}

export function analysed(system: LinearSystem): LinearModel {
  const poles = polesOf(system.A);
  return {
    ...system,
    poles,
    isStable: poles.every(({ re, im }) => Math.hypot(re, im) < 1 - 1e-12),
    frequencyResponse(frequencies, channel = {}) {
      checkSettings('frequencyResponse', channel, 'input output');
      const input = placeIn('input', system.inputs, channel.input);
      const output = placeIn('output', system.outputs, channel.output);
      let phase = 0;
      return [frequencies].flat().map((given) => {
        const frequency = inUnit(given, 'Hz', 'A frequency');
        // Above it lies only a mirror image of the response below.
        if (frequency * system.dt > 0.5 + 1e-9)
          throw new InputError(
            `${frequency} Hz is above ${tidy(0.5 / system.dt)} Hz, the Nyquist frequency of a model with dt = ${system.dt} s.`,
          );
        const { re, im } = responseAt(system, frequency, input, output);
        const [magnitude, angle] = [Math.hypot(re, im), (Math.atan2(im, re) * 180) / Math.PI];
        phase = angle + 360 * Math.round((phase - angle) / 360);
        return { frequency, re, im, magnitude, decibels: 20 * Math.log10(magnitude), phase };
      });
    },
  };
}
