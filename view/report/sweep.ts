import type { Group, GroupValue } from '../../batch/groups.ts';
import type { SweepSummary } from '../../batch/summary.ts';
import { type SweepColumns, type SweepOptions, sweep } from '../../batch/sweep.ts';
import { count, headed, percent, unitOf } from '../../engine/format.ts';
import type { Scenario } from '../../engine/index.ts';
import { readQuantity } from '../../engine/units.ts';
import { configure } from '../../models/settings.ts';
import type { Content, Markup } from '../markup.ts';
import type { Axis, Series } from '../page-data.ts';
import { Histogram } from './histogram.ts';
import { type Page, type ReportOptions, reporting, titleOf } from './page.ts';
import { alert, chart, facts, grid, scenarioSettings, section, settings, spansDecades, table } from './parts.ts';

const MOST = { signals: 24, charts: 96, lines: 8 };

const placeOf = (value: GroupValue): number =>
  typeof value === 'object' ? (value.from + value.to) / 2 : Number(value);

/** Evenly spaced values can span decades too, but then their middle one is not near the bottom. */
const isGeometric = (values: number[]): boolean =>
  spansDecades(values) && values.sort((a, b) => a - b)[(values.length - 1) >> 1] < values[values.length - 1] / 5;

/** The axis for a varied name, and where each group lies on it. Labels that are all numbers keep their spacing. */
function axisFor(
  name: string,
  unit: string | undefined,
  groups: readonly Group[],
): { axis: Axis; place(group: Group): number } {
  const values = groups.map(({ varied }) => varied[name]);
  if (values.every((value) => value !== '' && Number.isFinite(placeOf(value))))
    return {
      axis: { label: headed(name, unit), log: isGeometric(values.map(placeOf)) },
      place: ({ varied }) => placeOf(varied[name]),
    };
  const categories = values.map(String);
  return { axis: { label: name, categories }, place: ({ varied }) => categories.indexOf(`${varied[name]}`) };
}

function againstSection(name: string, scenario: Scenario, summary: SweepSummary, signals: readonly string[]): Markup {
  const { groups, combinations = [], units } = summary;
  const unit = Object.hasOwn(scenario.params, name) ? readQuantity(scenario.params[name], name).unit : undefined;
  const { axis, place } = axisFor(name, unit, groups[name]);
  const line = (label: string, some: readonly Group[], value: (group: Group) => number): Series => {
    const kind = axis.categories ? 'bars' : some.length > 24 ? 'line' : 'marked line';
    return { label, kind, x: some.map(place), y: some.map(value), colour: 0 };
  };
  const ran = (some: readonly Group[]) =>
    some.filter(({ runs, failed }) => runs > failed).sort((a, b) => place(a) - place(b));

  // With one other varied name of a few values, each of them gets its own line.
  const [other, ...rest] = Object.keys(groups).filter((each) => each !== name);
  const isSplit =
    !axis.categories && combinations.length > 0 && rest.length === 0 && groups[other].length <= MOST.lines;
  const seriesOf = (signal: string): Series[] => {
    const mean = (group: Group): number => group.signals[signal].mean;
    if (isSplit) {
      return groups[other].map(({ varied }, colour) => {
        const own = combinations.filter((group) => group.varied[other] === varied[other]);
        return { ...line(`${other} = ${varied[other]}`, ran(own), mean), colour };
      });
    }
    const some = ran(groups[name]);
    const edge = (sign: number): number[] =>
      some.map(
        ({
          signals: {
            [signal]: { mean, std, min, max },
          },
        }) => Math.max(min, Math.min(max, mean + sign * std)),
      );
    const hasSpread = !axis.categories && some.some((group) => group.signals[signal].std > 0);
    const band: Series = { ...line('± one standard deviation', some, mean), kind: 'band', low: edge(-1), y: edge(1) };
    return [line('mean', some, mean), ...(hasSpread ? [band] : [])];
  };
  const tried = groups[name].filter(({ runs }) => runs > 0);
  const failures = { ...line('failed', tried, ({ runs, failed }) => (100 * failed) / runs), colour: 6 };
  return section(
    `Against ${name}`,
    'Mean final values, over the runs that did not fail.',
    grid([
      signals.map((signal) => {
        const series = seriesOf(signal);
        const log = !axis.categories && spansDecades(series.flatMap(({ y, low = [] }) => [...y, ...low]));
        return chart(signal, unitOf(units, signal), { x: axis, y: { label: '', log }, series });
      }),
      summary.failed > 0 && chart('Failed runs', '%', { x: axis, y: { label: '' }, series: [failures] }),
    ]),
  );
}

