import { latinHypercube } from '../sampling.ts';
import { byMerit, type Candidate, type Genes, isClearlyBetter, type Search, type SearchSetup } from './candidate.ts';
import { byFrontAndCrowding } from './pareto.ts';

const CROSSOVER_CHANCE = 0.9;
/** Deb's distribution indexes: the larger, the nearer children stay to their parents. */
const [CROSSOVER_INDEX, MUTATION_INDEX] = [15, 20];
/** The share of mutations that draw a gene afresh. They reach far levels that small steps never would. */
const LEAPS = 0.1;
/** The single-aim search ends after this many generations without a gain of this share. */
const [PATIENCE, LEAST_GAIN] = [40, 1e-6];
/** Evolution would visit much of a space this small, and might still miss its best point. */
const FEW_POINTS = 1024;

/** Simulated binary crossover and polynomial mutation, on parents chosen by tournaments of two. */
function child(ranked: readonly Candidate[], { isCategory, random }: SearchSetup): Genes {
  const parent = (): Genes => ranked[Math.floor(Math.min(random(), random()) * ranked.length)].genes;
  const [mother, father, isCrossed] = [parent(), parent(), random() < CROSSOVER_CHANCE];
  const signed = (size: number): number => (random() < 0.5 ? -size : size);
  const blend = (a: number, b: number): number => {
    const width = random() ** (signed(1) / (CROSSOVER_INDEX + 1));
    return (a + b + signed(width) * (a - b)) / 2;
  };
  return mother.map((inherited, index) => {
    let gene = inherited;
    if (isCrossed && random() < 0.5) gene = isCategory[index] ? father[index] : blend(gene, father[index]);
    if (random() < 1 / Math.max(2, mother.length))
      gene =
        isCategory[index] || random() < LEAPS ? random() : gene + signed(1 - random() ** (1 / (MUTATION_INDEX + 1)));
    return Math.min(1, Math.max(0, gene));
  });
}

const isTwin = (a: Candidate, b: Candidate): boolean =>
  a.failed === b.failed &&
  a.violation === b.violation &&
  a.failed === 0 &&
  a.costs.every((cost, aim) => cost === b.costs[aim]);

/** Parents and children compete for the places, so the best are never lost. */
function* evolve(setup: SearchSetup, size: number, rank: (all: Candidate[]) => Candidate[], patience: number): Search {
  const columns = setup.start.map(() => new Float64Array(size - 1));
  latinHypercube(columns, setup.random);
  let genes = [setup.start, ...Array.from({ length: size - 1 }, (_, point) => columns.map((column) => column[point]))];
  let survivors: Candidate[] = [];
  for (let stalled = 0, mark: Candidate | undefined; stalled < patience; stalled++) {
    // Copies would crowd out everything else.
    const all = [...(yield { genes, survivors }), ...survivors].sort(byMerit);
    survivors = rank(all.filter((each, index) => index === 0 || !isTwin(each, all[index - 1]))).slice(0, size);
    if (!mark || isClearlyBetter(survivors[0], mark, LEAST_GAIN)) [mark, stalled] = [survivors[0], 0];
    genes = Array.from({ length: size }, () => child(survivors, setup));
  }
}

function* everyPoint(counts: readonly number[], size: number): Search {
  const points = counts.reduce<Genes[]>(
    (starts, count) =>
      starts.flatMap((genes) => Array.from({ length: count }, (_, level) => [...genes, (level + 0.5) / count])),
    [[]],
  );
  while (points.length > 0) yield { genes: points.splice(0, size) };
}

/** A real-coded genetic algorithm for one aim. */
export function genetic(setup: SearchSetup): Search {
  const size = setup.population ?? Math.max(48, 8 * setup.start.length);
  const points = setup.counts.reduce((product, count) => product * count);
  return points <= Math.min(FEW_POINTS, setup.budget)
    ? everyPoint(setup.counts, size)
    : evolve(setup, size, (sorted) => sorted, PATIENCE);
}

/** NSGA-II (Deb et al., 2002), for two aims or more. It goes on until its budget is spent. */
export const nsga2 = (setup: SearchSetup): Search =>
  evolve(setup, setup.population ?? 96, byFrontAndCrowding, Infinity);
