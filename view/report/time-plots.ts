import { columnsOf, type Port } from '../../engine/compile/program.ts';
import { count } from '../../engine/format.ts';
import { Envelope } from '../envelope.ts';
import { base64, type Markup, markup } from '../markup.ts';
import type { Line, Samples } from '../page-data.ts';
import { figure } from './parts.ts';

/** A plot against time, whose lines are columns of a run's rows. */
export interface Plot {
  readonly title: string;
  readonly unit?: string;
  readonly lines: readonly (Line & { readonly column: number })[];
}

const MOST = { plots: 48, linesInPlot: 16 };

/** One plot a signal. A vector's elements share a plot where they share a unit. */
export function plotsOf(ports: readonly Omit<Port, 'slot'>[]): Plot[] {
  let firstColumn = 0;
  return ports.flatMap((port) => {
    const lines = columnsOf([{ ...port, slot: 0 }]).map((label) => ({ label, column: firstColumn++ }));
    return [...new Set(port.units)].map((unit) => ({
      title: port.name,
      unit,
      lines: lines.filter((_, element) => port.units[element] === unit),
    }));
  });
}

/** As many plots and lines as a page can show, and a sentence on the rest. */
export function withinLimits(all: readonly Plot[]): { plots: Plot[]; note: string } {
  const plots = all.slice(0, MOST.plots).map((plot) => ({ ...plot, lines: plot.lines.slice(0, MOST.linesInPlot) }));
  const [shown, total] = [plots, all].map((list) => list.flatMap(({ lines }) => lines).length);
  return {
    plots,
    note: shown < total ? ` ${count(shown)} of ${count(total)} columns are shown; --out writes them all.` : '',
  };
}

export const plotList = (figures: readonly Markup[]): Markup =>
  markup`<div class="plots${figures.length > 5 && ' many'}">${figures}</div>`;

const zoomButtons = [
  ['earlier', '←', 'Earlier'],
  ['later', '→', 'Later'],
  ['in', '+', 'Zoom in'],
  ['out', '−', 'Zoom out'],
  ['all', 'Reset', 'Show everything'],
].map(
  ([action, sign, title]) =>
    markup`<button type="button" data-zoom="${action}" title="${title}" aria-label="${title}">${sign}</button>`,
);

export const zoomTools = markup`<div class="tools">${zoomButtons}</div>`;

/** At 16 bytes of base64 a sample and two samples a bucket, this is 3.2 MB. */
export const BUCKETS_IN_PAGE = 100_000;
const MOST_BUCKETS = 32_768;

/** Records plots in bounded memory, and with them the size of the page. */
export class PlotRecorder {
  readonly envelope: Envelope;
  private readonly plots: readonly Plot[];
  private readonly omitted: string;

  constructor(all: readonly Plot[], buckets = BUCKETS_IN_PAGE) {
    ({ plots: this.plots, note: this.omitted } = withinLimits(all));
    const columns = this.plots.flatMap(({ lines }) => lines.map(({ column }) => column));
    this.envelope = new Envelope(columns, Math.min(MOST_BUCKETS, 2 * Math.floor(buckets / 2 / columns.length)));
  }

  get note(): string {
    const { span } = this.envelope;
    return `${span > 2 ? ` Of every ${count(span)} ticks, the least and the greatest value are drawn.` : ''}${this.omitted}`;
  }

  figures(): Markup[] {
    let index = 0;
    const samples = (): Samples => {
      const { ticks, values } = this.envelope.samples(index++);
      const gaps = new Uint32Array(ticks.map((tick, at) => tick - (at > 0 ? ticks[at - 1] : this.envelope.firstTick)));
      return { gaps: base64(gaps), values: base64(new Float64Array(values)) };
    };
    return this.plots.map(({ title, unit, lines }) =>
      figure('time-plot', title, unit, { lines: lines.map((line) => ({ ...line, samples: samples() })) }),
    );
  }
}
