import { checkSettings } from '../../engine/errors.ts';
import { count, headed } from '../../engine/format.ts';
import type { HeldOutOutput } from '../../models/training/scores.ts';
import type { Search, Trial } from '../../models/training/search.ts';
import type { Training } from '../../models/training/train.ts';
import { Envelope } from '../envelope.ts';
import type { Markup } from '../markup.ts';
import type { Series } from '../page-data.ts';
import { type Page, type ReportOptions, reporting } from './page.ts';
import { alert, chart, facts, grid, rounded, section, settings, spansDecades, table } from './parts.ts';

const MOST = { outputs: 16, buckets: 1000, points: 1500 };

/** Seven digits are more than a plot shows, and halve the page. */
const short = (values: ArrayLike<number>): number[] => Array.from(values, (value) => Number(value.toPrecision(7)));

function outputSection({ name, unit, targets, predictions, r, rae, rmse }: HeldOutOutput): Markup {
  const [target, predicted] = [targets, predictions].map((numbers) => {
    const envelope = new Envelope([0], MOST.buckets);
    envelope.add({ firstTick: 1, count: numbers.length, width: 1, numbers });
    const { ticks, values } = envelope.samples(0);
    return { x: ticks, y: short(values) };
  });
  const stride = Math.ceil(targets.length / MOST.points);
  const [x, y] = [targets, predictions].map((values) => short(values.filter((_, row) => row % stride === 0)));
  const ends = [Math.min(...target.y), Math.max(...target.y)];
  return section(
    headed(name, unit),
    `On the held-out rows: R ${r.toFixed(5)}, RAE ${rounded(rae)}%, RMSE ${rounded(rmse)}${unit ? ` ${unit}` : ''}.`,
    grid([
      chart('Fit', unit, {
        x: { label: 'held-out row', whole: true },
        y: { label: '' },
        series: [
          { label: 'target', kind: 'line', ...target },
          { label: 'network', kind: 'line', ...predicted },
        ],
      }),
      chart('Regression', stride > 1 ? `one row in ${count(stride)}` : undefined, {
        x: { label: headed('target', unit) },
        y: { label: headed('network', unit) },
        series: [
          { label: 'network', kind: 'points', x, y },
          { label: 'perfect fit', kind: 'line', dashed: true, colour: 7, x: ends, y: ends },
        ],
      }),
    ]),
  );
}

function sizeChart(trials: readonly Trial[], chosen: readonly number[]): Markup {
  const points = (label: string, wanted: (trial: Trial) => boolean): Series => {
    const found = trials.filter(wanted);
    const neurons = found.map(({ hidden }) => hidden.reduce((sum, size) => sum + size, 0));
    return { label, kind: 'points', x: neurons, y: found.map(({ rae }) => rae) };
  };
  const series = [
    points('one layer', ({ hidden }) => hidden.length === 1),
    points('two layers', ({ hidden }) => hidden.length > 1),
    points('chosen', ({ hidden }) => `${hidden}` === `${chosen}`),
  ];
  return chart('Error against size', 'RAE, %, after brief training', {
    x: { label: 'hidden neurons', whole: true },
    y: { label: '', log: spansDecades(trials.map(({ rae }) => rae)) },
    series: series.filter(({ x }) => x.length > 0),
  });
}

function trainingPage(result: Training | Search): Page {
  const { network, hidden, rows, epochs, history, weights, effectiveWeights, warnings, heldOut, holdOut, r, rae } =
    result;
  const names = (channels: readonly { name: string }[]): string => channels.map(({ name }) => name).join(', ');
  const descent = chart('Error by epoch', "mean square, as a share of the targets' variance", {
    x: { label: 'epoch', whole: true },
    y: { label: '', log: spansDecades(history) },
    series: [{ label: 'error', kind: 'line', x: history.map((_, epoch) => epoch + 1), y: history }],
  });
  const { outputs } = heldOut;
  return {
    kind: 'Training',
    title: `A ${[network.inputs.length, ...hidden, network.outputs.length].join('-')} network`,
    summary: `Trained on ${count(rows, 'row')} in ${count(epochs, 'epoch')}, and scored on ${count(heldOut.rows.length, 'row')} before it saw them.`,
    body: [
      settings({ inputs: names(network.inputs), outputs: names(network.outputs), 'held out by': holdOut }),
      warnings.map(alert),
      facts([
        ['R', r.toFixed(5)],
        ['RAE', rounded(rae), '%'],
        ['Hidden neurons', hidden.join(', ') || 'none'],
        ['Weights determined', `${Math.round(effectiveWeights)} of ${weights}`],
      ]),
      outputs.slice(0, MOST.outputs).map(outputSection),
      section('Training', '', grid([descent, 'trials' in result && sizeChart(result.trials, hidden)])),
      outputs.length > 1 &&
        section(
          'Held-out scores',
          '',
          table(
            ['Output', 'R', 'RAE (%)', 'RMSE'],
            outputs.map((each) => [
              headed(each.name, each.unit),
              each.r.toFixed(5),
              rounded(each.rae),
              rounded(each.rmse),
            ]),
          ),
        ),
    ],
  };
}

/**
 * Runs `train` or `searchShapes`, and writes a page with the fit, the regression and the error by epoch and by size.
 *
 * @example
 * await reportTraining(() => train(data, { hidden: [8] }), { report: 'fit.html' });
 */
export const reportTraining = <Result extends Training | Search>(
  training: () => Result | Promise<Result>,
  options: ReportOptions,
): Promise<Result> => reporting(checkSettings('report', options, 'report title'), training, trainingPage);
