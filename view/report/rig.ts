import { count } from '../../engine/format.ts';
import type { Scenario } from '../../engine/index.ts';
import { readRecording } from '../../hw/recording.ts';
import { type ReplayOptions, type ReplayResult, replay } from '../../hw/replay.ts';
import { type RigOptions, rig } from '../../hw/rig.ts';
import type { RigFrame, RigResult, SessionOutputs } from '../../hw/session.ts';
import { configure } from '../../models/settings.ts';
import type { Content } from '../markup.ts';
import { tapped } from '../observe.ts';
import { Histogram } from './histogram.ts';
import { type Page, type ReportOptions, reporting } from './page.ts';
import { alert, facts, grid, rounded, section, settings } from './parts.ts';
import { RunRecorder } from './run.ts';
import { BUCKETS_IN_PAGE, type Plot, PlotRecorder, plotList, plotsOf, zoomTools } from './time-plots.ts';

const LATENESS: Plot = { title: 'Lateness by tick', unit: 'ms', lines: [{ label: 'lateness', column: 0 }] };

/** Follows a rig, live or replayed: what a run's page has, each live sensor beside its model, and the ticks' lateness. */
class RigRecorder {
  private readonly run: RunRecorder;
  private readonly lateness = new PlotRecorder([LATENESS], BUCKETS_IN_PAGE * 0.1);
  private readonly spread = new Histogram();
  private compared!: PlotRecorder;
  private sensors: readonly string[] = [];
  /** The lateness, then each element of each sensor as measured and as modelled. */
  private row = new Float64Array();

  constructor(scenario: Scenario) {
    this.run = new RunRecorder(scenario, BUCKETS_IN_PAGE * 0.45);
  }

  listening<Options extends SessionOutputs>(options: Options): Options {
    const own: SessionOutputs = {
      onStart: (simulation, wiring) => {
        const ports = simulation.compiled.marks.filter(
          ({ name, role }) => role === 'sensor' && wiring.live.includes(name),
        );
        const plots = plotsOf(ports).map(({ lines, ...plot }) => ({
          ...plot,
          lines: lines.flatMap(({ label, column }, colour) =>
            ['measured', 'model'].map((source, place) => ({
              label: `${label.slice(plot.title.length)} ${source}`.trim(),
              column: 1 + 2 * column + place,
              dashed: place === 1,
              colour: lines.length > 1 ? colour : place,
            })),
          ),
        }));
        this.sensors = ports.map(({ name }) => name);
        this.row = new Float64Array(1 + 2 * ports.flatMap(({ units }) => units).length);
        this.compared = new PlotRecorder(plots, BUCKETS_IN_PAGE * 0.45);
        options.onStart?.(simulation, wiring);
      },
      onTick: (frame) => {
        this.add(frame);
        options.onTick?.(frame);
      },
    };
    return { ...tapped({ ...options, ...own }, this.run.taps), compare: true };
  }

  private add({ tick, lateness, measured, modelled }: RigFrame): void {
    const { row } = this;
    let column = 0;
    row[column++] = lateness;
    for (const name of this.sensors) {
      const model = [modelled[name]].flat();
      for (const [element, value] of [measured[name]].flat().entries()) {
        row[column++] = value;
        row[column++] = model[element] ?? Number.NaN;
      }
    }
    for (const { envelope } of [this.lateness, this.compared])
      envelope.add({ firstTick: tick, count: 1, width: row.length, numbers: row });
    this.spread.add(lateness);
  }

  private sections({ late, stale, badFrames, lateness, live, simulated, modelFault }: RigResult): Content {
    if (this.spread.total === 0) return '';
    const wiring = settings({ live: live.join(', ') || undefined, simulated: simulated.join(', ') || undefined });
    return [
      this.sensors.length > 0 &&
        section(
          'Model against measurement',
          `The model is given the same commands.${this.compared.note}`,
          [
            wiring,
            alert(modelFault && `The model stopped, and the run went on. ${modelFault.message}`),
            plotList(this.compared.figures()),
          ],
          zoomTools,
        ),
      section('Timing', `How long after its deadline each tick began.${this.lateness.note}`, [
        facts([
          ['Median', rounded(lateness.median), 'ms'],
          ['99th percentile', rounded(lateness.p99), 'ms'],
          ['Worst', rounded(lateness.max), 'ms'],
          ['Late ticks', count(late)],
          ['Stale ticks', count(stale)],
          ['Bad frames', count(badFrames)],
        ]),
        grid([this.lateness.figures(), this.spread.chart('Lateness', 'ms', 'ticks')]),
      ]),
    ];
  }

  page(kind: string, result: RigResult): Page {
    return { ...this.run.page(result, this.sections(result)), kind };
  }
}

/** `rig`, which also writes a run's page with each live sensor beside its model, and the ticks' lateness. */
export function reportRig(scenario: Scenario, options: RigOptions & ReportOptions): Promise<RigResult> {
  const recorder = new RigRecorder(configure(scenario, options.set));
  return reporting(
    options,
    (plain) => rig(scenario, recorder.listening(plain)),
    (result) => recorder.page(options.emulate ? 'Emulated rig' : 'Rig', result),
  );
}

/** The same page from a recording. */
export async function reportReplay(
  scenario: Scenario,
  recording: string,
  options: ReplayOptions & ReportOptions,
): Promise<ReplayResult> {
  const { header } = await readRecording(recording);
  const recorder = new RigRecorder(configure(scenario, { ...header.set, ...options.set }));
  return reporting(
    options,
    (plain) => replay(scenario, recording, recorder.listening(plain)),
    (result) => recorder.page('Replay', result),
  );
}
