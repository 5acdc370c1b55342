import { FIRST_PARAM_SLOT, SEED_SLOT } from '../../engine/compile/program.ts';
import { count, evenlyPicked, headed, readableTime, shortNumber, unitOf } from '../../engine/format.ts';
import { compile, type RunOptions, type RunResult, run, type Scenario, type Simulation } from '../../engine/index.ts';
import { NS_PER_SECOND, tickClock } from '../../engine/time.ts';
import { configure } from '../../models/settings.ts';
import { type Content, markup } from '../markup.ts';
import { paramsIn, type Taps, tapped } from '../observe.ts';
import type { Timeline } from '../page-data.ts';
import { diagramSection } from './diagram.ts';
import { type Page, type ReportOptions, reporting, titleOf } from './page.ts';
import { alert, data, type Fact, facts, scenarioSettings, section, settings, table } from './parts.ts';
import { PathRecorder, poseColumns, poseSignals } from './path.ts';
import { PlotRecorder, plotList, plotsOf, zoomTools } from './time-plots.ts';

/** More final values than this are easier to read above their plots. */
const MOST_FACTS = 8;
const MOST_RETUNES = 24;

/** The seed, and the parameters that a snapshot has given other values than the scenario's. */
function startingValues({ program, state }: Simulation): { params: object; seed: number } {
  const params = program.params.flatMap(({ name, unit = '', value }, index) => {
    const held = state[FIRST_PARAM_SLOT + index];
    return held === value ? [] : [[name, `${shortNumber(held)} ${unit}`.trim()]];
  });
  return { params: Object.fromEntries(params), seed: state[SEED_SLOT] };
}

function retunesSection({ program, retunes }: Simulation): Content {
  const secondsAt = tickClock(program.tickNs);
  const rows = retunes.flatMap(({ tick, patches }) =>
    patches.map(({ path: [, name], value }) => {
      const unit = typeof value === 'number' ? program.params.find((each) => each.name === name)?.unit : undefined;
      return [headed(`${name}`, unit), secondsAt(tick), value];
    }),
  );
  const some = evenlyPicked(rows, MOST_RETUNES);
  const part = some.length < rows.length ? ` The table has ${some.length} of ${count(rows.length, 'change')}.` : '';
  const note = `The values at the top of the page are those that the run began with.${part}`;
  return rows.length > 0 && section('Retunes', note, table(['Parameter', 'From t (s)', 'Value'], some));
}

/** Follows one run, and then makes its page. */
export class RunRecorder {
  private simulation?: Simulation;
  private starting?: ReturnType<typeof startingValues>;
  private plots = new PlotRecorder([]);
  private path?: PathRecorder;

  constructor(
    private readonly scenario: Scenario,
    private readonly buckets?: number,
  ) {}

  readonly taps: Taps = {
    onStart: (simulation) => {
      const { program } = simulation;
      const pose = poseColumns(program, this.scenario);
      [this.simulation, this.starting] = [simulation, startingValues(simulation)];
      this.plots = new PlotRecorder(plotsOf(program.outputs), this.buckets);
      this.path = pose && new PathRecorder(pose);
    },
    onRows: (rows) => {
      this.plots.envelope.add(rows);
      this.path?.add(rows);
    },
  };

  /** `more` comes between the final values and the plots. */
  page({ stopped, failed, ticks, time, final, units, message, checks }: RunResult, more?: Content): Page {
    // A rig whose device never answers ends before it starts.
    const { scenario, plots, path, simulation } = this;
    const compiled = simulation?.compiled ?? compile(scenario);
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
        settings({ ...scenarioSettings(scenario), ...this.starting?.params }, { seed: this.starting?.seed }),
        alert(message),
        ticks > 0 && finals.length <= MOST_FACTS && facts(finals),
        checks &&
          section(
            'Checks',
            '',
            table(
              ['Check', 'Result'],
              checks.map((check) => [check.name, [check.status, check.message].filter(Boolean).join('. ')]),
            ),
          ),
        simulation && retunesSection(simulation),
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
      run(
        configured,
        tapped(
          { ...plain, set: paramsIn(plain.set, configured) },
          { ...recorder.taps, watch: poseSignals(configured, plain) },
        ),
      ),
    (result) => recorder.page(result),
  );
}
