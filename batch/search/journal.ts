import type { RowFile } from '../resumable.ts';
import { labelField, writtenNumber } from '../rows.ts';
import type { Score } from './candidate.ts';
import type { Problem } from './problem.ts';

type Point = readonly number[];

export const journalColumns = ({ variables, aims }: Problem): string[] => {
  const varied = variables.map(({ name }) => name);
  const aimed = aims.map(({ name }) => (varied.includes(name) ? `mean(${name})` : name));
  return ['evaluation', 'generation', ...varied, ...aimed, 'failed', 'violation'];
};

/**
 * Scores points, and keeps a row for each. A search is a function of its seed and its scores, so it resumes by
 * starting again and taking the scores that the file already has.
 */
export class Journal {
  evaluations = 0;
  recovered = 0;
  /** Where every variable has a list, a search meets the same points again and again. */
  private readonly known?: Map<string, Score>;

  constructor(
    private readonly problem: Problem,
    private readonly run: (points: readonly Point[]) => Promise<Score[]>,
    private readonly file?: RowFile,
  ) {
    if (problem.variables.every(({ levels }) => levels)) this.known = new Map();
  }

  async score(points: readonly Point[], generation: number): Promise<Score[]> {
    const { known } = this;
    if (!known) return this.scoreNew(points, generation);
    const fresh = new Map(points.flatMap((point) => (known.has(point.join()) ? [] : [[point.join(), point]])));
    const scores = await this.scoreNew([...fresh.values()], generation);
    for (const [index, key] of [...fresh.keys()].entries()) known.set(key, scores[index]);
    return points.map((point) => known.get(point.join()) as Score);
  }

  private async scoreNew(points: readonly Point[], generation: number): Promise<Score[]> {
    const { file, problem, evaluations: first } = this;
    this.evaluations += points.length;
    if (!file) return this.run(points);
    const signed = (numbers: readonly number[]): number[] => problem.aims.map(({ sign }, aim) => sign * numbers[aim]);
    const prefixes = points.map((point, index) => {
      const fields = problem.variables.map(({ show }, variable) => labelField(String(show(point[variable]))));
      return `${first + index},${generation},${fields},`;
    });
    const scores: Score[] = [];
    const read = (rest: string): boolean => {
      const numbers = rest.split(',').map(writtenNumber);
      if (numbers.length !== problem.aims.length + 2 || numbers.includes(undefined)) return false;
      const [failed, violation] = numbers.slice(-2) as number[];
      return scores.push({ failed, violation, costs: signed(numbers as number[]) }) > 0;
    };
    while (scores.length < points.length && file.recover(prefixes[scores.length], read)) this.recovered++;
    if (scores.length === points.length) return scores;
    const rest = await this.run(points.slice(scores.length));
    file.append(
      rest
        .map(
          ({ costs, failed, violation }, index) =>
            `${prefixes[scores.length + index]}${signed(costs)},${failed},${violation}\n`,
        )
        .join(''),
    );
    return [...scores, ...rest];
  }
}
