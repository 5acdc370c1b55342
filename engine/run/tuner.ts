import { type Patch, produceWithPatches } from 'immer';
import { FIRST_PARAM_SLOT, type Program, TICK_SLOT } from '../compile/program.ts';
import { InputError, indexNamed, wholeNumber } from '../errors.ts';
import { inHeldUnit } from '../settings.ts';
import type { Quantity } from '../units.ts';

/** New values by name, or an immer recipe that changes `draft.params`. */
export type Tuning = Readonly<Record<string, Quantity>> | ((draft: { params: Record<string, number> }) => unknown);

/** A change of parameters just before `tick`, as immer patches to the scenario. It is plain JSON. */
export interface Retune {
  readonly tick: number;
  readonly patches: readonly Patch[];
}

/** Applies changes of parameters between ticks, whether asked for now or replayed, and logs them. */
export class Tuner {
  /** One entry a tick at most. */
  log: Retune[] = [];
  /** The next to apply comes last. */
  private waiting: Retune[] = [];

  constructor(
    private readonly params: Program['params'],
    private readonly replayed: readonly Retune[] = [],
  ) {
    if (!Array.isArray(replayed) || !replayed.every((retune) => Array.isArray(retune?.patches)))
      throw new InputError('retunes must be a list of { tick, patches }, as a run logs them.');
    for (const { tick, patches } of replayed) {
      wholeNumber('The tick of a retune', tick, 0);
      for (const patch of patches) this.read(patch);
    }
  }

  get nextTick(): number {
    return this.waiting.at(-1)?.tick ?? Infinity;
  }

  /** Forgets what was done from `tick` on. */
  rewind(tick: number): void {
    this.log = this.log.filter((retune) => retune.tick < tick);
    this.waiting = this.replayed
      .filter((retune) => retune.tick >= tick)
      .sort((a, b) => a.tick - b.tick)
      .reverse();
  }

  request(tuning: Tuning, memory: Float64Array, tick: number): void {
    const params = Object.fromEntries(this.params.map(({ name }, index) => [name, memory[FIRST_PARAM_SLOT + index]]));
    // What already waits for that tick comes first, so this change must be told from those values.
    const place = this.waiting.findLastIndex((retune) => retune.tick > tick) + 1;
    for (const { patches } of this.waiting.slice(place).reverse())
      for (const patch of patches) params[patch.path[1]] = this.read(patch).value;
    const [, changes] = produceWithPatches({ params }, (draft) => {
      if (typeof tuning === 'function') tuning(draft);
      else Object.assign(draft.params, tuning);
    });
    // JSON has no infinity.
    const patches = changes.map((patch) =>
      [Infinity, -Infinity].includes(patch.value) ? { ...patch, value: String(patch.value) } : patch,
    );
    for (const patch of patches) this.read(patch);
    if (patches.length > 0) this.waiting.splice(place, 0, { tick, patches });
  }

  /** Whether any change was due. */
  applyDue(memory: Float64Array): boolean {
    const tick = memory[TICK_SLOT];
    if (this.nextTick > tick) return false;
    const patches = this.log.at(-1)?.tick === tick ? [...(this.log.pop() as Retune).patches] : [];
    while (this.nextTick <= tick) {
      for (const patch of (this.waiting.pop() as Retune).patches) {
        const { slot, value } = this.read(patch);
        memory[slot] = value;
        patches.push(patch);
      }
    }
    this.log.push({ tick, patches });
    return true;
  }

  private read(patch: Patch): { slot: number; value: number } {
    if (patch?.path?.length !== 2 || patch.path[0] !== 'params')
      throw new InputError('A retune can only set parameters, one by one. Anything else shapes the diagram.');
    const name = String(patch.path[1]);
    const index = indexNamed('parameter', name, this.params);
    const value = inHeldUnit(patch.value, this.params[index].unit, `Parameter "${name}"`);
    return { slot: FIRST_PARAM_SLOT + index, value };
  }
}
