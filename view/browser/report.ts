import uPlot from 'uplot';
import type { Path, Samples, Timeline, TimePlot } from '../page-data.ts';
import { all, bytesOf, dataOf, one } from './dom.ts';
import { PathMap } from './path-map.ts';
import { TimePlots } from './time-plots.ts';

/** Playing takes the run's own time, or this long if that is less. */
const LONGEST_PLAY_SECONDS = 20;

function showPath(figure: HTMLElement, plots: TimePlots, { tickSeconds, firstTick, lastTick }: Timeline): void {
  const { floor, points: packed = '', stride = 1 } = dataOf<Path>(figure);
  const [map, points] = [new PathMap(figure, floor), new Float32Array(bytesOf(packed))];
  const [slider, button, last] = [one<HTMLInputElement>('input', figure), one('button', figure), points.length / 2 - 1];
  const moveTo = (point: number): number => {
    slider.valueAsNumber = point;
    const seconds = Math.min(lastTick, firstTick + slider.valueAsNumber * stride) * tickSeconds;
    map.show(points, slider.valueAsNumber, seconds);
    return seconds;
  };
  let frame = 0;
  const pause = (): void => {
    cancelAnimationFrame(frame);
    [frame, button.textContent] = [0, 'Play'];
  };
  button.onclick = () => {
    if (frame) return pause();
    const [from, began] = [slider.valueAsNumber % last || 0, performance.now()];
    const pointsPerSecond = Math.max(1 / (stride * tickSeconds), last / LONGEST_PLAY_SECONDS);
    const advance = (): void => {
      plots.point(moveTo(from + ((performance.now() - began) / 1000) * pointsPerSecond));
      frame = requestAnimationFrame(slider.valueAsNumber < last ? advance : pause);
    };
    button.textContent = 'Pause';
    advance();
  };
  slider.max = `${last}`;
  slider.oninput = () => {
    pause();
    plots.point(moveTo(slider.valueAsNumber));
  };
  plots.onPoint = (seconds) => frame || moveTo((seconds / tickSeconds - firstTick) / stride);
  moveTo(last);
}

/** Draws a finished run's plots and path. */
export function showRun(timeline: Timeline): void {
  const { tickSeconds, firstTick, lastTick } = timeline;
  const unpack = ({ gaps, values }: Samples): uPlot.AlignedData => {
    let tick = firstTick;
    return [
      Array.from(new Uint32Array(bytesOf(gaps)), (gap) => (tick += gap) * tickSeconds),
      [...new Float64Array(bytesOf(values))],
    ];
  };
  const plots = new TimePlots(tickSeconds);
  plots.setWhole(firstTick * tickSeconds, lastTick * tickSeconds);
  for (const figure of all('.time-plot')) {
    const plot = dataOf<TimePlot>(figure);
    plots.add(figure, plot, uPlot.join(plot.lines.map(({ samples }) => unpack(samples as Samples))));
  }
  for (const figure of all('.path')) showPath(figure, plots, timeline);
}
