// node build.mjs               the library in dist/ and the command in dist/cli/
// node build.mjs --types       the same, with type declarations
// node build.mjs --with test   the same, and test/ (or bench/) bundled with the sources in .build/
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

process.chdir(fileURLToPath(new URL('.', import.meta.url)));
const { values: flags } = parseArgs({ options: { types: { type: 'boolean' }, with: { type: 'string' } } });
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

const needed = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
if (!needed.every((name) => existsSync(`node_modules/${name}`))) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
}
const { build } = await import('esbuild');

const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => pattern.test(file))
    .map((file) => `${folder}/${file}`);

// Every output lies in one flat folder, so any module finds a worker or an entry point beside itself.
const layers = ['engine', 'blocks', 'models', 'hw', 'batch', 'view', 'export'].filter((layer) =>
  existsSync(`${layer}/index.ts`),
);
const entries = [
  ...layers.map((layer) => ({ in: `${layer}/index.ts`, out: layer })),
  ...layers
    .flatMap((layer) => filesIn(layer, /-worker\.ts$/))
    .map((file) => ({ in: file, out: basename(file, '.ts') })),
];

// These load slowly as a tree of files, so the parts in use are bundled. The library shares rxjs with its host.
const alwaysBundled = ['mathjs', 'zod', 'immer', 'fastest-levenshtein'];
const allBut = (bundled) =>
  [...needed, ...Object.keys(manifest.optionalDependencies)].filter((name) => !bundled.includes(name));

// Pages carry their script and style inside them, so these become a constant of the module that makes a page.
const { outputFiles: browserFiles } = await build({
  entryPoints: ['view/browser/main.ts', 'view/browser/style.css'],
  outdir: 'browser',
  bundle: true,
  minify: true,
  write: false,
  target: ['chrome111', 'firefox121', 'safari16.4'],
  banner: { js: '/*! Includes uPlot, © Leon Sorokin, under the MIT License: https://github.com/leeoniya/uPlot */' },
});
const browserText = (ending) => JSON.stringify(browserFiles.find(({ path }) => path.endsWith(ending)).text);

const shared = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  chunkNames: 'chunk-[hash]',
  logLevel: 'warning',
  define: {
    BROWSER_SCRIPT: browserText('.js'),
    BROWSER_STYLE: browserText('.css'),
    COMMAND_NAMES: JSON.stringify(filesIn('cli/commands', /\.ts$/).map((file) => basename(file, '.ts'))),
  },
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
};

// rxjs gives Node its CommonJS build, which cannot be tree-shaken.
const rxjsAsModules = { rxjs: './node_modules/rxjs/dist/esm/index.js' };

for (const folder of ['dist', ...(flags.with ? [`.build/${flags.with}`] : [])])
  rmSync(folder, { recursive: true, force: true });
const [lazy] = await Promise.all([
  // A `*-lazy.ts` is large and seldom needed. As CommonJS it can be loaded synchronously, on first use.
  build({
    ...shared,
    entryPoints: layers.flatMap((layer) => filesIn(layer, /-lazy\.ts$/)),
    entryNames: '[name]',
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    splitting: false,
    banner: {},
    minify: true,
    write: false,
  }),
  build({ ...shared, entryPoints: entries, outdir: 'dist', external: allBut(alwaysBundled) }),
  build({
    ...shared,
    entryPoints: [...entries, { in: 'cli/tickwire.ts', out: 'tickwire' }],
    outdir: 'dist/cli',
    external: allBut([...alwaysBundled, 'rxjs', 'commander']),
    alias: rxjsAsModules,
    minify: true,
  }),
  flags.with &&
    build({
      ...shared,
      entryPoints: [
        ...entries,
        ...filesIn(flags.with, /\.(test|bench)\.ts$/).map((file) => ({ in: file, out: file.slice(0, -3) })),
      ],
      outdir: `.build/${flags.with}`,
      external: allBut(alwaysBundled),
    }),
]);
for (const folder of ['dist', 'dist/cli', ...(flags.with ? [`.build/${flags.with}`] : [])])
  for (const { path, contents } of lazy.outputFiles) writeFileSync(`${folder}/${basename(path)}`, contents);
if (flags.types) execSync('npx tsc --declaration --emitDeclarationOnly --outDir dist/types', { stdio: 'inherit' });
