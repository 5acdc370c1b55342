import { setImmediate } from 'node:timers/promises';
import { isData, refuseHidden } from '../../engine/compile/compile.ts';
import type { Backend } from '../../engine/run/backend.ts';
import { Batch } from '../../engine/run/batch.ts';
import { threadCount } from '../../engine/threads.ts';
import type { PlaceOptions } from '../executor.ts';
import { Gauge } from '../measures.ts';
import type { Remote } from '../remote.ts';
import { defaultCase, type Variant } from '../variants.ts';
import type { Score } from './candidate.ts';
import type { Problem } from './problem.ts';

type Point = readonly number[];
export type Verdict = Score & { readonly reasons: readonly string[] };

/** Threads take over once the search has worked this long, if a generation outlasts the trip to them. */
const THREADS_AFTER_MILLISECONDS = 500;
const LEAST_GENERATION_MILLISECONDS = 4;
const TURN_MILLISECONDS = 50;
/** Bounds the memory of one call. */
const MOST_RUNS_AT_ONCE = 16_384;
/** Nobody knows how often a search will come back to a diagram, so each thread finds out when a build pays. */
const UNKNOWN = { runs: 0 };

/** Runs points with common seeds and scores them: on this thread at first, and on others once that pays. */
export class Scorer {
  private readonly batches = new Map<Variant, Batch>();
  private readonly backend: Backend;
  private readonly threads: number;
  private remote?: Remote;
  private worked = 0;
  private hasWarned = false;
  private lastTurn = performance.now();

  constructor(
    private readonly problem: Problem,
    private readonly options: PlaceOptions & { backend?: Backend },
  ) {
    this.backend = options.backend ?? 'auto';
    this.threads = threadCount(options.workers);
  }

  async score(points: readonly Point[], firstSeed: number, seeds: number): Promise<Verdict[]> {
    const byVariant = new Map<Variant, number[]>();
    for (const [index, point] of points.entries()) {
      const variant = this.problem.variantAt(point);
      (byVariant.get(variant) ?? byVariant.set(variant, []).get(variant))?.push(index);
    }
    const { queue, onNotice } = this.options;
    if (queue !== undefined) {
      for (const { compiled } of byVariant.keys()) refuseHidden(compiled, 'The queue');
      this.remote ??= await (await import('../queue/client.ts')).joinQueue(queue, this.backend, UNKNOWN.runs, onNotice);
    }
    const verdicts = new Array<Verdict>(points.length);
    const share = Math.ceil(Math.min(points.length / (this.remote?.workers ?? 1), MOST_RUNS_AT_ONCE / seeds));
    const pieces = [...byVariant].flatMap(([variant, indexes]) =>
      Array.from({ length: Math.ceil(indexes.length / share) }, (_, piece) => ({
        variant,
        indexes: indexes.slice(piece * share, (piece + 1) * share),
      })),
    );
    const start = performance.now();
    const work = async (): Promise<void> => {
      for (let piece = pieces.pop(); piece; piece = pieces.pop()) {
        const { variant, indexes } = piece;
        const cases = this.casesOf(
          variant,
          indexes.map((index) => points[index]),
          firstSeed,
          seeds,
        );
        const [rows, gauge] = [await this.run(variant, cases), new Gauge(variant, seeds)];
        for (const [point, index] of indexes.entries()) verdicts[index] = this.judge(gauge, cases, rows, point, seeds);
      }
    };
    await Promise.all(Array.from({ length: this.remote?.workers ?? 1 }, work));
    await this.afterGeneration(performance.now() - start);
    return verdicts;
  }

  async close(): Promise<void> {
    await this.remote?.close();
  }

  private casesOf({ compiled }: Variant, points: readonly Point[], firstSeed: number, seeds: number): Float64Array {
    const one = defaultCase(compiled.program);
    const cases = new Float64Array(points.length * seeds * one.length);
    let at = 0;
    for (const point of points) {
      for (const [index, { place }] of this.problem.variables.entries()) if (place) one[place] = point[index];
      for (one[0] = firstSeed; one[0] < firstSeed + seeds; one[0]++, at += one.length) cases.set(one, at);
    }
    return cases;
  }

  private async run(variant: Variant, cases: Float64Array): Promise<Float64Array> {
    const [{ compiled, length }, { batches, remote }] = [variant, this];
    if (remote && isData(compiled))
      return (await remote.run([{ program: compiled.program, cases, ticks: length.ticks }])).rows[0];
    if (!batches.has(variant)) batches.set(variant, new Batch(compiled, this.backend));
    const batch = batches.get(variant) as Batch;
    const rows = batch.run(cases, length.ticks);
    if (batch.notice && !this.hasWarned) {
      this.hasWarned = true;
      this.options.onNotice?.(batch.notice);
    }
    return rows;
  }

  private judge(gauge: Gauge, cases: Float64Array, rows: Float64Array, point: number, seeds: number): Verdict {
    const { aims, requirements } = this.problem;
    const reasons = gauge.failures(rows, point);
    if (reasons.length > 0)
      return { reasons, failed: reasons.length / seeds, violation: 0, costs: aims.map(() => Number.NaN) };
    let violation = 0;
    for (const each of requirements)
      violation += each.violation(each.measures.map((measure) => gauge.read(measure, cases, rows, point)));
    return {
      reasons,
      failed: 0,
      violation,
      costs: aims.map(({ measure, sign }) => sign * gauge.read(measure, cases, rows, point)),
    };
  }

  private async afterGeneration(milliseconds: number): Promise<void> {
    const isLong = this.worked > THREADS_AFTER_MILLISECONDS && milliseconds > LEAST_GENERATION_MILLISECONDS;
    this.worked += milliseconds;
    if (
      isLong &&
      !this.remote &&
      this.threads > 1 &&
      [...this.batches.keys()].every(({ compiled }) => isData(compiled))
    ) {
      const threads = await (await import('../case-threads.ts')).startCaseThreads(this.threads);
      this.remote = {
        workers: this.threads,
        run: (work) => threads.run(work, this.backend, UNKNOWN),
        close: threads.close,
      };
    }
    if (performance.now() - this.lastTurn < TURN_MILLISECONDS) return;
    await setImmediate();
    this.lastTurn = performance.now();
  }
}
