import type { Program } from '../engine/compile/program.ts';
import type { Backend } from '../engine/run/backend.ts';
import type { Forecast } from '../engine/run/batch.ts';
import { startThreads } from '../engine/threads.ts';
import type { CaseRequest } from './case-worker.ts';
import type { Answer, Work } from './remote.ts';

export interface CaseThreads {
  run(work: readonly Work[], backend: Backend, forecast: Forecast): Promise<Answer>;
  close(): Promise<void>;
}

/** Threads that run any program's cases, and keep what they built for it. */
export async function startCaseThreads(count: number): Promise<CaseThreads> {
  const threads = await startThreads<CaseRequest, Answer | null>(new URL('./case-worker.js', import.meta.url), count);
  const ids = new WeakMap<Program, number>();
  let programs = 0;
  return {
    async run(work, backend, forecast) {
      for (const { program } of work) if (!ids.has(program)) ids.set(program, programs++);
      const send = (isWhole: boolean) =>
        threads.run({
          backend,
          forecast,
          work: work.map(({ program, cases, ticks }) => ({
            id: ids.get(program) as number,
            cases,
            ticks,
            ...(isWhole && { program }),
          })),
        });
      return (await send(false)) ?? ((await send(true)) as Answer);
    },
    close: threads.close,
  };
}
