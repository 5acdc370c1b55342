import uPlot from 'uplot';
import { shortNumber } from '../../engine/format.ts';
import type { Axis, Chart, Series } from '../page-data.ts';
import { colour, dataOf } from './dom.ts';
import { axis, legendEntry, markLabel, mount, padded, roundMarks, seriesColour, valueAxis } from './plot.ts';

/** uPlot wants one sorted x for all series, so each point gets a row of its own. A band's lower edge comes last. */
function aligned(series: readonly Series[]): uPlot.AlignedData {
  const lines = [...series, ...series.flatMap(({ x, low }) => (low ? { x, y: low } : []))];
  const points = lines.flatMap(({ x, y }, line) => x.map((at, index) => ({ at, line, value: y[index] })));
  points.sort((a, b) => a.at - b.at);
  return [
    points.map(({ at }) => at),
    ...lines.map((_, own) => points.map(({ line, value }) => (line === own ? value : undefined))),
  ];
}

function styleOf({ kind, dashed, x }: Series, tint: string): uPlot.Series {
  const [stroke, faint] = ['', kind === 'bars' ? 'b0' : x.length > 300 ? '80' : 'c0'].map(
    (alpha) => () => colour(tint) + alpha,
  );
  const line = {
    stroke,
    width: dashed || (kind === 'line' && x.length > 300) ? 1.2 : 2,
    dash: dashed ? [6, 4] : undefined,
    points: { show: x.length === 1, fill: stroke },
  };
  const styles: Record<Series['kind'], uPlot.Series> = {
    line,
    'marked line': { ...line, points: { show: true, size: 7, fill: stroke } },
    steps: { ...line, paths: uPlot.paths.stepped?.({ align: 1 }) },
    share: { ...line, scale: 'share' },
    band: { ...line, width: 0 },
    bars: { stroke, fill: faint, width: 0, points: { show: false }, paths: uPlot.paths.bars?.({ size: [0.88, 90] }) },
    points: {
      stroke,
      paths: () => null,
      points: { show: true, size: x.length > 300 ? 4 : x.length > 1 ? 7 : 10, width: 0, fill: faint },
    },
  };
  return styles[kind];
}

/** Powers of ten, no more than fit. */
function decades(_plot: uPlot, _axis: number, least: number, most: number): number[] {
  const [first, last] = [Math.ceil(Math.log10(least)), Math.floor(Math.log10(most))];
  const step = Math.ceil((last - first + 1) / 7) || 1;
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, mark) => Number(`1e${first + mark * step}`));
}

function marksOf({ label, categories, whole, log }: Axis): uPlot.Axis {
  return {
    label: label || undefined,
    ...(log && { splits: decades, filter: (_plot, marks) => marks }),
    ...((whole || categories) && !log && roundMarks(1)),
    ...(categories && {
      space: Math.min(...[90, 12 + 6 * Math.max(...categories.map(({ length }) => length))]),
      values: (_plot, marks) => marks.map((mark) => categories[mark] ?? ''),
    }),
  };
}

export function drawChart(figure: HTMLElement): void {
  const { x, y, series } = dataOf<Chart>(figure);
  const data = aligned(series);
  const tints = series.map((each, index) => seriesColour(each.colour ?? index));
  const has = (wanted: Series['kind']) => series.find(({ kind }) => kind === wanted);
  for (const [index, { label, kind, dashed }] of series.entries())
    if (series.length > 1) legendEntry(figure, label, tints[index], dashed ? 'dashed' : kind);
  const [bars, bands] = [has('bars'), series.flatMap(({ low }, index) => (low ? index : []))];
  const [first, last] = [data[0][0], data[0][data[0].length - 1]];
  const room = x.categories ? 0.5 : bars ? (bars.x[1] - bars.x[0] || 1) * 0.6 : 0;
  const whole = x.log ? [first / 1.2, last * 1.2] : room ? [first - room, last + room] : padded(first, last, 0.03);
  const tip = figure.appendChild(Object.assign(document.createElement('output'), { className: 'tip' }));

  /** Shows the point nearest to the pointer. */
  const read = (plot: uPlot): void => {
    const { left = -1, top = -1 } = plot.cursor;
    let [least, text] = [left < 0 ? 0 : Infinity, ''];
    for (const [index, each] of series.entries()) {
      for (const [at, value] of each.y.entries()) {
        const up = value === null ? Infinity : plot.valToPos(value, plot.series[index + 1].scale as string) - top;
        const distance = Math.hypot(plot.valToPos(each.x[at], 'x') - left, each.kind === 'points' ? up : up / 8);
        if (distance >= least) continue;
        const reading = `${each.low ? `${shortNumber(each.low[at])} to ` : ''}${shortNumber(value)}${each.kind === 'share' ? '%' : ''}`;
        [least, text] = [
          distance,
          `${x.label} ${x.categories?.[each.x[at]] ?? shortNumber(each.x[at])}: ${each.label} ${reading}`,
        ];
      }
    }
    tip.textContent = text;
  };
  const span = (_plot: uPlot, least: number, most: number): uPlot.Range.MinMax =>
    y.log
      ? [least / 1.3, most * 1.3]
      : bars
        ? [Math.min(0, least * 1.08), Math.max(0, most * 1.08) || Number(least >= 0)]
        : padded(least, most);

  mount(
    figure,
    {
      scales: {
        x: {
          time: false,
          distr: x.log ? 3 : 1,
          range: (_plot, from, to) => (from <= first && to >= last ? (whole as [number, number]) : [from, to]),
        },
        y: { distr: y.log ? 3 : 1, range: span },
        share: { range: [0, 108] },
      },
      axes: [
        axis({ space: 40 + 5 * markLabel(Number(last?.toPrecision(3))).length, ...marksOf(x) }),
        valueAxis(marksOf(y)),
        ...(has('share')
          ? [
              valueAxis({
                scale: 'share',
                side: 1,
                grid: { show: false },
                splits: [0, 25, 50, 75, 100],
                values: (_plot, marks) => marks.map((mark) => `${mark}%`),
              }),
            ]
          : []),
      ],
      padding: [8, has('share') ? 0 : 14, 0, 0],
      series: [{}, ...[...series.keys(), ...bands].map((index) => styleOf(series[index], tints[index]))],
      bands: bands.map((index, place) => ({
        series: [index + 1, series.length + place + 1],
        fill: () => `${colour(tints[index])}30`,
      })),
      cursor: { y: false, points: { show: false }, drag: { dist: 4 } },
      hooks: {
        setCursor: [read],
        setScale: [({ scales }) => Object.assign(figure.dataset, { from: scales.x.min, to: scales.x.max })],
      },
    },
    data,
  );
}
