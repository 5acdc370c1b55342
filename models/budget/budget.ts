import type { Cell, GridMap, Policy } from '../../blocks/index.ts';
import { cellAt, checkMission, indexOf, reachableCells } from '../../blocks/robot/grid-map.ts';
import { policyOf } from '../../blocks/robot/policies.ts';
import { WALKS } from '../../blocks/robot/walks.ts';
import { checkSettings } from '../../engine/errors.ts';
import { count } from '../../engine/format.ts';
import { InputError } from '../../engine/index.ts';
import type { Distribution, Solver } from './distribution.ts';
import { exactSolver } from './exact.ts';
import { ASKED, type Asked, type Basis, basisOf, paperCharge, type Verdict, verdictOn } from './question.ts';
import { drawsLots, routeSolver, sampleSolver } from './simulated.ts';

/** Limits on the cells that can be reached from the start. */
const MOST_CELLS = 100_000;
const MOST_CELLS_FOR_A_HEAT_MAP = 6000;
const CURVE_POINTS = 120;

export interface BudgetOptions extends Asked {
  /** With no `target`, the target may be anywhere. */
  readonly map: GridMap;
  /** A policy's name, or your own. Default `random-walk`. */
  readonly policy?: string | Policy;
  /** Simulate this many runs, even where the answer could be exact. */
  readonly runs?: number;
  /** The seed of the first simulated run. */
  readonly seed?: number;
  /** Add the `curve` to the result. */
  readonly curve?: boolean;
  onProgress?(done: number, total: number): void;
}

/** The budget for a target on each cell, as `mAh[y][x]`. A cell that is blocked or cannot be reached holds null. */
export interface HeatMap {
  readonly confidence: number;
  readonly rows: readonly string[];
  readonly start: Cell;
  readonly worst: Cell;
  readonly steps: readonly (readonly (number | null)[])[];
  readonly mAh: readonly (readonly (number | null)[])[];
}

export interface Budget extends Basis, Partial<Verdict> {
  /** `exact` for the two walks and for a policy that draws no lots. */
  readonly method: 'exact' | 'simulated';
  readonly policy: string;
  readonly start: Cell;
  readonly target?: Cell;
  /** These three are each enough with the stated confidence: for the target, or else for the worst cell. */
  readonly steps: number;
  readonly seconds: number;
  readonly mAh: number;
  /** `upper bound` when `mAh` is the steps times the dearest move. */
  readonly mAhIs: 'quantile' | 'upper bound';
  readonly meanSteps: number;
  readonly meanMAh: number;
  /** `steps` at the paper's 0.669792 mAh each, for the Create 2. */
  readonly paperMAh?: number;
  /** For a simulation: how many runs, and where each true quantile lies with 95% confidence. */
  readonly runs?: number;
  readonly interval?: Record<'steps' | 'seconds' | 'mAh', Distribution['interval']>;
  /** With no target: how many free cells can be reached, the start among them, and how many cannot. */
  readonly reachable?: number;
  readonly unreachable?: number;
  /** With no target: the chance that `charge`, or else `mAh`, finds one on any reachable cell but the start. */
  readonly chanceAnywhere?: number;
  readonly heatMap?: HeatMap;
  /** The chance of finishing with each charge, for the target or the worst cell. */
  readonly curve?: readonly { mAh: number; chance: number }[];
}

function searchedCells(map: GridMap): number[] {
  if (!Array.isArray(map?.rows)) throw new InputError('A budget needs a map, such as grid({ size: 6 }).');
  const cells = reachableCells(checkMission(map));
  if (cells.length === 1 && !map.target)
    throw new InputError(
      `The robot is walled in at ${map.start}, so there is nothing to search. Choose another start.`,
    );
  const [most, what, cure] = map.target
    ? [MOST_CELLS, 'a budget', 'Use']
    : [MOST_CELLS_FOR_A_HEAT_MAP, 'a heat map', 'Give a target, or use'];
  if (cells.length > most) {
    throw new InputError(
      `The robot can reach ${count(cells.length)} cells, and the limit for ${what} is ${count(most)}. ${cure} larger cells or a part of the map.`,
    );
  }
  return cells;
}

