import { SourceMap } from 'node:module';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Anything that carries a stack: a thrown error, or a call site from `here()`. */
export interface Site {
  stack?: string;
}

const OWN_FOLDER = dirname(fileURLToPath(import.meta.url));
/** `at name (script:1:2)` or `at script:1:2`. The script's path may hold brackets of its own. */
const FRAME = /^\s+at (?:async )?(?:[^(\n]*\((?=.*\)$))?(.+):(\d+):(\d+)\)?$/gm;
const bundles = new Map<string, { folder: string; json: string; map?: SourceMap }>();

/** Lets stack frames in the bundle called `name` be traced to the user's own files. */
export function registerSourceMap(name: string, folder: string, json: string): void {
  bundles.set(name, { folder, json });
}

/** The current call site. V8 formats it only when it is read. */
export function here(): Site {
  const site: Site = {};
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 24;
  Error.captureStackTrace(site);
  Error.stackTraceLimit = limit;
  return site;
}

function original(script: string, line: number, column: number): { file: string; line: number } {
  const bundle = bundles.get(script);
  if (!bundle) return { file: script.startsWith('file:') ? fileURLToPath(script) : script, line };
  bundle.map ??= new SourceMap(JSON.parse(bundle.json));
  const entry = bundle.map.findEntry(line - 1, column - 1);
  if (!('originalSource' in entry)) return { file: script, line };
  return { file: resolve(bundle.folder, decodeURIComponent(entry.originalSource)), line: entry.originalLine + 1 };
}

function userFrame(site: Site): { file: string; line: number } | undefined {
  for (const [, script, line, column] of (site.stack ?? '').matchAll(FRAME)) {
    const frame = original(script, Number(line), Number(column));
    const isOurs = dirname(frame.file) === OWN_FOLDER;
    if (isAbsolute(frame.file) && !isOurs) return frame;
  }
  return undefined;
}

/** ` (cruise.ts:12)` for the innermost line of the user's code in a stack, or nothing. */
export function placeOf(site: Site | undefined): string {
  const frame = site && userFrame(site);
  return frame ? ` (${basename(frame.file)}:${frame.line})` : '';
}

/** Resolves a path against the user's file that is calling, so a scenario finds its data from any folder. */
export function besideCaller(path: string): string {
  const frame = isAbsolute(path) ? undefined : userFrame(here());
  return resolve(frame ? dirname(frame.file) : '.', path);
}
