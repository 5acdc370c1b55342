import { type Compiled, compile } from '../engine/compile/compile.ts';
import { columnsOf, type Program } from '../engine/compile/program.ts';
import { InputError } from '../engine/errors.ts';
import type { Scenario, Settings } from '../engine/index.ts';
import { type Backend, backendFor } from '../engine/run/backend.ts';
import { finiteLength, LENGTH_SETTINGS, type Length, type LengthOptions } from '../engine/run/outcome.ts';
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

/** Compiles a variant, which must log what the `first` one does. */
export function variantOf(scenario: Scenario, shaping: Settings, options: CommonOptions, first?: Variant): Variant {
  const compiled = compile(configure(scenario, { ...options.set, ...shaping }));
  backendFor(compiled, options.backend);
  const [wanted, logged] = [first?.compiled ?? compiled, compiled].map(({ program }) =>
    columnsOf(program.outputs).join(', '),
  );
  if (logged !== wanted)
    throw new InputError(
      `The variants log different signals: ${wanted} and ${logged}. One table needs the same from each.`,
    );
  return { compiled, length: finiteLength(compiled, options) };
}

/** A case with seed 0 and the program's own parameters. */
export const defaultCase = ({ params }: Program): number[] => [0, ...params.map(({ value }) => value)];

/** A label for each distinct value. One that is not text or a number goes by its `name`, or else by its place. */
export function labelsOf(name: string, values: readonly unknown[]): string[] {
  const isPlain = (value: unknown): boolean => Object(value) !== value;
  const names = values.map((value) => (isPlain(value) ? String(value) : (value as { name?: string }).name));
  return names.map((label, index) =>
    isPlain(values[index]) || (label && names.indexOf(label) === names.lastIndexOf(label))
      ? String(label)
      : `${name} ${index}`,
  );
}
