import { basename } from 'node:path';
import { writeWhole } from '../engine/files.ts';
import { junitXml, type RunResult } from '../engine/index.ts';
import type { Sparklines } from '../view/sparklines.ts';
import { EXIT, print } from './output.ts';
import { describeRun } from './run-summary.ts';

export interface VerdictFlags {
  json?: boolean;
  junit?: string;
}

/** Reports how one run of `file` ended, with `more` lines for a person, and sets the exit code. */
export function conclude(
  file: string,
  flags: VerdictFlags,
  result: RunResult,
  plots?: Sparklines,
  more: string[] = [],
): void {
  if (flags.junit !== undefined) writeWhole(flags.junit, junitXml(basename(file), result));
  print(flags.json, result, () => [...describeRun(result, plots), ...more]);
  if (!result.failed) return;
  console.error(result.message);
  process.exitCode = EXIT.failed;
}
