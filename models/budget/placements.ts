import { type GridMap, reachableCells } from '../../blocks/robot/grid-map.ts';
import type { WalkRule } from '../../blocks/robot/walks.ts';
import { mapOf } from '../maps/grid.ts';
import { meanOf } from '../vectors.ts';
import { chainOf } from './chain.ts';
import { stepChances } from './exact.ts';

/** Above every quantile on the paper's grids. */
const HORIZON = 2048;

/** Every way to put this many obstacles on the cells from `first` on. Cell 0 is the start. */
function* placements(cells: number, obstacles: number, first = 1): Generator<number[]> {
  if (obstacles === 0) return yield [];
  for (let cell = first; cell < cells; cell++)
    for (const rest of placements(cells, obstacles - 1, cell + 1)) yield [cell, ...rest];
}

function mapWith(size: number, blocked: readonly number[]): GridMap {
  const rowAt = (y: number) => Array.from({ length: size }, (_, x) => (blocked.includes(y * size + x) ? '#' : '.'));
  return mapOf(
    Array.from({ length: size }, (_, y) => rowAt(y).join('')),
    {},
  );
}

export interface Label {
  readonly steps: number;
  /** Within one of `steps`, and without its jumps: the chance is interpolated between the counts that can occur. */
  readonly smoothSteps: number;
}

/**
 * For each target on a square grid, by its number, the steps that cover this share of searches, over every placement
 * of the obstacles that leaves it reachable.
 */
export function stepsOverPlacements(size: number, obstacles: number, rule: WalkRule, confidence: number): Label[] {
  const cells = size * size;
  const chances = Array.from({ length: cells }, (): ((steps: number) => number)[] => []);
  // Steps do not depend on the way the robot first faces, so a target has the label of its mirror image.
  const mirrored = (cell: number): number => Math.min(cell, (cell % size) * size + Math.floor(cell / size));
  for (const blocked of placements(cells, obstacles)) {
    const map = mapWith(size, blocked);
    const reachable = reachableCells(map);
    if (reachable.length === 1) continue;
    const chanceFor = stepChances(chainOf(map, reachable, rule));
    for (const target of reachable.slice(1)) if (target === mirrored(target)) chances[target].push(chanceFor(target));
  }
  const labels = chances.map((all) => {
    if (all.length === 0) return { steps: 0, smoothSteps: 0 };
    const chanceWithin = (steps: number): number => meanOf(all.map((chance) => chance(steps)));
    let tooFew = -1;
    for (let more = HORIZON / 2; more >= 1; more /= 2)
      if (chanceWithin(tooFew + more) < confidence - 1e-12) tooFew += more;
    const [short, enough] = [chanceWithin(tooFew), chanceWithin(tooFew + 1)];
    return { steps: tooFew + 1, smoothSteps: tooFew + (2 * (confidence - short)) / (enough - short) };
  });
  return labels.map((_, cell) => labels[mirrored(cell)]);
}
