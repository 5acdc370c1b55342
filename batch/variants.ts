import { isDeepStrictEqual } from 'node:util';
import { type Compiled, compile } from '../engine/compile/compile.ts';
import { columnsOf, type Program } from '../engine/compile/program.ts';
import { InputError } from '../engine/errors.ts';
import type { Scenario, Settings } from '../engine/index.ts';
import { type Backend, backendFor } from '../engine/run/backend.ts';
import { finiteLength, LENGTH_SETTINGS, type Length, type LengthOptions } from '../engine/run/outcome.ts';
import { sameUnit } from '../engine/units.ts';
import { configure } from '../models/settings.ts';

/** What all the runs of a sweep or a search have in common. */
export interface CommonOptions extends LengthOptions {
  set?: Settings;
  backend?: Backend;
}

export const COMMON_SETTINGS = `${LENGTH_SETTINGS} set backend` as const;

/** The diagram for one combination of the values that shape it. */
export interface Variant {
  readonly compiled: Compiled;
  readonly length: Length;
}

export const MOST_VARIANTS = 10_000;

export const tooManyVariants = (): InputError =>
  new InputError(`That makes more than ${MOST_VARIANTS} different diagrams. Make the numbers that vary params.`);

export function refuseSetAndVaried(names: readonly string[], set: Settings = {}): void {
  const twice = names.find((name) => Object.hasOwn(set, name));
  if (twice) throw new InputError(`"${twice}" is both set and varied. Choose one.`);
}

function refuseOtherUnits(first: Program, { outputs }: Program): void {
  const [wanted, given] = [first.outputs, outputs].map((ports) => ports.flatMap(({ units }) => units));
  const odd = given.findIndex((unit, column) => unit && wanted[column] && !sameUnit(unit, wanted[column]));
  if (odd >= 0)
    throw new InputError(
      `The variants log "${columnsOf(outputs)[odd]}" in ${wanted[odd]} and in ${given[odd]}. One column needs one unit, so convert() it.`,
    );
}

/** Compiles a variant, which must log what the `first` one does. */
export function variantOf(scenario: Scenario, shaping: Settings, options: CommonOptions, first?: Variant): Variant {
  const variesLength = 'duration' in shaping && !('duration' in scenario.options);
  if (variesLength && (options.ticks ?? options.duration) !== undefined)
    throw new InputError('"duration" is varied, but --for or --ticks gives every run one length. Choose one.');
  const compiled = compile(configure(scenario, { ...options.set, ...shaping }));
  backendFor(compiled, options.backend);
  const [wanted, logged] = [first?.compiled ?? compiled, compiled].map(({ program }) =>
    columnsOf(program.outputs).join(', '),
  );
  if (logged !== wanted)
    throw new InputError(
      `The variants log different signals: ${wanted} and ${logged}. One table needs the same from each.`,
    );
  if (first) refuseOtherUnits(first.compiled.program, compiled.program);
  return { compiled, length: finiteLength(compiled, options) };
}

/** A case with seed 0 and the program's own parameters. */
export const defaultCase = ({ params }: Program): number[] => [0, ...params.map(({ value }) => value)];

const LONGEST_SPELLING = 60;

/** A short list or record of plain data as JSON, unless it has a name. */
function spelt(value: unknown): string | undefined {
  if (typeof value !== 'object' || value === null || 'name' in value) return undefined;
  try {
    const text = JSON.stringify(value);
    return text.length <= LONGEST_SPELLING && isDeepStrictEqual(JSON.parse(text), value) ? text : undefined;
  } catch {
    return undefined;
  }
}

/** The distinct values in order, and each value's index among them. Short lists and records are told by content. */
export function distinct(values: ArrayLike<unknown>): { levels: unknown[]; indexes: number[] } {
  const [levels, known]: [unknown[], Map<unknown, number>] = [[], new Map()];
  const indexes = Array.from(values, (value) => {
    const key = known.has(value) ? value : (spelt(value) ?? value);
    if (!known.has(key)) known.set(key, levels.push(value) - 1);
    return known.get(key) as number;
  });
  return { levels, indexes };
}

/** A label for each distinct value. One too large to spell out goes by its `name`, or else by its place. */
export function labelsOf(name: string, values: readonly unknown[]): string[] {
  const isPlain = (value: unknown): boolean => Object(value) !== value;
  const names = values.map((value) =>
    isPlain(value) ? String(value) : (spelt(value) ?? (value as { name?: string }).name),
  );
  return names.map((label, index) =>
    isPlain(values[index]) || (label && names.indexOf(label) === names.lastIndexOf(label))
      ? String(label)
      : `${name} ${index}`,
  );
}
