import { unknownName } from '../engine/errors.ts';

/** Names from logs are the same whatever their letter case and spacing. */
export const looseName = (name: string): string =>
  name
    .normalize()
    .toLowerCase()
    .replace(/[\s_]+/g, '');

/** `choices[name]`, or else the one whose name is loosely the same. */
export function chooseLoosely<T>(what: string, name: string, choices: Readonly<Record<string, T>>): T {
  const known = Object.keys(choices);
  const found = known.includes(name) ? name : known.find((each) => looseName(each) === looseName(name));
  if (found === undefined) throw unknownName(what, name, known);
  return choices[found];
}
