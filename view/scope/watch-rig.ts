import { EMPTY, merge, Subject } from 'rxjs';
import { checkSettings } from '../../engine/errors.ts';
import type { Scenario } from '../../engine/index.ts';
import { RIG_SETTINGS, type RigOptions, rig } from '../../hw/rig.ts';
import type { RigResult } from '../../hw/session.ts';
import { configure } from '../../models/settings.ts';
import { tapped } from '../observe.ts';
import { SCOPE_SETTINGS, Scope, type ScopeOptions } from './scope.ts';

/** `rig`, with a live scope in the browser for as long as it runs. What is retuned there goes into the recording. */
export async function watchRig(
  scenario: Scenario,
  options: RigOptions & ScopeOptions,
  runner = rig,
): Promise<RigResult> {
  const { scopePort, onServing, ...plain } = checkSettings(
    'watchRig',
    options,
    `${RIG_SETTINGS} ${SCOPE_SETTINGS}` as const,
  );
  const [configured, retunes] = [configure(scenario, options.set), new Subject<Record<string, number>>()];
  const scope = await Scope.open(options, { retune: (name, value) => retunes.next({ [name]: value }) });
  try {
    const shown = tapped(plain, scope.taps(configured, options.emulate ? 'Emulated rig' : 'Rig'));
    return await runner(scenario, { ...shown, retune: merge(options.retune ?? EMPTY, retunes) });
  } finally {
    await scope.close();
  }
}
