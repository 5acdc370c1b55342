import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure, Loader, Plugin } from 'esbuild';
import { entryPoints, shippedFile } from './entry-points.ts';
import { InputError, messageOf, unknownName } from './errors.ts';

const requireHere = createRequire(import.meta.url);

/** Points `tickwire` at this very copy. */
const ourselves: Plugin = {
  name: 'ourselves',
  setup(build) {
    build.onResolve({ filter: /^tickwire(\/|$)/ }, ({ path, kind }) => {
      const url = entryPoints.get(path);
      // An entry point cannot be required, so a module that imports it stands in.
      if (url) return kind === 'require-call' ? { path, namespace: 'required' } : { path: url, external: true };
      const file = shippedFile(path);
      if (file) return { path: file };
      return { errors: [{ text: unknownName('entry point', path, [...entryPoints.keys()]).message }] };
    });
    build.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({ contents: `export * from '${path}';` }));
  },
};

const META = '__tickwireMeta';
const OWN_PLACE = { 'import.meta': META, __dirname: `${META}.dirname`, __filename: `${META}.filename` };

/** Tells each file where it lies, which a bundle would forget. */
const ownPlaces: Plugin = {
  name: 'own places',
  setup(build) {
    build.onLoad({ filter: /\.[cm]?[jt]sx?$/ }, ({ path }) => {
      const text = readFileSync(path, 'utf8');
      if (!Object.keys(OWN_PLACE).some((name) => text.includes(name))) return undefined;
      const meta = JSON.stringify({ url: pathToFileURL(path).href, filename: path, dirname: dirname(path) });
      // On the first line, so that the lines keep their numbers.
      const contents = `const ${META} = ${meta};${text.replace(/^#!.*/, '')}`;
      return { contents, loader: extname(path).replace(/^\.[cm]?/, '') as Loader };
    });
  },
};

/** A package's compiled addon cannot be bundled, and is required from where it lies. */
const addons: Plugin = {
  name: 'addons',
  setup: (build) =>
    build.onLoad({ filter: /\.node$/ }, ({ path }) => ({
      contents: `module.exports = __requireAt(${JSON.stringify(path)})(${JSON.stringify(path)});`,
    })),
};

async function bundleWith(file: string, plugins: Plugin[]): Promise<{ code: string; map: string; files: string[] }> {
  const esbuild: typeof import('esbuild') = requireHere('esbuild');
  const folder = dirname(file);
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
      define: OWN_PLACE,
      banner: {
        js: `import { createRequire as __requireAt } from 'node:module'; const require = __requireAt(${JSON.stringify(file)});`,
      },
      plugins: [ourselves, addons, ...plugins],
    });
    const text = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
    // An input's name may end in its import attributes, or belong to no file.
    const inputs = Object.keys(metafile.inputs).map((input) => resolve(folder, input.replace(/ with \{.*\}$/, '')));
    return { code: text('.js'), map: text('.map'), files: inputs.filter(existsSync) };
  } catch (failure) {
    const [first] = (failure as BuildFailure).errors ?? [];
    const place = first?.location ? `${first.location.file}:${first.location.line}` : basename(file);
    throw new InputError(`Cannot load ${place}: ${(first?.text ?? messageOf(failure)).replace(/\.$/, '')}.`);
  }
}

/** A user's file and all that it imports, as one module with its source map. Paths start from the file's folder. */
export async function bundle(file: string): ReturnType<typeof bundleWith> {
  const plain = await bundleWith(file, []);
  // Looking into every file is slow, and few ask where they lie.
  return plain.code.includes(META) ? bundleWith(file, [ownPlaces]) : plain;
}
