import type { Compiled, Scenario } from '../../engine/index.ts';
import { NS_PER_SECOND } from '../../engine/time.ts';
import { type Markup, markup } from '../markup.ts';
import type { ScopeSetup } from '../page-data.ts';
import { diagramSection } from '../report/diagram.ts';
import { pageOf, titleOf } from '../report/page.ts';
import { data, figure, section } from '../report/parts.ts';
import { pathSection, poseColumns } from '../report/path.ts';
import { plotList, plotsOf, withinLimits } from '../report/time-plots.ts';
import type { Controls } from './scope.ts';

const FEWEST_TICKS_SHOWN = 50;
const SPEEDS = [0.1, 1, 10, 100, 1000];
const SPANS: [seconds: number, label: string][] = [
  [10, 'Last 10 s'],
  [60, 'Last minute'],
  [3600, 'Last hour'],
  [Infinity, 'All that is kept'],
];

function parameters({ program }: Compiled, { restart, setSpeed }: Controls): Markup {
  const forms = program.params.map(
    ({ name, unit }, index) =>
      markup`<form class="param">${data(name)}<label for="param-${index}">${name}${unit && markup` <small>${unit}</small>`}</label><input type="text" id="param-${index}" autocomplete="off">${
        // A slip of the hand on a slider would move a real robot.
        restart && markup`<input type="range" aria-label="${name}, by slider">`
      }</form>`,
  );
  const speeds = SPEEDS.map((speed) => markup`<option value="${speed}">${speed}× real time</option>`);
  const tools = [
    setSpeed && markup`<select id="speed" aria-label="Speed">${speeds}</select>`,
    restart && markup`<button type="button" id="restart">Restart</button>`,
  ];
  return section(
    'Parameters',
    forms.length > 0 ? 'Press Enter, and a value holds from the next tick.' : 'This scenario has none.',
    [forms, markup`<pre class="alert" id="refusal" role="alert" hidden></pre>`],
    markup`<div class="tools">${tools}</div>`,
  );
}

/** The scope's page, and the columns of a run's rows that it shows. */
export function scopePage(
  scenario: Scenario,
  compiled: Compiled,
  kind: string,
  controls: Controls,
): { columns: number[]; html(setup: ScopeSetup): string } {
  const columns: number[] = [];
  const shown = (column: number): number =>
    columns.includes(column) ? columns.indexOf(column) : columns.push(column) - 1;
  const { plots, note } = withinLimits(plotsOf(compiled.program.outputs));
  const figures = plots.map(({ title, unit, lines }) =>
    figure('time-plot', title, unit, { lines: lines.map(({ label, column }) => ({ label, column: shown(column) })) }),
  );
  const pose = poseColumns(compiled.program, scenario);
  const path = pose && pathSection(scenario, { columns: [shown(pose[0]), shown(pose[1])] });
  const spans = SPANS.filter(
    ([seconds]) => seconds * NS_PER_SECOND >= FEWEST_TICKS_SHOWN * compiled.program.tickNs,
  ).map(([seconds, label]) => markup`<option value="${seconds}">${label}</option>`);
  const tools = markup`<div class="tools"><select id="span" aria-label="Time shown">${spans}</select><button type="button" id="hold" aria-pressed="false">Freeze</button></div>`;
  const signals = section(
    'Signals',
    `Drag across a plot to zoom, and double-click to follow again.${note}`,
    plotList(figures),
    tools,
  );
  const body = markup`<pre class="alert" id="problem" role="alert" hidden></pre>
<div class="beside"><div class="stack">${parameters(compiled, controls)}${path}</div>${signals}</div>${diagramSection(compiled)}`;
  const heading = { kind, title: titleOf(scenario), verdict: { text: 'running' }, summary: '' };
  return {
    columns,
    html: (setup) => pageOf({ ...heading, body: [markup`<div id="scope">${data(setup)}</div>`, body] }, "'self'"),
  };
}