function heatMapOf(map: GridMap, answers: readonly Answer[], worst: Cell, confidence: number): HeatMap {
  const layer = (measure: 'steps' | 'mAh') => {
    const rows = map.rows.map((row) => Array<number | null>(row.length).fill(null));
    for (const answer of answers) {
      const [x, y] = cellAt(map, answer.cell);
      rows[y][x] = answer[measure].quantile;
    }
    return rows;
  };
  return { confidence, rows: map.rows, start: map.start, worst, steps: layer('steps'), mAh: layer('mAh') };
}

function curveOf({ quantile, chanceWithin }: Distribution): Budget['curve'] {
  // From the top down, so that a walk that has to be stepped through is stepped through once.
  const charges = Array.from({ length: CURVE_POINTS + 1 }, (_, point) => 1.2 * quantile * (1 - point / CURVE_POINTS));
  let least = 1;
  return charges
    .map((mAh) => {
      least = Math.min(least, chanceWithin(mAh));
      return { mAh, chance: least };
    })
    .reverse();
}

interface Answer {
  readonly cell: number;
  readonly steps: Distribution;
  readonly mAh: Distribution;
}

export function findBudget(options: BudgetOptions): Budget {
  checkSettings('budget', options, `map policy ${ASKED} runs seed curve onProgress`);
  const { map, policy = 'random-walk', onProgress } = options;
  const cells = searchedCells(map);
  const chooser = policyOf(policy);
  const { basis, driving, tariffs, charge } = basisOf(options, map.cellSize);
  const { confidence } = basis;
  const targets = map.target ? [indexOf(map, map.target)] : cells;

  const solverFor = (): { solver: Solver; runs?: number } => {
    if (typeof policy === 'string' && policy in WALKS && options.runs === undefined)
      return {
        solver: exactSolver(map, cells, WALKS[policy as keyof typeof WALKS], {
          tariffs,
          confidence,
          charge,
          targets: targets.length,
        }),
      };
    if (!drawsLots(map, chooser)) return { solver: routeSolver(map, chooser, targets, cells.length, driving) };
    return sampleSolver(map, chooser, targets, cells.length, { ...options, tariffs, confidence });
  };
  const { solver, runs } = solverFor();
  const answers = targets.map((cell, index): Answer => {
    if (runs === undefined) onProgress?.(index, targets.length);
    return { cell, steps: solver(cell)('steps'), mAh: solver(cell)('mAh') };
  });
  const worstBy = (measure: 'steps' | 'mAh'): Answer =>
    answers.reduce((worst, answer) => (answer[measure].quantile > worst[measure].quantile ? answer : worst));
  const [{ cell, mAh }, { steps }] = [worstBy('mAh'), worstBy('steps')];
  const seconds = solver(cell)('seconds');

  const anywhere = () => ({
    reachable: cells.length,
    unreachable: map.rows.reduce((free, row) => free + row.replaceAll('#', '').length, 0) - cells.length,
    chanceAnywhere:
      answers.slice(1).reduce((sum, answer) => sum + answer.mAh.chanceWithin(charge ?? mAh.quantile), 0) /
      (cells.length - 1),
    heatMap: heatMapOf(map, answers, cellAt(map, cell), confidence),
  });
  return {
    steps: steps.quantile,
    meanSteps: steps.mean,
    seconds: seconds.quantile,
    mAh: mAh.quantile,
    mAhIs: mAh.isUpperBound ? 'upper bound' : 'quantile',
    meanMAh: mAh.mean,
    ...paperCharge(driving.robot, steps.quantile),
    method: runs === undefined ? 'exact' : 'simulated',
    policy: typeof policy === 'string' ? policy : (policy.name ?? 'custom'),
    start: map.start,
    ...basis,
    ...(runs !== undefined && {
      runs,
      interval: { steps: steps.interval, seconds: seconds.interval, mAh: mAh.interval },
    }),
    ...(charge !== undefined && verdictOn(charge, mAh.quantile, mAh.chanceWithin(charge))),
    ...(map.target ? { target: map.target } : anywhere()),
    ...(options.curve && { curve: curveOf(mAh) }),
  };
}
