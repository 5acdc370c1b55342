import uPlot from 'uplot';
import { shortNumber } from '../../engine/format.ts';
import { append, colour, keepDrawn, one } from './dom.ts';

const [PALETTE, FONT] = [8, '11px Inter, system-ui, sans-serif'];

export const seriesColour = (index: number): string => `series-${index % PALETTE}`;

/** Enough digits to tell neighbouring marks apart, and a power of ten where that is shorter. */
export function markLabel(value: number | null): string {
  if (value === null) return '';
  const tidy = Number(value.toPrecision(14));
  const [plain, short] = [
    tidy.toLocaleString('en', { maximumSignificantDigits: 14 }),
    tidy.toExponential().replace('+', ''),
  ];
  return plain.length > 7 && short.length < plain.length - 1 ? short : plain;
}

/** Round marks at any magnitude. uPlot's own end at about 1e32, which an unstable loop soon passes. */
export function roundMarks(smallestStep = 0): uPlot.Axis {
  let step = 1;
  return {
    incrs(_plot, _axis, least, most, length, space) {
      const wanted = Math.max(smallestStep, (most - least) * (space / length));
      const power = 10 ** Math.floor(Math.log10(wanted));
      step = power * ((smallestStep ? [1, 2, 5] : [1, 2, 2.5, 5]).find((factor) => factor * power >= wanted) ?? 10);
      // uPlot draws no axis unless it is offered a step that it accepts.
      return [Math.max(5, most - least)];
    },
    splits(_plot, _axis, least, most) {
      const first = Math.ceil(least / step);
      return Array.from(
        { length: Math.min(100, Math.floor(most / step) - first + 1) },
        (_, mark) => (first + mark) * step + 0,
      );
    },
  };
}

export const axis = (more: uPlot.Axis = {}): uPlot.Axis => ({
  stroke: () => colour('soft'),
  font: FONT,
  labelFont: FONT,
  labelSize: 18,
  gap: 4,
  size: 24,
  grid: { stroke: () => colour('grid'), width: 1 },
  ticks: { show: false },
  values: (_plot, marks) => marks.map(markLabel),
  ...roundMarks(),
  ...more,
});

/** An upright axis, as wide as its labels need and no narrower than its neighbours in a stack. */
export const valueAxis = (more: uPlot.Axis = {}): uPlot.Axis =>
  axis({
    space: 22,
    size: (_plot, labels) => Math.max(52, ...(labels ?? []).map((label) => label.length * 6.6 + 8)),
    ...more,
  });

/** A range with a little room, also around a constant or a signal that varies only in its last digits. */
export function padded(least: number | null, most: number | null, share = 0.08): [number, number] {
  if (least === null || most === null) return [0, 1];
  const size = Math.max(Math.abs(least), Math.abs(most));
  const room = most - least > size * 1e-11 ? most * share - least * share : size / 10 || 1;
  const [from, to] = [Math.max(least - room, -Number.MAX_VALUE), Math.min(most + room, Number.MAX_VALUE)];
  // An unstable loop ends near the largest number, and a range whose width overflows would leave the plot blank.
  return to - from < Infinity ? [from, to] : [from / 2, to / 2];
}

/** Adds an entry to a figure's legend, and returns the function that shows a value there. */
export function legendEntry(
  figure: HTMLElement,
  label: string,
  tint?: string,
  kind = '',
): (value?: number | string | null) => void {
  const entry = append(one('figcaption', figure), 'span', 'entry');
  if (tint) append(entry, 'i', kind).style.color = `var(--${tint})`;
  if (label) append(entry, 'span', '', label);
  const readout = append(entry, 'b');
  return (value) => {
    readout.textContent = typeof value === 'number' ? shortNumber(value) : (value ?? '');
  };
}

/** A plot that fills the width of its figure, at the height that the style sheet gives. */
export function mount(
  figure: HTMLElement,
  options: Omit<uPlot.Options, 'width' | 'height'>,
  data: uPlot.AlignedData,
): uPlot {
  const frame = append(figure, 'div', 'frame');
  const size = () => ({ width: frame.clientWidth, height: frame.clientHeight });
  const plot = new uPlot({ ...size(), legend: { show: false }, padding: [8, 14, 0, 0], ...options }, data, frame);
  keepDrawn(frame, () => plot.setSize(size()));
  return plot;
}
