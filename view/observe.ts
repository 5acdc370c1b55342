import type { RunOptions, RunResult, Scenario, Settings, Simulation } from '../engine/index.ts';

/** The options by which a run, a replay or a rig is looked at. */
export type Taps = Pick<RunOptions, 'onStart' | 'onRows' | 'watch'>;

/** Something that runs a scenario once. */
export type Runner = (scenario: Scenario, options: RunOptions) => Promise<RunResult>;

/** What a run of an already configured scenario still needs of `set`: the parameters, which replace a snapshot's own. */
export const paramsIn = (set: Settings = {}, { params }: Scenario): Settings =>
  Object.fromEntries(Object.entries(set).filter(([name]) => Object.hasOwn(params, name)));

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
