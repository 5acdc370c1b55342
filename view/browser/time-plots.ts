import uPlot from 'uplot';
import type { TimePlot } from '../page-data.ts';
import { all, colour } from './dom.ts';
import { axis, legendEntry, markLabel, mount, padded, seriesColour, valueAxis } from './plot.ts';

type Range = [from: number, to: number];

const [steps, slopes] = [uPlot.paths.stepped?.({ align: 1 }), uPlot.paths.linear?.()] as uPlot.Series.PathBuilder[];

/** Plots against time that share their zoom and their cursor. */
export class TimePlots {
  /** Called as the pointer moves over any of them. */
  onPoint?: (seconds: number) => void;
  private readonly plots: uPlot[] = [];
  private whole: Range = [0, 1];
  private zoomed?: Range;

  constructor(private readonly tickSeconds: number) {
    const moves: Record<string, [shift: number, scale: number]> = {
      earlier: [-0.5, 1],
      later: [0.5, 1],
      in: [0, 0.5],
      out: [0, 2],
    };
    for (const button of all('[data-zoom]')) {
      button.onclick = () => {
        const move = moves[button.dataset.zoom as string];
        if (!move) return this.zoom(undefined);
        const [from, to] = this.range;
        const [middle, half] = [(from + to) / 2 + move[0] * (to - from), ((to - from) / 2) * move[1]];
        this.zoom([middle - half, middle + half]);
      };
    }
  }

  private get range(): Range {
    return this.zoomed ?? this.whole;
  }

  get isZoomed(): boolean {
    return this.zoomed !== undefined;
  }

  /** Sets what the plots show when they are not zoomed. */
  setWhole(from: number, to: number): void {
    this.whole = [from, Math.max(to, from + this.tickSeconds)];
    this.zoom(this.zoomed);
  }

  zoom(range: Range | undefined): void {
    const [first, last] = this.whole;
    const length = range ? Math.max(range[1] - range[0], 2 * this.tickSeconds) : Infinity;
    const from = Math.min(Math.max(range?.[0] ?? first, first), last - length);
    this.zoomed = length < last - first ? [from, from + length] : undefined;
    const [min, max] = this.range;
    for (const plot of this.plots) plot.setScale('x', { min, max });
  }

  /** Puts every cursor at this time. */
  point(seconds: number | undefined, except?: uPlot): void {
    for (const plot of this.plots) {
      const isShown = seconds !== undefined && seconds >= this.range[0] && seconds <= this.range[1];
      if (plot !== except)
        plot.setCursor({ left: isShown ? plot.valToPos(seconds, 'x') : -10, top: isShown ? 1 : -10 });
    }
  }

  add(figure: HTMLElement, { lines }: TimePlot, data: uPlot.AlignedData): uPlot {
    const tints = lines.map((line, index) => seriesColour(line.colour ?? index));
    const showTime = legendEntry(figure, '');
    const readouts = lines.map(({ label, dashed }, index) =>
      lines.length > 1 ? legendEntry(figure, label, tints[index], dashed ? 'dashed' : '') : legendEntry(figure, ''),
    );
    const read = ({ cursor: { idx, idxs }, data: [times, ...columns] }: uPlot): void => {
      showTime(idx == null ? '' : `t = ${markLabel(times[idx])} s`);
      for (const [line, show] of readouts.entries()) {
        const values = columns[line] as (number | null | undefined)[];
        show(idx == null ? values.findLast((value) => value !== undefined) : values[idxs?.[line + 1] ?? idx]);
      }
    };
    // A signal is held between ticks, but a line is clearer where steps are too narrow to see or ticks were left out.
    const paths: uPlot.Series.PathBuilder = (plot, series, first, last) => {
      const ticks = (plot.data[0][last] - plot.data[0][first]) / this.tickSeconds;
      return (ticks < plot.width / 6 && Math.round(ticks) === last - first ? steps : slopes)(plot, series, first, last);
    };
    const plot = mount(
      figure,
      {
        scales: {
          x: { time: false, range: () => this.range },
          y: { range: (_plot, least, most) => padded(least, most) },
        },
        axes: [
          axis({
            space: (_plot, _axis, _from, to) => 60 + 7 * Math.max(0, Math.log10(to)),
            values: (_plot, marks) => marks.map((mark) => `${markLabel(mark)} s`),
          }),
          valueAxis(),
        ],
        series: [
          {},
          ...lines.map(({ dashed }, index) => ({
            stroke: () => colour(tints[index]),
            width: 1.5,
            dash: dashed ? [5, 3] : undefined,
            paths,
            points: { show: data[0].length === 1 },
          })),
        ],
        cursor: {
          y: false,
          drag: { setScale: false, dist: 4 },
          bind: { dblclick: () => null },
          // Each line keeps its own ticks, so it may have no sample at the nearest of them all.
          dataIdx: ({ data }, series, nearest) => {
            let at = nearest;
            while (at > 0 && data[series][at] === undefined) at--;
            return at;
          },
        },
        hooks: {
          setCursor: [read],
          setData: [read],
          setScale: [({ scales: { x } }) => Object.assign(figure.dataset, { from: x.min, to: x.max })],
          setSelect: [
            (own) => {
              const { left, width } = own.select;
              if (width > 0) this.zoom([own.posToVal(left, 'x'), own.posToVal(left + width, 'x')]);
              own.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
            },
          ],
        },
      },
      data,
    );
    const timeAt = ({ clientX }: MouseEvent): number =>
      plot.posToVal(clientX - plot.over.getBoundingClientRect().left, 'x');
    plot.over.onmousemove = (event) => {
      this.point(timeAt(event), plot);
      this.onPoint?.(timeAt(event));
    };
    plot.over.onmouseleave = () => this.point(undefined, plot);
    plot.over.ondblclick = () => this.zoom(undefined);
    // A pinch on a touchpad arrives as a wheel with Ctrl held. A plain wheel scrolls the page.
    plot.over.onwheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      const [centre, scale] = [timeAt(event), Math.exp(Math.max(-0.4, Math.min(0.4, event.deltaY / 100)))];
      this.zoom(this.range.map((end) => centre + (end - centre) * scale) as Range);
    };
    this.plots.push(plot);
    return plot;
  }
}
