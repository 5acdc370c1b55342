import { checkFailure, STANDING } from '../graph/diagram.ts';
import { placeOf } from '../places.ts';
import type { Outcome } from './outcome.ts';
import type { Simulation } from './simulation.ts';

export interface Verdict {
  readonly name: string;
  /** `undecided`: it was never due, or the run ended before it could pass. */
  readonly status: 'passed' | 'failed' | 'undecided';
  readonly message?: string;
}

/** How a replay ends when its recording is shorter than the run. */
export const RECORDING_ENDED = 'recording ended';

/** How each check of the scenario stands when the run has ended. */
export function verdictsOf({ compiled, program, state, ticks }: Simulation, { stopped, failed }: Outcome): Verdict[] {
  const isWhole = !failed && stopped !== RECORDING_ENDED;
  return compiled.blocks.flatMap((block): Verdict | [] => {
    if (!block.check) return [];
    const { name, problem } = block.check;
    const cell = program.nodes.find((node) => node.op === 'state' && compiled.authors[node.block] === block);
    const standing = cell ? state[cell.imm[0]] : STANDING.untested;
    if (standing === STANDING.broken || stopped === checkFailure(name)) {
      const cause = standing === STANDING.broken ? problem : 'the run stopped before its condition was met';
      return {
        name,
        status: 'failed',
        message: `The check "${name}"${placeOf(block.site)} failed on tick ${ticks - 1}: ${cause}.`,
      };
    }
    if (standing === STANDING.met || (standing === STANDING.held && isWhole)) return { name, status: 'passed' };
    const message =
      standing === STANDING.untested
        ? 'It was never due, or its sensor was not live.'
        : 'The run ended too soon to tell.';
    return { name, status: 'undecided', message };
  });
}
