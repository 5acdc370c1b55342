import { NativeUnavailable } from '../backends/toolchain.ts';
import { type Compiled, isData, refuseHidden } from '../compile/compile.ts';
import type { Program } from '../compile/program.ts';
import { choose } from '../errors.ts';

/** `auto` starts on `js`, and moves to `native` once the work left is likely to repay the build. Results are the same. */
export type Backend = 'auto' | 'js' | 'native';

/** Checks a choice against the diagram. `auto` becomes `js` where nothing else can run it. */
export function backendFor(compiled: Compiled, backend: Backend = 'auto'): Backend {
  choose('back end', backend, { auto: 0, js: 0, native: 0 });
  if (backend === 'native') refuseHidden(compiled, 'The native back end');
  return isData(compiled) ? backend : 'js';
}

/** Roughly what the C compiler will take. A large program is built with fewer passes. */
export const buildMilliseconds = ({ nodes }: Program): number =>
  200 + Math.max(Math.min(nodes.length, 5000) * 0.3, nodes.length * 0.11);

/** The native version of something, or undefined if this machine cannot build one. */
export function ifAvailable<T>(build: () => T, onNotice?: (message: string) => void): T | undefined {
  try {
    return build();
  } catch (error) {
    if (!(error instanceof NativeUnavailable)) throw error;
    onNotice?.(error.notice);
    return undefined;
  }
}
