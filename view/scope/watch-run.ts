import { firstValueFrom, Subject } from 'rxjs';
import { withUnit } from '../../batch/range.ts';
import { checkSettings, InputError, positive } from '../../engine/errors.ts';
import { count } from '../../engine/format.ts';
import {
  loadScenario,
  type Quantity,
  type RunOptions,
  type RunResult,
  run,
  type Scenario,
  type Simulation,
} from '../../engine/index.ts';
import { LENGTH_SETTINGS } from '../../engine/run/outcome.ts';
import { START_SETTINGS } from '../../engine/run/run.ts';
import { configure } from '../../models/settings.ts';
import { paramsIn, type Runner, tapped } from '../observe.ts';
import { poseSignals } from '../report/path.ts';
import { Reloader } from './reloader.ts';
import { SCOPE_SETTINGS, Scope, type ScopeOptions } from './scope.ts';

export interface WatchOptions extends Omit<RunOptions, 'pace'>, ScopeOptions {
  /** Simulated seconds to a real one. Default 1. */
  speed?: number;
  /** Closes the scope. Without it, the scope is served until the process ends. */
  signal?: AbortSignal;
  /** Receives each run that reaches its end. */
  onResult?: (result: RunResult) => void;
  /** Receives the reason why a saved file could not be used. */
  onProblem?: (message: string) => void;
}

const WATCH_SETTINGS =
  `${LENGTH_SETTINGS} ${START_SETTINGS} ${SCOPE_SETTINGS} out signal onStart onRows speed onResult onProblem` as const;

class Watcher {
  private scope!: Scope;
  private simulation?: Simulation;
  private clock = { ticks: 0, since: 0 };
  private speed: number;
  /** The values set on the page, each with the scenario's own at the time. */
  private readonly retuned = new Map<string, { value: Quantity; original: unknown }>();
  private readonly restarts = new Subject<void>();

  constructor(
    private scenario: Scenario,
    private readonly options: WatchOptions,
    private readonly path?: string,
  ) {
    this.speed = positive('The speed', options.speed ?? 1);
  }

  async serve(runner: Runner): Promise<RunResult> {
    const { signal, onResult } = this.options;
    const restart = (): void => this.restarts.next();
    this.scope = await Scope.open(this.options, {
      restart,
      retune: (name, value, unit) => {
        // As a setting, a charge needs its unit.
        this.retuned.set(name, { value: withUnit(value, unit), original: this.scenario.params[name] });
        if (this.simulation) this.simulation.setParam(name, value);
        else restart();
      },
      setSpeed: (speed) => this.setSpeed(speed),
    });
    const onLoad = (scenario: Scenario): void => {
      this.scenario = scenario;
      this.scope.update({ problem: undefined });
      restart();
    };
    const reloader =
      this.path === undefined
        ? undefined
        : new Reloader(this.path, this.scenario, onLoad, (error) => this.complain(error));
    signal?.addEventListener('abort', restart);
    let last: RunResult | undefined;
    try {
      do {
        const ending = new AbortController();
        const restarted = firstValueFrom(this.restarts).then(() => ending.abort());
        if (signal?.aborted) restart();
        try {
          last = await this.runOnce(runner, ending.signal);
          if (!ending.signal.aborted) {
            const message = last.message ?? `Ended after ${count(last.ticks, 'tick')} (${last.stopped}).`;
            this.scope.update({ state: last.failed ? 'failed' : 'ended', message });
            onResult?.(last);
          }
        } catch (error) {
          // Once a run has been served, a mistake in the file is for the user to mend while the scope waits.
          if (!last) throw error;
          this.scope.update({ state: 'failed', message: 'The run could not start.' });
          this.complain(error);
        }
        this.simulation = undefined;
        await restarted;
      } while (!signal?.aborted);
      return last;
    } finally {
      signal?.removeEventListener('abort', restart);
      await reloader?.close();
      await this.scope.close();
    }
  }

  private runOnce(runner: Runner, signal: AbortSignal): Promise<RunResult> {
    // A value that was changed in the file wins over the one set on the page.
    for (const [name, { original }] of this.retuned)
      if (this.scenario.params[name] !== original) this.retuned.delete(name);
    const retuned = Object.fromEntries([...this.retuned].map(([name, { value }]) => [name, value]));
    const given = { ...this.options.set, ...retuned };
    const scenario = configure(this.scenario, given);
    const { speed, onResult, onProblem, scopePort, onServing, ...plain } = this.options;
    const shown = tapped(plain, { ...this.scope.taps(scenario, 'Live scope'), watch: poseSignals(scenario, plain) });
    const onStart = (simulation: Simulation): void => {
      this.simulation = simulation;
      this.setSpeed(this.speed);
    };
    const set = paramsIn(given, scenario);
    return runner(scenario, { ...tapped(shown, { onStart }), set, signal, pace: () => this.ticksDue() });
  }

  private ticksDue(): number {
    const { ticks, since } = this.clock;
    return ticks + 1 + ((performance.now() - since) * 1e6 * this.speed) / (this.simulation?.program.tickNs ?? 1);
  }

  private setSpeed(speed: number): void {
    [this.speed, this.clock] = [speed, { ticks: this.simulation?.ticks ?? 0, since: performance.now() }];
    this.scope.update({ speed });
  }

  private complain(error: unknown): void {
    if (!(error instanceof InputError)) throw error;
    this.scope.update({ problem: error.message });
    this.options.onProblem?.(error.message);
  }
}

/**
 * Runs a scenario in real time, with a live scope in the browser. Given a file, it starts again whenever that file
 * or one that it imports is saved. It resolves with the last run's result once `signal` has closed the scope.
 *
 * @example
 * await watchRun('cruise.ts', { onServing: console.log });
 */
export async function watchRun(
  source: Scenario | string,
  options: WatchOptions = {},
  runner: Runner = run,
): Promise<RunResult> {
  checkSettings('watchRun', options, WATCH_SETTINGS);
  const watcher =
    typeof source === 'string'
      ? new Watcher(await loadScenario(source), options, source)
      : new Watcher(source, options);
  return watcher.serve(runner);
}
