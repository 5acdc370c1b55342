import { type Compiled, isData } from '../engine/compile/compile.ts';
import { readBytes } from '../engine/files.ts';
import { sha256 } from '../engine/hash.ts';
import { changesOf, type Scenario, type Settings } from '../engine/index.ts';
import { sourceFilesOf } from '../engine/load.ts';
import { fingerprint } from '../engine/run/simulation.ts';

// JSON would turn an infinity into null.
const textOf = (part: unknown): string =>
  JSON.stringify([part], (_, value) => (typeof value === 'number' ? String(value) : value));

export const hashOf = (parts: readonly unknown[]): string =>
  sha256(parts.map((part) => (ArrayBuffer.isView(part) ? (part as Uint8Array) : textOf(part)))).toString('hex');

/** Changes whenever the results could. JavaScript blocks, and variants not among `diagrams`, are known by their source. */
export function scenarioHash(scenario: Scenario, diagrams: readonly Compiled[], set?: Settings, areAll = true): string {
  const programs = diagrams.map(({ program }) => [
    fingerprint(program),
    program.params,
    program.stops,
    program.outputs,
  ]);
  if (areAll && diagrams.every(isData)) return hashOf(programs);
  const sources = sourceFilesOf(scenario).map((file) => readBytes(file, 1000));
  return hashOf([...programs, String(scenario.diagram), scenario.options, changesOf(scenario), set, ...sources]);
}
