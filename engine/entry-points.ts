import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { exports } from '../package.json';
import { guessAt } from './errors.ts';

/** The URL of `tickwire`, `tickwire/blocks` and the rest, in this very copy. */
export const entryPoints: ReadonlyMap<string, string> = new Map(
  Object.entries(exports).flatMap(([path, files]) =>
    typeof files === 'string'
      ? []
      : [[`tickwire${path.slice(1)}`, new URL(`./${basename(files.default)}`, import.meta.url).href]],
  ),
);

/** Where this copy keeps a file that it offers, such as `tickwire/scenarios/starter.ts`. */
export function shippedFile(specifier: string): string | undefined {
  try {
    return createRequire(import.meta.url).resolve(specifier);
  } catch {
    return undefined;
  }
}

/** If Node's `message` says that an entry point lacks a name: the same, with the right name or entry point. */
export async function explainMissingExport(message: string): Promise<string | undefined> {
  const [, url, name] = /module '(.*)' does not provide an export named '(.*)'/.exec(message) ?? [];
  const [asked] = [...entryPoints].find(([, each]) => each === url) ?? [];
  if (!asked) return undefined;
  if (name === 'default') return `${asked} has no default export. Write: import { … } from '${asked}'`;
  const problem = `${asked} has no "${name}".`;
  for (const [other, otherUrl] of entryPoints)
    if (name in (await import(otherUrl))) return `${problem} Import it from '${other}'.`;
  return problem + guessAt(name, Object.keys(await import(url)), Math.max(2, name.length / 3));
}