function sweepPage(scenario: Scenario, summary: SweepSummary, histograms: ReadonlyMap<string, Histogram>): Page {
  const { runs, failed, ticks, stopped, signals, units, groups, firstFault, quantileSample } = summary;
  const names = Object.keys(groups);
  const varying = [...histograms].filter(([, { least, most }]) => least < most);
  const plotted = varying.map(([signal]) => signal).slice(0, Math.ceil(MOST.charts / names.length));
  const rows = Object.entries(signals).map(([signal, { mean, std, min, p5, median, p95, p99, max }]) => [
    headed(signal, unitOf(units, signal)),
    ...[mean, std, min, p5, median, p95, p99, max],
  ]);
  const omitted = rows.length > MOST.signals ? ` Only the first ${MOST.signals} signals are plotted.` : '';
  const results: Content = [
    varying.length > 0 &&
      section(
        'Distributions',
        `Final values of the ${count(runs - failed, 'run')} that did not fail.${omitted}`,
        grid(varying.map(([signal, histogram]) => histogram.chart(signal, unitOf(units, signal), 'runs'))),
      ),
    (plotted.length > 0 || failed > 0) && names.map((name) => againstSection(name, scenario, summary, plotted)),
    rows.length > 0 &&
      section(
        'Final values',
        quantileSample ? `The quantiles are those of a random ${count(quantileSample, 'run')}.` : '',
        table(['', 'mean', 'std', 'min', '5%', 'median', '95%', '99%', 'max'], rows),
      ),
  ];
  return {
    kind: 'Sweep',
    title: titleOf(scenario),
    verdict: failed > 0 ? { text: `${count(failed)} failed`, failed: true } : { text: 'none failed' },
    summary: `${summary.interrupted ? 'Interrupted after ' : ''}${count(runs, 'run')}${names.length > 0 ? ` over ${names.join(', ')}` : ''}.`,
    body: [
      settings(scenarioSettings(scenario, names)),
      alert(
        firstFault && `The first fault, in run ${firstFault.run} (seed ${firstFault.seed}):\n${firstFault.message}`,
      ),
      facts([
        ['Runs', count(runs)],
        ['Ticks', count(ticks)],
        ...Object.entries(stopped).map(
          ([reason, times]) => [`Ended by: ${reason}`, count(times), percent(times / runs)] as const,
        ),
      ]),
      results,
    ],
  };
}

/** `sweep`, which also writes a page with each result's distribution, and its mean against each varied name. */
export function reportSweep(scenario: Scenario, options: SweepOptions & ReportOptions): Promise<SweepSummary> {
  const histograms = new Map<string, Histogram>();
  const onColumns = (columns: SweepColumns): void => {
    for (const [signal, values] of Object.entries(columns.signals).slice(0, MOST.signals)) {
      const histogram = histograms.get(signal) ?? new Histogram();
      histograms.set(signal, histogram);
      for (let run = 0; run < columns.count; run++) if (!columns.failed[run]) histogram.add(values[run]);
    }
    options.onColumns?.(columns);
  };
  return reporting(
    options,
    (plain) => sweep(scenario, { ...plain, onColumns }),
    (summary) => sweepPage(configure(scenario, options.set), summary, histograms),
  );
}
