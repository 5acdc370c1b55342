import { InputError } from '../errors.ts';
import type { Host } from '../graph/expr.ts';

/**
 * JavaScript blocks that serve run after run. A function may keep state in a variable of `diagram()`, which only a new
 * call of it resets, so each run after the first takes its blocks from a new trace.
 */
export function renewed(hosts: readonly Host[], traceAgain: () => readonly Host[]): Host[] {
  const byPath = (all: readonly Host[]): Map<string, Host> => new Map(all.map((host) => [host.path, host]));
  let unused = byPath(hosts);
  return hosts.map(({ path }) => ({
    path,
    start() {
      if (!unused.has(path)) unused = byPath(traceAgain());
      const host = unused.get(path);
      if (!host)
        throw new InputError(
          `diagram() left out "${path}" when it was called again. It must wire the same blocks each time.`,
        );
      unused.delete(path);
      return host.start();
    },
  }));
}
