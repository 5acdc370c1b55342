import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { getEnvironmentData, setEnvironmentData, threadId } from 'node:worker_threads';
import { InputError, messageOf } from '../errors.ts';
import { sha256 } from '../hash.ts';

/** `auto` falls back to `js` on this error, and a forced `native` reports it. */
export class NativeUnavailable extends InputError {
  /** For when `auto` has gone on without it. */
  readonly notice: string;

  constructor(cause: string) {
    super(`The native back end is not available: ${cause} Use --backend js, which gives the same numbers.`);
    this.notice = `Running on js, which gives the same numbers more slowly, since ${cause}`;
  }
}

// Neither contraction nor fast-math: every operation must round as it does in JavaScript.
const FLAGS = ['-O2', '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math', '-fPIC', '-shared', '-pipe', '-w'];

/** From about 5,000 operations on. */
const LARGE_SOURCE = 250_000;
/** These passes take most of GCC's time on long straight code, and gain it little. */
const SLOW_PASSES = ['tree-dse', 'dse', 'tree-pta', 'tree-sink', 'tree-dominator-opts', 'if-conversion2'];

function flagsFor(source: string): string[] {
  if (source.length < LARGE_SOURCE) return FLAGS;
  const skipped = toolchain().identity.includes('__clang__') ? [] : SLOW_PASSES;
  return [...FLAGS, '-O1', ...skipped.map((pass) => `-fno-${pass}`)];
}

interface Toolchain {
  readonly command: readonly string[];
  /** The compiler's predefined macros, which spell out its version and every instruction set that it will use. */
  readonly identity: string;
  /** How many doubles fit a vector register. */
  readonly width: number;
}

const INHERITED = 'tickwire toolchains';
/** A new thread inherits these, and need not run the compiler to ask again. */
const toolchains = (getEnvironmentData(INHERITED) ?? new Map()) as Map<string, Toolchain>;

export function toolchain(): Toolchain {
  const target = process.env.TICKWIRE_CFLAGS ?? (process.arch === 'x64' ? '-march=native' : '');
  const line = `${process.env.CC || 'cc'} ${target}`;
  if (!toolchains.has(line)) {
    const command = line.trim().split(/\s+/);
    const { status, stdout } = spawnSync(command[0], [...command.slice(1), '-dM', '-E', '-x', 'c', '-'], {
      input: '',
      encoding: 'utf8',
    });
    if (status !== 0)
      throw new NativeUnavailable(
        `"${line.trim()}" is not a working C compiler. Install GCC or Clang, or name one in CC.`,
      );
    // GCC would otherwise undo the interleaving of independent vectors.
    if (!stdout.includes('__clang__')) command.push('-fno-tree-ter');
    toolchains.set(line, {
      command,
      identity: stdout,
      width: stdout.includes('__AVX512F__') ? 8 : stdout.includes('__AVX2__') ? 4 : 2,
    });
    setEnvironmentData(INHERITED, toolchains);
  }
  return toolchains.get(line) as Toolchain;
}

/** Where the library for this source, compiler and processor is cached. */
export function cachedPath(source: string): string {
  const { command, identity } = toolchain();
  const build = JSON.stringify([process.platform, process.arch, command, flagsFor(source), identity, source]);
  const key = sha256([build]).toString('hex', 0, 20);
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tickwire', `${key}.so`);
}

function build(source: string, path: string): void {
  const [compiler, ...options] = toolchain().command;
  const draft = `${path}.${process.pid}.${threadId}`;
  try {
    mkdirSync(join(path, '..'), { recursive: true, mode: 0o700 });
    const built = spawnSync(compiler, [...options, ...flagsFor(source), '-x', 'c', '-', '-o', draft, '-lm'], {
      input: source,
      encoding: 'utf8',
    });
    if (built.status !== 0) throw new Error(built.stderr?.slice(0, 2000) || built.error?.message);
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new NativeUnavailable(`the build failed: ${messageOf(error)}.`);
  }
}

interface Library {
  func(prototype: string): (...args: unknown[]) => number;
}

function koffi(): { load(path: string): Library } {
  try {
    return createRequire(import.meta.url)('koffi');
  } catch {
    throw new NativeUnavailable('the koffi package is missing. Install it with: npm install koffi.');
  }
}

/** Builds C source, unless the cache has it, and loads it. */
export function loadLibrary(source: string): Library {
  const [loader, path] = [koffi(), cachedPath(source)];
  if (!existsSync(path)) build(source, path);
  try {
    return loader.load(path);
  } catch (error) {
    rmSync(path, { force: true });
    throw new NativeUnavailable(`${path} did not load (${messageOf(error)}).`);
  }
}
