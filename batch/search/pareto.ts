import { byFeasibility, type Candidate, isFeasible } from './candidate.ts';

function dominates({ costs: ours }: Candidate, { costs: theirs }: Candidate): boolean {
  let isBetter = false;
  for (let aim = 0; aim < ours.length; aim++) {
    if (ours[aim] > theirs[aim]) return false;
    isBetter ||= ours[aim] < theirs[aim];
  }
  return isBetter;
}

/** The feasible candidates in layers: nothing beats the first, only the first beats the second, and so on. */
function frontsOf(candidates: readonly Candidate[]): Candidate[][] {
  const inOrder = (a: Candidate, b: Candidate): number =>
    a.costs.reduce((order, cost, aim) => order || cost - b.costs[aim], 0);
  const fronts: Candidate[][] = [];
  // In this order, only an earlier candidate can beat a later one.
  for (const each of candidates.filter(isFeasible).sort(inOrder)) {
    // With two aims, a front's last member is its best in the second, and beats whatever the others beat.
    const rivals = (members: Candidate[]): Candidate[] => (each.costs.length === 2 ? members.slice(-1) : members);
    const front = fronts.find((members) => !rivals(members).findLast((member) => dominates(member, each)));
    if (front) front.push(each);
    else fronts.push([each]);
  }
  return fronts;
}

function loneliestFirst(front: readonly Candidate[]): Candidate[] {
  const room = new Float64Array(front.length);
  for (const aim of front[0].costs.keys()) {
    const order = [...front.keys()].sort((a, b) => front[a].costs[aim] - front[b].costs[aim]);
    const costs = order.map((index) => front[index].costs[aim]);
    const span = costs[costs.length - 1] - costs[0] || 1;
    for (const [place, index] of order.entries())
      room[index] += ((costs[place + 1] ?? Infinity) - (costs[place - 1] ?? -Infinity)) / span;
  }
  return [...front.keys()].sort((a, b) => room[b] - room[a] || 0).map((index) => front[index]);
}

/** NSGA-II's order: by front, then by crowding distance, with the infeasible last. */
export const byFrontAndCrowding = (candidates: readonly Candidate[]): Candidate[] => [
  ...frontsOf(candidates).flatMap(loneliestFirst),
  ...candidates.filter((each) => !isFeasible(each)).sort(byFeasibility),
];

/**
 * The front of several generations together, thinned evenly to the size of one. A single generation holds strays
 * that crowding kept although an earlier candidate had beaten them.
 */
export function commonFront(generations: readonly (readonly Candidate[])[]): Candidate[] {
  const size = Math.max(0, ...generations.map(({ length }) => length));
  let [front = []] = frontsOf([...new Map(generations.flat().map((each) => [each.costs.join(), each])).values()]);
  while (front.length > size) front = loneliestFirst(front).slice(0, -Math.ceil((front.length - size) / 16));
  return frontsOf(front)[0] ?? [];
}

/** The member nearest to the best of every aim, with each aim scaled to the front's span. */
export function compromise(front: readonly Candidate[]): Candidate {
  const scales = front[0].costs.map((_, aim) => {
    const costs = front.map((each) => each.costs[aim]);
    return { least: Math.min(...costs), span: Math.max(...costs) - Math.min(...costs) || 1 };
  });
  const distance = ({ costs }: Candidate): number =>
    Math.hypot(...scales.map(({ least, span }, aim) => (costs[aim] - least) / span));
  return front.reduce((best, each) => (distance(each) < distance(best) ? each : best));
}
