import { choose, InputError, wholeNumber } from '../../engine/errors.ts';
import type { DataSet } from './data.ts';
import { seededRandom, shuffle } from './random.ts';

/** What is held out together. Neighbouring rows of a log are near copies, so shuffled `rows` would flatter a model. */
export type HoldOut = 'files' | 'stretches' | 'rows';

const STRETCHES_A_FOLD = 3;

export const countingTo = (count: number): Int32Array => new Int32Array(count).map((_, index) => index);

type Dealer = (rows: number, folds: number, runs: readonly number[], seed: number) => Int32Array;

/** Each gives the fold of every row. */
const DEALERS: Record<HoldOut, Dealer> = {
  files(rows, folds, runs) {
    if (runs.length < 2)
      throw new InputError('Holding out whole files needs at least two. Hold out stretches instead.');
    const [foldOf, sizes] = [new Int32Array(rows), new Array<number>(folds).fill(0)];
    let end = 0;
    const spans = runs.map((length) => ({ length, to: (end += length) }));
    for (const { length, to } of spans.sort((a, b) => b.length - a.length)) {
      const smallest = sizes.indexOf(Math.min(...sizes));
      foldOf.fill(smallest, to - length, to);
      sizes[smallest] += length;
    }
    return foldOf;
  },
  // The first fold holds neither end of the log, where a model could only extrapolate.
  stretches(rows, folds) {
    const stretches = Math.min(rows, STRETCHES_A_FOLD * folds);
    return countingTo(rows).map((row) => (Math.floor((row * stretches) / rows) + Math.ceil(folds / 2)) % folds);
  },
  rows: (rows, folds, _runs, seed) =>
    shuffle(
      countingTo(rows).map((row) => row % folds),
      seededRandom(seed),
    ),
};

export interface Fold {
  readonly training: Int32Array;
  readonly heldOut: Int32Array;
}

export const defaultHoldOut = ({ runs }: DataSet, folds: number): HoldOut =>
  runs ? (runs.length >= folds ? 'files' : 'stretches') : 'rows';

/** Splits the rows so that each is held out once. With fewer files than folds, there is one fold a file. */
export function foldsOf(data: DataSet, folds: number, by: HoldOut, seed: number): Fold[] {
  const rows = countingTo(data.inputs[0].values.length);
  wholeNumber('The number of folds', folds, 2, Math.min(rows.length, 100));
  const foldOf = choose('way to hold out', by, DEALERS)(rows.length, folds, data.runs ?? [rows.length], seed);
  return Array.from({ length: folds }, (_, fold) => ({
    training: rows.filter((row) => foldOf[row] !== fold),
    heldOut: rows.filter((row) => foldOf[row] === fold),
  })).filter(({ heldOut }) => heldOut.length > 0);
}
