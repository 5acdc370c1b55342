import type { RunOptions, RunResult, Scenario, Simulation } from '../engine/index.ts';

/** The options by which a run, a replay or a rig is looked at. */
export type Taps = Pick<RunOptions, 'onStart' | 'onRows' | 'watch'>;

/** Something that runs a scenario once. */
export type Runner = (scenario: Scenario, options: RunOptions) => Promise<RunResult>;

/** `options` with more taps. Those that it had still work. */
export const tapped = <
  Options extends Omit<Taps, 'onStart'> & { onStart?(simulation: Simulation, ...more: never[]): void },
>(
  options: Options,
  { onStart, onRows, watch }: Taps,
): Options => ({
  ...options,
  ...(watch && { watch: [...new Set([...(options.watch ?? []), ...watch])] }),
  onStart(simulation, ...more) {
    onStart?.(simulation);
    options.onStart?.(simulation, ...more);
  },
  onRows(rows) {
    onRows?.(rows);
    options.onRows?.(rows);
  },
});
