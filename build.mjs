// node build.mjs               the library in dist/ and the command in dist/cli/
// node build.mjs --types       the same, with type declarations
// node build.mjs --with test   the same, and test/ (or bench/) bundled with the sources in .build/
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { noticesFor } from './notices.mjs';

process.chdir(fileURLToPath(new URL('.', import.meta.url)));
const { values: flags } = parseArgs({ options: { types: { type: 'boolean' }, with: { type: 'string' } } });
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

const needed = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
if (!needed.every((name) => existsSync(`node_modules/${name}`))) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
}
const esbuild = await import('esbuild');

const bundledFiles = [];
async function build(options) {
  const result = await esbuild.build({ ...options, metafile: true });
  if (options.outdir.startsWith('.build')) return result;
  for (const { inputs } of Object.values(result.metafile.outputs)) bundledFiles.push(...Object.keys(inputs));
  return result;
}

const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => pattern.test(file))
    .map((file) => `${folder}/${file}`);

// Every output lies in one flat folder, so any module finds a worker or an entry point beside itself.
const layers = ['engine', 'blocks', 'models', 'hw', 'batch', 'view', 'export'];
const flatEntry = (file) => ({ in: file, out: basename(file, '.ts') });
const named = (pattern) => layers.flatMap((layer) => filesIn(layer, pattern)).map(flatEntry);
const workers = named(/-worker\.ts$/);
const entries = [...layers.map((layer) => ({ in: `${layer}/index.ts`, out: layer })), ...workers];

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

const forTheCommand = {
  ...shared,
  outdir: 'dist/cli',
  external: allBut([...alwaysBundled, 'rxjs', 'commander']),
  // rxjs gives Node its CommonJS build, which cannot be tree-shaken.
  alias: { rxjs: './node_modules/rxjs/dist/esm/index.js' },
  minify: true,
  lineLimit: 200,
};
const asCommonJs = { format: 'cjs', splitting: false, banner: {}, write: false };

const folders = ['dist', 'dist/cli', ...(flags.with ? [`.build/${flags.with}`] : [])];
for (const folder of folders) rmSync(folder, { recursive: true, force: true });
const [library, lazy] = await Promise.all([
  build({ ...shared, entryPoints: entries, outdir: 'dist', external: allBut(alwaysBundled) }),
  // A `*-lazy.ts` is large and seldom needed. As CommonJS it can be loaded synchronously, on first use.
  build({ ...shared, ...asCommonJs, entryPoints: named(/-lazy\.ts$/), outdir: 'dist', minify: true }),
  build({ ...forTheCommand, entryPoints: ['cli/parts.ts'], outdir: 'dist/parts', banner: {} }),
  build({ ...forTheCommand, entryPoints: workers }),
  build({
    entryPoints: ['cli/tickwire.ts', 'cli/launch.ts'],
    outdir: 'dist/cli',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    target: 'node20',
    plugins: [
      {
        name: 'one-launcher',
        setup: (build) => build.onResolve({ filter: /^\.\/launch/ }, () => ({ path: './launch.cjs', external: true })),
      },
    ],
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
for (const folder of folders)
  for (const { path, contents } of lazy.outputFiles) writeFileSync(`${folder}/${basename(path, '.js')}.cjs`, contents);

// See cli/launch.ts. The parts were first built in chunks, since esbuild cannot tree-shake what it loads lazily.
const command = await build({
  ...forTheCommand,
  ...asCommonJs,
  entryPoints: ['dist/parts/parts.js'],
  define: { 'import.meta.url': 'bundleUrl' },
});
rmSync('dist/parts', { recursive: true });
// A script from V8's code cache cannot import by itself, so the launcher does that for it.
// One character beyond ASCII, in a pattern or a template, would double the script's size in memory.
const script = command.outputFiles[0].text
  .replace(/(?<![.\w"'])import\(/g, 'importModule(')
  .replace(/[\x80-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
writeFileSync('dist/cli/parts.script', `(function (module, require, importModule, bundleUrl) {${script}\n})`);
for (const layer of layers) {
  const { exports } = library.metafile.outputs[`dist/${layer}.js`];
  const names = `export const { ${exports.join(', ')} } = await require('./launch.cjs').parts.${layer}();`;
  writeFileSync(`dist/cli/${layer}.js`, `${shared.banner.js}\n${names}\n`);
}
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(bundledFiles));
const warmUp = "require('./dist/cli/launch.cjs').warmUp()";
execFileSync(process.execPath, ['--eval', warmUp], { stdio: ['ignore', 'ignore', 'inherit'] });

if (flags.types) execSync('npx tsc --declaration --emitDeclarationOnly --outDir dist/types', { stdio: 'inherit' });
