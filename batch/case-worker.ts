import { fromProgram } from '../engine/compile/compile.ts';
import type { Program } from '../engine/compile/program.ts';
import type { Backend } from '../engine/run/backend.ts';
import { Batch, type Forecast } from '../engine/run/batch.ts';
import { orMessage } from '../engine/threads.ts';
import { type Answer, remember } from './remote.ts';

export interface CaseRequest {
  readonly backend: Backend;
  readonly forecast: Forecast;
  /** A program is sent only after a thread has said that it lacks one. */
  readonly work: readonly { id: number; program?: Program; cases: Float64Array; ticks: number }[];
}

const batches = new Map<string, Batch>();

export default function runCases({ backend, forecast, work }: CaseRequest): Answer | string | null {
  const known = work.map(({ id }) => batches.get(`${id} ${backend}`));
  if (work.some(({ program }, index) => !program && !known[index])) return null;
  return orMessage(() => {
    const ready = work.map(
      ({ id, program }, index) =>
        known[index] ??
        remember(batches, `${id} ${backend}`, new Batch(fromProgram(program as Program), backend, forecast)),
    );
    const start = performance.now();
    const rows = work.map(({ cases, ticks }, index) => ready[index].run(cases, ticks));
    return {
      rows,
      milliseconds: performance.now() - start,
      lanes: ready.reduce((most, { lanes }) => Math.max(most, lanes), 1),
    };
  });
}
