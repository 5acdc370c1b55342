import { ENDINGS, type OptimizeOptions, type OptimizeResult, optimize } from '../../batch/optimize.ts';
import { count, evenlyPicked, headed, shortNumber, unitOf } from '../../engine/format.ts';
import type { Scenario } from '../../engine/index.ts';
import { configure } from '../../models/settings.ts';
import type { Content, Markup } from '../markup.ts';
import { type Page, type ReportOptions, reporting, titleOf } from './page.ts';
import {
  alert,
  chart,
  type Fact,
  facts,
  grid,
  scenarioSettings,
  section,
  settings,
  spansDecades,
  table,
} from './parts.ts';

const MOST = { rowsOfTheFront: 12, pairs: 6 };

function convergence({ aims, history }: OptimizeResult): Markup[] {
  return aims.flatMap(({ name, unit, goal }, aim) => {
    // A step needs only the generations that improved on the one before, and the last.
    const steps = history.filter(
      ({ values }, at) =>
        values[aim] !== null && (values[aim] !== history[at - 1]?.values[aim] || at === history.length - 1),
    );
    const y = steps.map(({ values }) => values[aim] as number);
    if (y.length === 0) return [];
    return chart(`${goal === 'minimize' ? 'Least' : 'Greatest'} ${name} so far`, unit, {
      x: { label: 'candidates tried', whole: true },
      y: { label: '', log: spansDecades(y) },
      series: [{ label: name, kind: 'steps', x: steps.map(({ evaluations }) => evaluations), y }],
    });
  });
}

function frontSection({ aims, front, values, units }: OptimizeResult): Content {
  if (front.length === 0) return '';
  const labels = aims.map(({ name, unit }) => headed(name, unit));
  const pairs = aims.flatMap((_, up) => aims.slice(0, up).map((_, across) => [across, up])).slice(0, MOST.pairs);
  const charts = pairs.map(([across, up]) =>
    chart(`${aims[up].name} against ${aims[across].name}`, undefined, {
      x: { label: labels[across] },
      y: { label: labels[up] },
      series: [
        {
          label: 'front',
          kind: 'points',
          x: front.map((each) => each.values[across]),
          y: front.map((each) => each.values[up]),
        },
        { label: 'compromise', kind: 'points', x: [values[across]], y: [values[up]] },
      ],
    }),
  );
  const rows = evenlyPicked(front, MOST.rowsOfTheFront);
  const names = Object.keys(front[0].varied);
  return section(
    'Pareto front',
    `${count(front.length, 'candidate')} that no other beats in every aim.${rows.length < front.length ? ` The table has ${rows.length} of them, evenly spread.` : ''}`,
    grid([
      charts,
      table(
        [...labels, ...names.map((name) => headed(name, unitOf(units, name)))],
        rows.map((each) => [...each.values, ...names.map((name) => each.varied[name])]),
      ),
    ]),
  );
}

function optimizationPage(scenario: Scenario, result: OptimizeResult, options: OptimizeOptions): Page {
  const { best, values, aims, units, check, method, seeds, evaluations, runs, ended } = result;
  const reasons = Object.entries(check.stopped).map(([reason, times]) => ` ${count(times, 'run')} failed: ${reason}.`);
  const problem = best
    ? `On ${count(check.seeds, 'fresh seed')} the winner was not feasible.`
    : 'No candidate was feasible.';
  const checked = check.values.map((value, aim) => `${aims[aim].name} ${shortNumber(value)}`).join(', ');
  const charts = convergence(result);
  return {
    kind: 'Optimisation',
    title: titleOf(scenario),
    verdict: best && check.feasible ? { text: ENDINGS[ended] } : { text: 'infeasible', failed: true },
    summary: `${count(evaluations, 'candidate')} in ${count(runs, 'run')}.${best && checked ? ` On ${count(check.seeds, 'fresh seed')} the ${aims.length > 1 ? 'compromise' : 'winner'} gives ${checked}.` : ''}`,
    body: [
      settings(
        scenarioSettings(scenario, Object.keys(options.over)),
        { method, seeds },
        ...aims.map(({ goal, name }) => ({ [goal]: name })),
        ...[options.require ?? []].flat().map((require) => ({ require })),
      ),
      !(best && check.feasible) && alert(problem + reasons.join('')),
      facts([
        ...values.map((value, aim): Fact => [aims[aim].name, value, aims[aim].unit]),
        ...Object.entries(best ?? {}).map(([name, value]): Fact => [name, value, unitOf(units, name)]),
      ]),
      charts.length > 0 && section('Convergence', '', grid(charts)),
      frontSection(result),
    ],
  };
}

/** `optimize`, which also writes a page with the winner, the convergence and, for several aims, the Pareto front. */
export const reportOptimization = (
  scenario: Scenario,
  options: OptimizeOptions & ReportOptions,
): Promise<OptimizeResult> =>
  reporting(
    options,
    (plain) => optimize(scenario, plain),
    (result) => optimizationPage(configure(scenario, options.set), result, options),
  );
