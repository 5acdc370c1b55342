import { count, percent, readableTime } from '../../engine/format.ts';
import type { Budget, BudgetOptions } from '../../models/budget/budget.ts';
import { budget, heatMapSvg } from '../../models/index.ts';
import { Markup, markup } from '../markup.ts';
import type { Series } from '../page-data.ts';
import { type Page, type ReportOptions, reporting } from './page.ts';
import { chart, type Fact, facts, grid, rounded, section, settings, table } from './parts.ts';

function chanceSection({ curve = [], mAh, confidence, charge, chance, target, moves }: Budget): Markup {
  const point = (label: string, x: number, share: number): Series => ({
    label,
    kind: 'points',
    x: [x],
    y: [100 * share],
  });
  const series: Series[] = [
    { label: 'chance', kind: 'line', x: curve.map((each) => each.mAh), y: curve.map((each) => 100 * each.chance) },
    point('budget', mAh, confidence),
    ...(charge === undefined || chance === undefined ? [] : [point('charge at hand', charge, chance)]),
  ];
  const names = { straight: 'straight on', quarterTurn: 'after a quarter turn', aboutTurn: 'after an about-turn' };
  const costs = Object.entries(moves).map(([move, cost]) => [
    names[move as keyof typeof names],
    rounded(cost.seconds),
    rounded(cost.mAh),
  ]);
  return section('Chance of finishing', '', [
    chart(target ? `At ${target}` : 'At the worst cell', '%', {
      x: { label: 'charge (mAh)' },
      y: { label: '' },
      series,
    }),
    table(['One step', 'time (s)', 'charge (mAh)'], costs),
  ]);
}

function budgetPage(result: Budget, { map }: BudgetOptions): Page {
  const { confidence, target, heatMap, go, chance, reserve, chanceAnywhere, runs, unreachable } = result;
  const list: (Fact | false)[] = [
    [result.mAhIs === 'quantile' ? 'Charge' : 'Charge, at most', rounded(result.mAh), 'mAh'],
    ['Steps', count(result.steps)],
    ['Time', readableTime(result.seconds)],
    ['Mean charge', rounded(result.meanMAh), 'mAh'],
    chance !== undefined && ['Chance of finishing', percent(chance)],
    reserve !== undefined && ['Reserve', rounded(reserve), 'mAh'],
    chanceAnywhere !== undefined && ['Chance, for a random target', percent(chanceAnywhere)],
  ];
  const where = heatMap ? `wherever the target is. The worst cell is ${heatMap.worst}` : `to the target at ${target}`;
  const { robot, floor, policy, speed, cellSize, start } = result;
  return {
    kind: 'Budget',
    title: `A search of ${map.rows[0].length}×${map.rows.length} cells`,
    verdict: go === undefined ? undefined : { text: go ? 'go' : 'no-go', failed: !go },
    summary: `Enough for ${percent(confidence)} of searches, ${where}. ${runs ? `From ${count(runs, 'simulated run')}` : 'Computed exactly'}.`,
    body: [
      settings({ robot, floor, policy, speed: `${speed} m/s`, cell: `${cellSize} m`, start: `${start}` }),
      facts(list.filter((fact) => fact !== false)),
      grid([
        heatMap &&
          section(
            'Budget by target cell',
            unreachable ? `${count(unreachable, 'free cell')} cannot be reached.` : '',
            markup`<div class="picture">${new Markup(heatMapSvg(heatMap))}</div>`,
          ),
        chanceSection(result),
      ]),
    ],
  };
}

/** `budget`, which also writes a page with the chance of finishing and, for an unknown target, the heat map. */
export function reportBudget(options: BudgetOptions & ReportOptions): Promise<Budget> {
  let whole: Budget;
  return reporting(
    options,
    async (plain) => {
      whole = await budget({ ...plain, curve: true });
      const { curve, ...result } = whole;
      return options.curve ? whole : result;
    },
    () => budgetPage(whole, options),
  );
}
