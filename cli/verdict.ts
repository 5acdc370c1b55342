import type { RunResult } from '../engine/index.ts';
import { EXIT, print } from './output.ts';
import { describeRun } from './run-summary.ts';

export interface VerdictFlags {
  json?: boolean;
  junit?: string;
}

/** Prints how one run ended, with `more` lines for a person, and sets the exit code. */
export async function conclude(
  _file: string,
  flags: VerdictFlags,
  result: RunResult,
  more: string[] = [],
): Promise<void> {
  print(flags.json, result, () => [...describeRun(result), ...more]);
  if (!result.failed) return;
  console.error(result.message);
  process.exitCode = EXIT.failed;
}
