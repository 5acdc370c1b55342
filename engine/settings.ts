import { InputError, unknownName } from './errors.ts';
import { type Scenario, vary } from './scenario.ts';
import { inUnit, parseNumber, type Quantity, readQuantity } from './units.ts';

/** New values by name, as `--set` gives them: a parameter, an option, or a path such as `robot.battery.capacity`. */
export type Settings = Readonly<Record<string, unknown>>;

type Tree = Record<string, unknown>;
const isTree = (value: unknown): value is Tree =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Every name that can be set, with its path in the scenario. */
function settable(scenario: Scenario): Map<string, string[]> {
  const paths = new Map<string, string[]>();
  const visit = (value: unknown, path: string[], name: string): void => {
    if (paths.has(name) || typeof value === 'function') return;
    paths.set(name, path);
    if (isTree(value)) for (const key of Object.keys(value)) visit(value[key], [...path, key], `${name}.${key}`);
  };
  for (const group of ['params', 'options'] as const) {
    for (const [name, value] of Object.entries(scenario[group])) visit(value, [group, name], name);
  }
  for (const name of ['floor', 'tick', 'duration', 'robot', 'map'] as const) {
    if (name === 'duration' || scenario[name === 'floor' && scenario.robot ? 'robot' : name] !== undefined)
      visit(scenario[name], [name], name);
  }
  return paths;
}

/** A parameter's new value as the number that its signal carries. */
export function paramValue(name: string, value: unknown, unit: string | undefined): number {
  const what = `Parameter "${name}"`;
  return unit === undefined ? readQuantity(value as Quantity, what).value : inUnit(value as Quantity, unit, what);
}

/** A value for something that results give in `unit`. A bare number is in that unit already, even a charge. */
export function inHeldUnit(quantity: Quantity, unit: string | undefined, what: string): number {
  const given = readQuantity(quantity, what);
  return unit === undefined || given.unit === undefined ? given.value : inUnit(quantity, unit, what);
}

function asParam(name: string, value: unknown, old: Quantity): Quantity {
  const { unit } = readQuantity(old, `Parameter "${name}"`);
  const number = paramValue(name, value, unit);
  if (unit === undefined) return number;
  // Text is kept as it is, unless it has no unit or is on another temperature scale.
  return readQuantity(value as Quantity, name).unit === unit ? (value as string) : `${number} ${unit}`;
}

/** Reads `3,4`, `[3,4]`, `[]` or, as JSON, a list of lists. */
function listFrom(name: string, text: string): unknown[] {
  const items = text.replace(/^\s*\[(.*)\]\s*$/s, '$1');
  if (items.trim() === '') return [];
  if (!/[[\]{"]/.test(items)) return items.split(/[,;]/).map((item) => parseNumber(item) ?? item.trim());
  try {
    return JSON.parse(`[${items}]`);
  } catch {
    throw new InputError(`"${name}" cannot be set to "${text}". Write a list of lists as JSON, such as [[1,2],[3,4]].`);
  }
}

/** Text from a command line takes the type of the value that it replaces. */
function likeOld(name: string, value: unknown, old: unknown): unknown {
  if (typeof value !== 'string' || typeof old === 'string' || old === undefined) return value;
  if (typeof old === 'number') return readQuantity(value, `"${name}"`).value;
  if (typeof old === 'boolean' && /^(true|false|0|1)$/i.test(value)) return /^(true|1)$/i.test(value);
  if (Array.isArray(old)) {
    return listFrom(name, value);
  }
  const wanted =
    typeof old === 'boolean' ? 'true or false' : `one of its parts, such as ${name}.${Object.keys(old ?? {})[0]}`;
  throw new InputError(
    `"${name}" cannot be set to "${value}". Set ${typeof old === 'boolean' ? 'it to ' : ''}${wanted}.`,
  );
}

/** A variant of the scenario with these values. A misspelt name is refused with the nearest right one. */
export function withSettings<S extends Scenario>(scenario: S, settings: Settings = {}): S {
  return Object.entries(settings).reduce((current, [name, value]) => {
    const paths = settable(current);
    const path = paths.get(name);
    if (!path) throw unknownName('parameter or option', name, [...paths.keys()]);
    return vary(current, (draft) => {
      const parent = path.slice(0, -1).reduce((tree, key) => tree[key] as Tree, draft as Tree);
      const key = path[path.length - 1];
      parent[key] =
        path[0] === 'params' ? asParam(name, value, parent[key] as Quantity) : likeOld(name, value, parent[key]);
    });
  }, scenario);
}
