import { columnsOf } from '../engine/compile/program.ts';
import { checkSettings, InputError, unknownName, wholeNumber } from '../engine/errors.ts';
import type { Scenario } from '../engine/index.ts';
import { Batch } from '../engine/run/batch.ts';
import { LAST_SEED } from '../engine/run/simulation.ts';
import { Gauge, measureOf } from './measures.ts';
import { COMMON_SETTINGS, type CommonOptions, defaultCase, refuseSetAndVaried, variantOf } from './variants.ts';

export interface EvaluatorOptions extends CommonOptions {
  /** The parameter that each column sets, in SI units (mAh for a charge). Default: all that are not in `set`. */
  params?: readonly string[];
  /** What each column of the results holds, such as `used`, `p95(used)` or `time`. Default: every logged signal. */
  outputs?: readonly string[];
  /** Every row runs with the same seeds, this many. Default 1. */
  seeds?: number;
  /** The first seed. Default 0. */
  seed?: number;
  /** What fills the row of a point where any run failed. Default NaN. */
  ifFailed?: number;
}

export interface Evaluator {
  readonly params: readonly string[];
  readonly outputs: readonly string[];
  /** A row of results for each row of parameters. A flat array holds its rows one after another. */
  evaluate(points: Float64Array, firstSeed?: number): Float64Array;
  evaluate(points: readonly ArrayLike<number>[], firstSeed?: number): number[][];
}

/**
 * Compiles a scenario once, for an optimiser of your own to call as often as it likes.
 *
 * @example
 * const { evaluate } = evaluator(cruise, { params: ['kp', 'ki'], outputs: ['error'] });
 * evaluate([[1, 0.5], [2, 0.5]]);
 */
export function evaluator(scenario: Scenario, options: EvaluatorOptions = {}): Evaluator {
  checkSettings('evaluator', options, `params outputs seeds seed ifFailed ${COMMON_SETTINGS}` as const);
  const variant = variantOf(scenario, {}, options);
  const { program } = variant.compiled;
  const names = program.params.map(({ name }) => name);
  const {
    params = names.filter((name) => !(name in (options.set ?? {}))),
    outputs = columnsOf(program.outputs),
    ifFailed = Number.NaN,
  } = options;
  refuseSetAndVaried(params, options.set);
  const places = params.map((name, index) => {
    if (!names.includes(name)) throw unknownName('parameter', name, names);
    if (params.indexOf(name) < index) throw new InputError(`"${name}" is given twice.`);
    return 1 + names.indexOf(name);
  });
  const measures = outputs.map((text) => measureOf(text, program));
  const seeds = wholeNumber('The number of seeds', options.seeds ?? 1, 1, LAST_SEED);
  const [batch, gauge, one] = [
    new Batch(variant.compiled, options.backend),
    new Gauge(variant, seeds),
    defaultCase(program),
  ];
  const wrongShape = (): InputError =>
    new InputError(`Each row needs ${params.length} number(s): ${params.join(', ')}.`);

  function run(count: number, firstSeed: number, valueAt: (point: number, column: number) => number): Float64Array {
    wholeNumber('The first seed', firstSeed, 0, LAST_SEED - seeds + 1);
    const cases = new Float64Array(count * seeds * one.length);
    for (let point = 0, at = 0; point < count; point++) {
      for (let column = 0; column < places.length; column++) one[places[column]] = valueAt(point, column);
      for (one[0] = firstSeed; one[0] < firstSeed + seeds; one[0]++)
        for (let column = 0; column < one.length; column++) cases[at++] = one[column];
    }
    const rows = batch.run(cases, variant.length.ticks);
    const results = new Float64Array(count * measures.length);
    for (let point = 0, at = 0; point < count; point++) {
      const failed = gauge.failures(rows, point).length > 0;
      for (const measure of measures) results[at++] = failed ? ifFailed : gauge.read(measure, cases, rows, point);
    }
    return results;
  }

  function evaluate(
    points: Float64Array | readonly ArrayLike<number>[],
    firstSeed = options.seed ?? 0,
  ): Float64Array | number[][] {
    if (points instanceof Float64Array) {
      if (points.length % places.length !== 0) throw wrongShape();
      return run(points.length / places.length, firstSeed, (point, column) => points[point * places.length + column]);
    }
    if (points.some((row) => row?.length !== places.length)) throw wrongShape();
    const results = run(points.length, firstSeed, (point, column) => points[point][column]);
    return points.map((_, point) => measures.map((_, column) => results[point * measures.length + column]));
  }
  return { params, outputs, evaluate: evaluate as Evaluator['evaluate'] };
}
