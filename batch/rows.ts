import { RESULT_STATUS, RESULT_TICKS, RESULT_VALUES } from '../engine/run/batch.ts';
import { csvText, numberFields } from '../engine/run/csv.ts';
import { parseNumber } from '../engine/units.ts';
import type { Results } from './chunk.ts';
import { levelAt } from './design.ts';
import { type Job, pointOf, seedOf } from './job.ts';
import type { RowFile } from './resumable.ts';

/** A label as a field. One that is a number, such as −1, stays a number. */
export const labelField = (label: string): string => (parseNumber(label) === undefined ? csvText(label) : label.trim());

/** The number that a field of ours spells, or undefined if the field is damaged. */
export function writtenNumber(field: string): number | undefined {
  const number = Number(field);
  return field === '' || (Number.isNaN(number) && field !== 'NaN') ? undefined : number;
}

/** Gives the start of a run's row: all that is known before it runs. */
function prefixes(job: Job): (run: number) => string {
  let [point, varied] = [-1, ''];
  const [levels, fields] = [job.factors.map(() => Number.NaN), job.factors.map(() => '')];
  return (run) => {
    if (point !== pointOf(job, run)) {
      point = pointOf(job, run);
      varied = '';
      job.factors.forEach((factor, index) => {
        const level = levelAt(factor, point);
        if (level !== levels[index])
          fields[index] = `,${factor.labels ? labelField(factor.labels[level]) : numberFields([level])}`;
        levels[index] = level;
        varied += fields[index];
      });
    }
    return `${numberFields([run, seedOf(job, run)])}${varied},`;
  };
}

/** Text is turned into bytes in pieces this long, so that its many small strings die young. */
const PIECE = 8192;
let scratch = Buffer.alloc(0);

export function formatRows(job: Job, { first, count, results }: Results): Uint8Array {
  const width = RESULT_VALUES + job.signals.length;
  const [prefixOf, reasons] = [prefixes(job), job.outcomes.map(({ stopped }) => csvText(stopped))];
  const values = job.signals.map(() => Number.NaN);
  let [text, size] = ['', 0];
  for (let run = first, at = 0; run < first + count; run++, at += width) {
    text += `${prefixOf(run)}${results[at + RESULT_TICKS]},${reasons[results[at + RESULT_STATUS]]}`;
    for (let column = 0; column < values.length; column++) values[column] = results[at + RESULT_VALUES + column];
    text += values.length > 0 ? `,${numberFields(values)}\n` : '\n';
    if (text.length < PIECE && run < first + count - 1) continue;
    if (size + 3 * text.length > scratch.length) scratch = Buffer.concat([scratch], 2 * size + 3 * text.length);
    size += scratch.write(text, size);
    text = '';
  }
  return new Uint8Array(scratch.subarray(0, size));
}

const ROWS_AT_ONCE = 4096;

/** Reads back the whole rows that an interrupted sweep wrote. */
export function* recoverRows(job: Job, file: RowFile): Generator<Results> {
  const { length: signals } = job.signals;
  const width = RESULT_VALUES + signals;
  const [prefixOf, reasons] = [prefixes(job), job.outcomes.map(({ stopped }) => csvText(stopped))];
  const read = (rest: string, results: Float64Array, at: number): boolean => {
    const fields = rest.split(',');
    const reason = fields.slice(1, fields.length - signals).join(',');
    const outcome = reasons.indexOf(reason);
    // A reason that both a stop and a failure give does not say which this was, so the run is made again.
    if (outcome < 0 || outcome !== reasons.lastIndexOf(reason)) return false;
    for (let column = 0; column < width; column++) {
      const number =
        column === RESULT_STATUS
          ? outcome
          : writtenNumber(fields[column === RESULT_TICKS ? 0 : fields.length - width + column]);
      if (number === undefined) return false;
      results[at + column] = number;
    }
    return true;
  };
  for (let first = 0; first < job.runs; first += ROWS_AT_ONCE) {
    const results = new Float64Array(ROWS_AT_ONCE * width);
    const wanted = Math.min(ROWS_AT_ONCE, job.runs - first);
    let count = 0;
    while (count < wanted && file.recover(prefixOf(first + count), (rest) => read(rest, results, count * width)))
      count++;
    if (count > 0) yield { first, count, results };
    if (count < wanted) return;
  }
}
