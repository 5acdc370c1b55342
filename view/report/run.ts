import { count, readableTime, unitOf } from '../../engine/format.ts';
import { type Compiled, compile, type RunOptions, type RunResult, run, type Scenario } from '../../engine/index.ts';
import { NS_PER_SECOND } from '../../engine/time.ts';
import { configure } from '../../models/settings.ts';
import { type Content, markup } from '../markup.ts';
import { type Taps, tapped } from '../observe.ts';
import type { Timeline } from '../page-data.ts';
import { diagramSection } from './diagram.ts';
import { type Page, type ReportOptions, reporting, titleOf } from './page.ts';
import { alert, data, type Fact, facts, scenarioSettings, section, settings, table } from './parts.ts';
import { PathRecorder, poseColumns, poseSignals } from './path.ts';
import { PlotRecorder, plotList, plotsOf, zoomTools } from './time-plots.ts';

/** More final values than this are easier to read above their plots. */
const MOST_FACTS = 8;

/** Follows one run, and then makes its page. */
export class RunRecorder {
  private compiled?: Compiled;
  private plots = new PlotRecorder([]);
  private path?: PathRecorder;

  constructor(
    private readonly scenario: Scenario,
    private readonly buckets?: number,
  ) {}

  readonly taps: Taps = {
    onStart: ({ compiled, program }) => {
      const pose = poseColumns(program, this.scenario);
      this.compiled = compiled;
      this.plots = new PlotRecorder(plotsOf(program.outputs), this.buckets);
      this.path = pose && new PathRecorder(pose);
    },
    onRows: (rows) => {
      this.plots.envelope.add(rows);
      this.path?.add(rows);
    },
  };

  /** `more` comes between the final values and the plots. */
  page({ stopped, failed, ticks, time, final, units, message, checks }: RunResult, seed = 0, more?: Content): Page {
    // A rig whose device never answers ends before it starts.
    const { scenario, plots, path, compiled = compile(scenario) } = this;
    const { firstTick } = plots.envelope;
    const timeline: Timeline = {
      tickSeconds: compiled.program.tickNs / NS_PER_SECOND,
      firstTick,
      lastTick: firstTick + Math.max(0, plots.envelope.ticks - 1),
    };
    const finals = Object.entries(final).flatMap(([name, value]): Fact[] =>
      Array.isArray(value) ? [] : [[name, value, unitOf(units, name)]],
    );
    const signals = section(
      'Signals',
      `Drag across a plot to zoom them all.${plots.note}`,
      plotList(plots.figures()),
      zoomTools,
    );
    return {
      kind: 'Run',
      title: titleOf(scenario),
      verdict: { text: stopped === 'duration' ? 'finished' : stopped, failed },
      summary: `${count(ticks, 'tick')}, to t = ${readableTime(time)}.`,
      body: [
        markup`<div id="timeline">${data(timeline)}</div>`,
        settings(scenarioSettings(scenario), { seed }),
        alert(message),
        finals.length <= MOST_FACTS && facts(finals),
        checks &&
          section(
            'Checks',
            '',
            table(
              ['Check', 'Result'],
              checks.map((check) => [check.name, [check.status, check.message].filter(Boolean).join('. ')]),
            ),
          ),
        diagramSection(compiled),
        more,
        ticks > 0 && (path ? markup`<div class="beside">${path.section(scenario)}${signals}</div>` : signals),
      ],
    };
  }
}

/**
 * `run`, which also writes a page with the diagram, plots of the logged signals and a robot's path.
 *
 * @example
 * const result = await reportRun(search, { seed: 7, report: 'search.html' });
 */
export function reportRun(scenario: Scenario, options: RunOptions & ReportOptions): Promise<RunResult> {
  const configured = configure(scenario, options.set);
  const recorder = new RunRecorder(configured);
  return reporting(
    options,
    (plain) =>
      run(configured, tapped({ ...plain, set: undefined }, { ...recorder.taps, watch: poseSignals(configured) })),
    (result) => recorder.page(result, options.seed),
  );
}
