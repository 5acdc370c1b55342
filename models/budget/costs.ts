import { InputError, op } from '../../engine/index.ts';
import { grid } from '../maps/grid.ts';
import { meanOf } from '../vectors.ts';
import { type MoveCosts, quartersBetween } from './chain.ts';
import { type Driving, driveRoute } from './drive-route.ts';

/** What moves cost one robot, in seconds or in mAh. */
export interface Tariff {
  readonly moves: MoveCosts;
  /** How much more the first step and the last can cost. */
  readonly ends: number;
  /** The standard deviation of a move's cost, mostly because it ends on a whole tick. */
  readonly scatter: number;
}

export type Tariffs = Record<'seconds' | 'mAh', Tariff>;

/** Right turns before each step. This cycle holds every run of three moves once (a de Bruijn sequence). */
const TURNS = [...'0001002003011012013021022023031032033111211312212313213322232333'].map(Number);
const ROUNDS = 3;

/** A move is charged for itself, and for what it adds to the step after it: a robot with inertia starts slowly. */
function tariffOf(totals: readonly number[]): Tariff {
  const kindOf = (step: number): number => quartersBetween(0, TURNS[step % TURNS.length]);
  const steps = totals
    .slice(1)
    .map((total, index) => ({ cost: total - totals[index], kind: kindOf(index + 1), after: kindOf(index) }));
  const overall = meanOf(steps.map(({ cost }) => cost));
  const meanBy = (key: 'kind' | 'after'): number[] =>
    [0, 1, 2].map((kind) => meanOf(steps.filter((step) => step[key] === kind).map(({ cost }) => cost)));
  const [own, carried] = [meanBy('kind'), meanBy('after').map((cost) => cost - overall)];
  const scatter = Math.sqrt(meanOf(steps.map(({ cost, kind, after }) => (cost - own[kind] - carried[after]) ** 2)));
  return {
    moves: [own[0] + carried[0], own[1] + carried[1], own[2] + carried[2]],
    ends: Math.max(0, totals[0] - own[0] - Math.min(...carried)),
    scatter,
  };
}

/** Measures a robot's moves by simulating it, drivetrain and all, along a route with every kind of turn. */
export function measureTariffs(cellSize: number, driving: Driving): Tariffs {
  const count = ROUNDS * TURNS.length + 1;
  let facing = 0;
  const directions = Array.from({ length: 2 * count }, (_, step) => {
    facing = (facing + TURNS[step % TURNS.length]) % 4;
    return facing;
  });
  const route = driveRoute(
    grid({ size: 2, cellSize }),
    // The route ignores the map, which only gives the size of a cell.
    { choose: ({ steps }) => ({ direction: op.table(directions, steps) }), keepsToExits: true },
    driving,
  );
  const arrivals = Array.from({ length: count }, () => route.next().value);
  const mAh = tariffOf(arrivals.map(({ mAh }) => mAh));
  if (Math.min(...mAh.moves) < 0)
    throw new InputError(`The ${driving.robot.name} gains charge as it drives. Its current must be positive.`);
  return { seconds: tariffOf(arrivals.map(({ seconds }) => seconds)), mAh };
}

/** Scatter adds up as the root of the steps. A little is added for each step too, since a route can repeat itself. */
function allowanceTerms({ moves, scatter }: Tariff): [linear: number, root: number] {
  const cheapest = Math.min(...moves);
  return cheapest > 0 ? [1 + scatter / cheapest / 4, (3 * scatter) / Math.sqrt(cheapest)] : [1, 0];
}

/** What a route can really take, given the sum of its moves. */
export function withAllowance(tariff: Tariff, sum: number): number {
  const [linear, root] = allowanceTerms(tariff);
  return tariff.ends + linear * sum + root * Math.sqrt(sum);
}

/** The inverse of `withAllowance`. */
export function lessAllowance(tariff: Tariff, amount: number): number {
  const [linear, root] = allowanceTerms(tariff);
  return ((Math.sqrt(root ** 2 + 4 * linear * Math.max(0, amount - tariff.ends)) - root) / (2 * linear)) ** 2;
}
