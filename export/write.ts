import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { checkSettings, choose, InputError } from '../engine/errors.ts';
import { onFile, writeWhole } from '../engine/files.ts';
import type { Scenario } from '../engine/index.ts';
import { BANNER } from './c/header.ts';
import { cFilesOf } from './c/source.ts';
import { fmuOf } from './fmu/archive.ts';
import { scalarsOf } from './fmu/variables.ts';
import { GROUPS, type Group, type Model, type ModelOptions, modelOf } from './model.ts';

export type Format = 'c' | 'fmu';

export interface ExportOptions extends ModelOptions {
  /** By default `fmu` if `out` ends in `.fmu`, and otherwise `c`. */
  format?: Format;
  /** A `.c`, `.h` or `.fmu` file, whose name is then the model's by default, or a folder. Default `.`. */
  out?: string;
  /** Whether an FMU gets a binary for this machine, which takes a C compiler. Default true. */
  binary?: boolean;
}

/** The files that were written, and the names that the scenario's variables have in them. */
export interface Exported extends Record<Group, { name: string; exportedAs: string }[]> {
  format: Format;
  name: string;
  files: string[];
}

interface Writer {
  /** The contents by path. `stem` is a path less its extension. */
  files(model: Model, stem: string, options: ExportOptions): Record<string, string | Uint8Array>;
  names(model: Model, group: Group): Exported[Group];
}

const FORMAT_BY_EXTENSION: Partial<Record<string, Format>> = { '.c': 'c', '.h': 'c', '.fmu': 'fmu' };

/** `cruise.ts` exports to `cruise.c`, which could well be the user's own work. */
function refuseToReplace(path: string): void {
  const text = existsSync(path) ? onFile('read', path, () => readFileSync(path, 'utf8')) : '';
  if (text !== '' && !text.includes(BANNER))
    throw new InputError(`${path} exists, and Tickwire did not write it. Move it, or give another --out.`);
}

const WRITERS: Record<Format, Writer> = {
  c: {
    files(model, stem) {
      if (/["\\\p{Cc}]|\?\?/u.test(basename(stem)))
        throw new InputError(`C cannot include a header called ${JSON.stringify(basename(stem))}. Give another --out.`);
      const { source, header } = cFilesOf(model, `${basename(stem)}.h`);
      const files = { [`${stem}.c`]: source, [`${stem}.h`]: header };
      Object.keys(files).forEach(refuseToReplace);
      return files;
    },
    names: (model, group) => model[group].map(({ name, member }) => ({ name, exportedAs: member })),
  },
  fmu: {
    files: (model, stem, { binary = true }) => ({ [`${stem}.fmu`]: fmuOf(model, binary) }),
    names: (model, group) =>
      scalarsOf(model).scalars.flatMap((each) =>
        each.group === group ? { name: each.original, exportedAs: each.name } : [],
      ),
  },
};

/** The name of the file that `out` gives, less its extension. Undefined if `out` is a folder. */
export const nameIn = (out = '.'): string | undefined =>
  FORMAT_BY_EXTENSION[extname(out)] && !(existsSync(out) && statSync(out).isDirectory())
    ? basename(out, extname(out))
    : undefined;

/** Writes a scenario as C99, or as an FMI 2.0 co-simulation FMU. */
export function exportScenario(scenario: Scenario, options: ExportOptions = {}): Exported {
  const { out = '.' } = checkSettings('export', options, 'format out name inputs set seed binary');
  const fileName = nameIn(out);
  const implied = fileName === undefined ? undefined : FORMAT_BY_EXTENSION[extname(out)];
  const format = options.format ?? implied ?? 'c';
  const writer = choose('format', format, WRITERS);
  if (implied && implied !== format)
    throw new InputError(`The format is ${format}, but ${out} is not a .${format} file. Give one, or a folder.`);
  const model = modelOf(scenario, { ...options, name: options.name ?? fileName });
  const stem = fileName === undefined ? join(out, model.name) : join(dirname(out), fileName);
  const files = writer.files(model, stem, options);
  onFile('write', dirname(stem), () => mkdirSync(dirname(stem), { recursive: true }));
  for (const [path, content] of Object.entries(files)) writeWhole(path, content);
  const [params, inputs, outputs] = GROUPS.map((group) => writer.names(model, group));
  return { format, name: model.name, files: Object.keys(files), params, inputs, outputs };
}
