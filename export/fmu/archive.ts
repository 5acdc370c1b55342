import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { InputError } from '../../engine/errors.ts';
import { sha256 } from '../../engine/hash.ts';
import { cFilesOf } from '../c/source.ts';
import type { Model } from '../model.ts';
import { descriptionOf } from './description.ts';
import { wrapperOf } from './wrapper.ts';

/** No -march: an FMU travels to other machines. */
const FLAGS = ['-std=c99', '-O2', '-ffp-contract=off', '-fno-math-errno', '-fPIC', '-fvisibility=hidden', '-shared'];

/** One date for every entry, so that the same scenario gives the same file. */
const ENTRY_DATE = '2000-01-01T12:00';

function binaryPath(name: string): string {
  const systems: Partial<Record<string, string[]>> = { win32: ['win', 'dll'], darwin: ['darwin', 'dylib'] };
  const [system, extension] = systems[process.platform] ?? ['linux', 'so'];
  return `binaries/${system}${process.arch.endsWith('64') ? 64 : 32}/${name}.${extension}`;
}

function built(sources: Record<string, string>, units: readonly string[]): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), 'tickwire-fmu-'));
  const [compiler, ...options] = (process.env.CC || 'cc').trim().split(/\s+/);
  try {
    for (const [file, text] of Object.entries(sources)) writeFileSync(join(folder, file), text);
    const library = join(folder, 'library.bin');
    const { status, stderr, error } = spawnSync(compiler, [...options, ...FLAGS, ...units, '-o', library, '-lm'], {
      cwd: folder,
      encoding: 'utf8',
    });
    if (status === 0) return readFileSync(library);
    throw new InputError(
      `"${compiler}" could not build the FMU's binary: ${stderr?.trim().slice(0, 2000) || error?.message || `it ended with ${status}`}\n` +
        'Install GCC or Clang, name one in CC, or pass --no-binary for an FMU of sources alone.',
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** An FMI 2.0 co-simulation FMU: its description, its sources and, if asked, a binary for this machine. */
export function fmuOf(model: Model, hasBinary: boolean): Uint8Array {
  const { name } = model;
  const { source, header } = cFilesOf(model);
  const units = [`${name}.c`, `${name}_fmi.c`];
  const digest = sha256([source, header, wrapperOf(model, '')]).toString('hex');
  const guid = digest.replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '{$1-$2-$3-$4-$5}');
  const sources = { [`${name}.h`]: header, [units[0]]: source, [units[1]]: wrapperOf(model, guid) };
  return zipSync(
    {
      'modelDescription.xml': Buffer.from(descriptionOf(model, guid, units)),
      ...Object.fromEntries(Object.entries(sources).map(([file, text]) => [`sources/${file}`, Buffer.from(text)])),
      ...(hasBinary && { [binaryPath(name)]: built(sources, units) }),
    },
    { mtime: ENTRY_DATE },
  );
}
