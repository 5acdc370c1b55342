import { shortValue } from '../../engine/format.ts';
import type { Scenario } from '../../engine/index.ts';
import { type Content, Markup, markup } from '../markup.ts';
import type { Chart } from '../page-data.ts';

/** Data for the browser code. With no `<` in it, no text can end its script element. */
export const data = (value: unknown): Markup =>
  new Markup(`<script type="application/json">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>`);

/** Four significant digits, for a figure that is an estimate. */
export const rounded = (value: number): number => Number(value.toPrecision(4));

export const section = (title: string, note: Content, body: Content, tools?: Content): Markup =>
  markup`<section><div class="heading"><div><h2>${title}</h2>${note && markup`<p>${note}</p>`}</div>${tools}</div>${body}</section>\n`;

/** Sections or charts side by side, as far as the window allows. */
export const grid = (cells: Content): Markup => markup`<div class="grid">${cells}</div>`;

export const alert = (text: string | undefined): Content => text && markup`<pre class="alert">${text}</pre>`;

export type Fact = readonly [label: string, value: string | number, unit?: string];

/** What the work was given. Only text, numbers and switches are listed. */
export const settings = (...groups: object[]): Markup =>
  markup`<dl class="settings">${groups
    .flatMap(Object.entries)
    .filter(([, value]) => value !== undefined && Object(value) !== value)
    .map(
      ([name, value]) =>
        markup`<div><dt>${name}</dt><dd>${shortValue(typeof value === 'number' ? value : `${value}`)}</dd></div>`,
    )}</dl>`;

/** A scenario's own settings, less those that were varied. */
export function scenarioSettings(
  { tick, robot, floor, options, params }: Scenario,
  varied: readonly string[] = [],
): object {
  const own = {
    robot: (robot as { name?: string } | undefined)?.name,
    floor,
    tick: typeof tick === 'number' ? `${tick} s` : tick,
  };
  return Object.fromEntries(
    Object.entries({ ...own, ...options, ...params }).filter(([name]) => !varied.includes(name)),
  );
}

/** The few figures that a reader came for. */
export const facts = (list: readonly Fact[]): Content =>
  list.length > 0 &&
  markup`<dl class="facts">${list.map(
    ([label, value, unit]) =>
      markup`<div><dt>${label}</dt><dd>${shortValue(value)}${unit && markup` <small>${unit}</small>`}</dd></div>`,
  )}</dl>`;

export const table = (headings: readonly string[], rows: readonly (readonly (string | number)[])[]): Markup =>
  markup`<div class="scroll"><table><thead><tr>${headings.map((heading) => markup`<th>${heading}</th>`)}</thead><tbody>${rows.map(
    (row) => markup`<tr>${row.map((cell) => markup`<td>${shortValue(cell)}</td>`)}`,
  )}</tbody></table></div>`;

/** A title and a place for the legend, above a plot that the browser code draws from `content`. */
export const figure = (kind: string, title: string, aside: string | undefined, content: unknown): Markup =>
  markup`<figure class="${kind}"><figcaption><h3>${title}${aside && markup` <small>${aside}</small>`}</h3></figcaption>${data(content)}</figure>\n`;

/** Whether these values are better shown on a logarithmic axis. */
export const spansDecades = (values: readonly number[]): boolean =>
  values.every((value) => value > 0) && Math.max(...values) >= 100 * Math.min(...values);

export const chart = (title: string, aside: string | undefined, content: Chart): Markup =>
  figure('chart', title, aside, content);
