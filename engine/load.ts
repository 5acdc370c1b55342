import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { bundle } from './bundle.ts';
import { entryPoints, explainMissingExport, shippedFile } from './entry-points.ts';
import { InputError, messageOf } from './errors.ts';
import { onFile } from './files.ts';
import { placeOf, registerSourceMap, type Site } from './places.ts';
import type { Scenario } from './scenario.ts';

/** The files that a scenario came from, its own first, as they were when it was loaded. */
export interface Origin {
  readonly files: readonly string[];
  readonly stamps: string;
}

const sources = new WeakMap<Scenario['diagram'], readonly string[]>();
const origins = new WeakMap<Scenario, Origin>();
let loads = 0;

function refuseUnlessFile(path: string): void {
  // The manual and the help name the examples as they lie in a checkout.
  const example = !existsSync(dirname(path)) && shippedFile(`tickwire/${path}`);
  if (example) throw new InputError(`There is no ${path} here. The examples that ship are in ${dirname(example)}`);
  if (!onFile('read', path, () => statSync(path).isFile()))
    throw new InputError(`${path} is a folder, not a scenario file.`);
}

/** Runs a TypeScript or JavaScript file. `files` holds it, then the files that it imports. */
export async function loadDefaultExport(path: string): Promise<{ value: unknown; files: string[] }> {
  refuseUnlessFile(path);
  const [file, real] = [resolve(path), realpathSync(path)];
  // What nearly every file imports is loaded while esbuild starts.
  const [{ code, map, files }] = await Promise.all([
    bundle(real),
    ...['tickwire', 'tickwire/blocks'].map((entry) => import(entryPoints.get(entry) as string)),
  ]);
  const name = `tickwire-scenario-${++loads}`;
  registerSourceMap(name, dirname(real), map);
  const url = `data:text/javascript;base64,${Buffer.from(`${code}\n//# sourceURL=${name}`).toString('base64')}`;
  const loaded = await import(url).catch(async (error) => {
    if (error instanceof InputError) throw error;
    const message = messageOf(error).replaceAll(url, basename(file));
    const cause = (await explainMissingExport(message)) ?? message;
    throw new InputError(`${basename(file)} failed as it loaded${placeOf(error as Site)}: ${cause}`, { cause: error });
  });
  return { value: loaded.default, files: [file, ...files.filter((other) => other !== file)] };
}

const stampsOf = (files: readonly string[]): string =>
  files
    .map((file) => statSync(file, { throwIfNoEntry: false }))
    .map((stats) => `${stats?.size} ${stats?.mtimeMs}`)
    .join();

/** Loads a TypeScript or JavaScript file whose default export is a scenario. */
export async function loadScenario(path: string): Promise<Scenario> {
  const { value, files } = await loadDefaultExport(path);
  const loaded = value as Scenario | undefined;
  if (typeof loaded?.diagram !== 'function' || !loaded.params) {
    throw new InputError(`${basename(path)} exports no scenario. End it with: export default scenario({ … })`);
  }
  sources.set(loaded.diagram, files);
  origins.set(loaded, { files, stamps: stampsOf(files) });
  return loaded;
}

/** The file that a scenario, or any variant of it, was loaded from, then the files that it imports. */
export const sourceFilesOf = (scenario: Scenario): readonly string[] => sources.get(scenario.diagram) ?? [];

/** Only for the very scenario that a file exported: loading the file again would not give a variant of it. */
export const originOf = (scenario: Scenario): Origin | undefined => origins.get(scenario);

export const isUnchanged = ({ files, stamps }: Origin): boolean => stampsOf(files) === stamps;
