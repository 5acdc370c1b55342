import { expression } from '../../blocks/index.ts';
import { compile } from '../../engine/compile/compile.ts';
import type { Program } from '../../engine/compile/program.ts';
import { InputError, messageOf } from '../../engine/errors.ts';
import { Batch, RESULT_STATUS, RESULT_VALUES } from '../../engine/run/batch.ts';
import { scenario } from '../../engine/scenario.ts';
import { type Measure, measureOf, STATISTIC } from '../measures.ts';

export interface Requirement {
  readonly measures: readonly Measure[];
  /** 0 if it holds for these values of its measures. Otherwise more, and the more the further it is from holding. */
  violation(values: readonly number[]): number;
}

const NAME = String.raw`[\p{L}_][\p{L}\d_]*(?:\.[\p{L}_][\p{L}\d_]*)*(?:\[\d+\])?`;
const NUMBER = String.raw`\d+\.?\d*(?:[eE][-+]?\d+)?`;
const WORDS = ['and', 'or', 'not', 'xor', 'mod', 'pi', 'true', 'false'];

/** `max(abs(y))` reads as the worst over the seeds, but would be the greatest of one number, the mean. */
function refuseLoneExtreme(formula: string): void {
  for (let rest = formula, before = ''; rest !== before; ) {
    const [, name] = /\b(min|max)\s*\([^(),]*\)/.exec(rest) ?? [];
    if (name) throw new InputError(`${name}() over the seeds takes a name alone. Log that quantity as a signal.`);
    [before, rest] = [rest, rest.replace(/\([^()]*\)/, '#')];
  }
}

/** Reads a condition such as `p95(used) < 300 and time < 60`. The `expression` block does the arithmetic. */
export function requirementOf(text: string, program: Program): Requirement {
  const measures: Measure[] = [];
  const token = new RegExp(String.raw`${NUMBER}|(?:${STATISTIC})\s*\(\s*${NAME}\s*\)|${NAME}(\s*\()?`, 'gu');
  try {
    const formula = text.replace(token, (found, isCall) =>
      /^\d/.test(found) || isCall || WORDS.includes(found)
        ? found
        : ` x${measures.push(measureOf(found, program)) - 1} `,
    );
    refuseLoneExtreme(formula);
    const sides = formula.split(/[<>]=?|[=!]=/);
    if (sides.length === 1) throw new InputError("It needs a comparison, as in 'used < 300'.");
    // Only a lone comparison has a distance to show a search the way.
    const gap =
      sides.length === 2 && !/\bnot\b|\band\b|\bx?or\b|\?/.test(formula) ? `abs((${sides[0]}) - (${sides[1]}))` : '1';
    const check = scenario({
      params: Object.fromEntries(measures.map((_, index) => [`x${index}`, 0])),
      diagram: ({ params }) => ({ holds: expression(formula, { ...params }), gap: expression(gap, { ...params }) }),
    });
    const batch = new Batch(compile(check), 'js');
    return {
      measures,
      violation(values) {
        const row = batch.run(Float64Array.of(0, ...values), 1);
        if (row[RESULT_STATUS] !== 0) return Infinity;
        return row[RESULT_VALUES] !== 0 ? 0 : row[RESULT_VALUES + 1] + Number.MIN_VALUE;
      },
    };
  } catch (error) {
    throw new InputError(`Cannot read the requirement "${text}". ${messageOf(error)}`, { cause: error });
  }
}

const isBalanced = (part: string): boolean => part.split('(').length === part.split(')').length;

/** `a < b < c` as `a < b` and `b < c`. */
function links(text: string): string[] {
  const pieces = text.split(/([<>]=?)/);
  if (pieces.length !== 5 || !pieces.every(isBalanced) || /\bnot\b|[=!]=/.test(text)) return [text];
  return [pieces.slice(0, 3), pieces.slice(2)].map((link) => link.join('').trim());
}

/** Cuts a plain `a and b`, or `a < b < c`, in two, so that each part has its own distance. */
export function conjuncts(text: string): string[] {
  const parts = text.split(/\band\b|&&/).map((part) => part.trim());
  return parts.every(isBalanced) && !/\bx?or\b|\?/.test(text) ? parts.flatMap(links) : [text];
}
