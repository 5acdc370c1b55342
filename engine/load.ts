import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure } from 'esbuild';
import { exports } from '../package.json';
import { InputError, messageOf } from './errors.ts';
import { onFile } from './files.ts';
import { placeOf, registerSourceMap, type Site } from './places.ts';
import type { Scenario } from './scenario.ts';

const requireHere = createRequire(import.meta.url);
const sources = new WeakMap<Scenario['diagram'], readonly string[]>();
let loads = 0;

const entryUrl = (layer: string): string => new URL(`./${layer}.js`, import.meta.url).href;
/** Points `tickwire` at this very copy. */
const OURSELVES = Object.fromEntries(
  Object.entries(exports).flatMap(([path, files]) =>
    typeof files === 'string' ? [] : [[`tickwire${path.slice(1)}`, entryUrl(basename(files.default, '.js'))]],
  ),
);

async function bundle(file: string): Promise<{ code: string; map: string; files: string[] }> {
  const esbuild: typeof import('esbuild') = requireHere('esbuild');
  const [folder, url] = [dirname(file), JSON.stringify(pathToFileURL(file).href)];
  try {
    const { outputFiles, metafile } = await esbuild.build({
      entryPoints: [file],
      absWorkingDir: folder,
      outfile: 'scenario.js',
      bundle: true,
      write: false,
      metafile: true,
      format: 'esm',
      platform: 'node',
      sourcemap: 'external',
      sourcesContent: false,
      logLevel: 'silent',
      // The libraries that we ship serve where the user has none.
      nodePaths: requireHere.resolve.paths('rxjs') ?? [],
      define: { 'import.meta.url': url, 'import.meta.dirname': JSON.stringify(folder) },
      banner: {
        js: `import { createRequire as __requireAt } from 'node:module'; const require = __requireAt(${url});`,
      },
      alias: OURSELVES,
      external: Object.values(OURSELVES),
    });
    const text = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
    return {
      code: text('.js'),
      map: text('.map'),
      files: Object.keys(metafile.inputs).map((input) => resolve(folder, input)),
    };
  } catch (failure) {
    const [first] = (failure as BuildFailure).errors ?? [];
    const place = first?.location ? `${first.location.file}:${first.location.line}` : basename(file);
    throw new InputError(`Cannot load ${place}: ${first?.text ?? messageOf(failure)}.`);
  }
}

/** Runs a TypeScript or JavaScript file. `files` holds it, then the files that it imports. */
export async function loadDefaultExport(path: string): Promise<{ value: unknown; files: string[] }> {
  const file = resolve(path);
  if (!onFile('read', path, () => statSync(file).isFile()))
    throw new InputError(`${path} is a folder, not a scenario file.`);
  // What nearly every file imports is loaded while esbuild starts.
  const [{ code, map, files }] = await Promise.all([
    bundle(file),
    import(entryUrl('engine')),
    import(entryUrl('blocks')),
  ]);
  const name = `tickwire-scenario-${++loads}`;
  registerSourceMap(name, dirname(file), map);
  const source = Buffer.from(`${code}\n//# sourceURL=${name}`).toString('base64');
  const loaded = await import(`data:text/javascript;base64,${source}`).catch((error) => {
    if (error instanceof InputError) throw error;
    const message = messageOf(error).replace(
      /'file:.*\/([a-z]+)\.js'/,
      (_, entry) => `'tickwire${entry === 'engine' ? '' : `/${entry}`}'`,
    );
    throw new InputError(`${basename(file)} failed as it loaded${placeOf(error as Site)}: ${message}`, {
      cause: error,
    });
  });
  return { value: loaded.default, files: [file, ...files.filter((other) => other !== file)] };
}

/** Loads a TypeScript or JavaScript file whose default export is a scenario. */
export async function loadScenario(path: string): Promise<Scenario> {
  const { value, files } = await loadDefaultExport(path);
  const loaded = value as Scenario | undefined;
  if (typeof loaded?.diagram !== 'function' || !loaded.params) {
    throw new InputError(`${basename(path)} exports no scenario. End it with: export default scenario({ … })`);
  }
  sources.set(loaded.diagram, files);
  return loaded;
}

/** The file that a scenario, or any variant of it, was loaded from, then the files that it imports. */
export const sourceFilesOf = (scenario: Scenario): readonly string[] => sources.get(scenario.diagram) ?? [];
