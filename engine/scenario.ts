import { type Draft, enablePatches, freeze, type Patch, produceWithPatches } from 'immer';
import { InputError, unknownName } from './errors.ts';
import type { Signal, Wires } from './graph/signal.ts';
import { here, placeOf } from './places.ts';
import type { Quantity } from './units.ts';

export type Params = Record<string, Quantity>;
export type Options = Record<string, unknown>;

/** What `diagram` receives. Parameters arrive as signals; everything else is as the scenario gives it. */
export interface DiagramContext<P = Params, O = Options, R = unknown, M = unknown> {
  params: { readonly [Name in keyof P]: Signal };
  options: O;
  robot: R;
  floor: string;
  map: M;
}

export interface ScenarioSpec<P = Params, O = Options, R = unknown, M = unknown> {
  /** The sample time. Default `'26 ms'`. */
  tick?: Quantity;
  /** How long a run lasts when it is given no length. */
  duration?: Quantity;
  robot?: R;
  floor?: string;
  map?: M;
  /** Numbers that can change without a recompile. */
  params?: P;
  /** Plain values that shape the diagram. */
  options?: O;
  /** Wires the blocks and returns the signals to log. It may be called more than once, so keep it free of side effects. */
  diagram(context: DiagramContext<P, O, R, M>): Record<string, Wires>;
}

export interface Scenario<P = Params, O = Options, R = unknown, M = unknown> extends ScenarioSpec<P, O, R, M> {
  tick: Quantity;
  params: P;
  options: O;
}

const KEYS = ['tick', 'duration', 'robot', 'floor', 'map', 'params', 'options', 'diagram'];

/** Freezes a description of what to simulate. */
export function scenario<P extends Params = Params, O extends Options = Options, R = undefined, M = undefined>(
  spec: ScenarioSpec<P, O, R, M>,
): Scenario<P, O, R, M> {
  if (typeof spec?.diagram !== 'function') {
    throw new InputError(`A scenario needs a diagram() function that returns the signals to log${placeOf(here())}.`);
  }
  const stray = Object.keys(spec).find((key) => !KEYS.includes(key));
  if (stray) throw unknownName('scenario key', stray, KEYS);
  const { tick = '26 ms', params = {} as P, options = {} as O } = spec;
  const clash = Object.keys(params).find((name) => Object.hasOwn(options, name));
  if (clash) throw new InputError(`"${clash}" is both a parameter and an option${placeOf(here())}. Rename one.`);
  return freeze({ ...spec, tick, params, options }, true);
}

enablePatches();
const changes = new WeakMap<object, readonly Patch[]>();

/** A frozen variant of a scenario, made by an immer recipe. The base is untouched. */
export function vary<S extends object>(base: S, recipe: (draft: Draft<S>) => unknown): S {
  const [variant, patches] = produceWithPatches(base, (draft: Draft<S>) => void recipe(draft));
  if (variant !== base) changes.set(variant, [...changesOf(base), ...patches]);
  return variant;
}

/** The immer patches that lead from the original scenario to this variant. */
export const changesOf = (variant: object): readonly Patch[] => changes.get(variant) ?? [];
