import { fitNetwork } from 'tickwire/models';
import { armData, armRows, trueRmse } from '../test/robot-arm.ts';
import { bestSeconds, compare, heading, runPeer } from './measure.ts';

interface Point {
  seconds: number;
  rmse: number;
}

const lbfgs = (neurons: number, iterations: number, alpha: number) => ({
  solver: 'lbfgs',
  activation: 'tanh',
  hidden_layer_sizes: [neurons],
  max_iter: iterations,
  alpha,
  tol: 1e-9,
});
const ADAM = [{}, { activation: 'tanh', hidden_layer_sizes: [20], learning_rate_init: 0.01, tol: 1e-6 }];
const SETUPS = new Map([
  [
    500,
    [
      ...ADAM,
      ...[12, 20].flatMap((neurons) => [
        lbfgs(neurons, 200, 1e-4),
        ...[1e-4, 0.01, 0.1].map((alpha) => lbfgs(neurons, 2000, alpha)),
      ]),
    ],
  ],
  [50_000, [...ADAM, lbfgs(20, 200, 1e-4), lbfgs(20, 1000, 0.01)]],
]);

const test = armRows(4000, 999, 0);
const show = (label: string, { seconds, rmse }: Point): void =>
  console.log(`  ${rmse.toFixed(5)}  ${seconds.toFixed(3).padStart(7)} s  ${label}`);

for (const [rows, setups] of SETUPS) {
  heading(`Robot arm, ${rows} noisy rows: RMSE on 4,000 new noise-free points, and time to fit on one core`);
  const ours: Point[] = [];
  // On few rows the luck of the noise outweighs the method, so both sides are averaged over several draws.
  const seeds = rows < 10_000 ? [1, 2, 3, 4, 5] : [1];
  // Each side gets as many set-ups as the other. Ours start with the default.
  for (const neurons of [10, 12, 16, 20, 8, 9, 11, 13, 14, 18].slice(0, setups.length)) {
    const options = { hidden: [neurons] };
    const mean = { seconds: 0, rmse: 0 };
    for (const seed of seeds) {
      const data = armData(rows, seed);
      mean.rmse += trueRmse((await fitNetwork(data, options)).network, test) / seeds.length;
      mean.seconds += (await bestSeconds(() => fitNetwork(data, options), 1)) / seeds.length;
    }
    ours.push(mean);
    show(`Tickwire ${JSON.stringify(options)}`, mean);
  }
  const draws = seeds.map((seed) => armRows(rows, seed).map(Object.values));
  const job = { draws, test: test.map(Object.values), setups };
  const theirs: Point[] | undefined = runPeer('train_sklearn.py', 'sklearn', job);
  for (const [index, point] of theirs?.entries() ?? []) show(`MLPRegressor ${JSON.stringify(setups[index])}`, point);
  const best = theirs?.reduce((a, b) => (b.rmse < a.rmse ? b : a));
  const asGood = ours.filter(({ rmse }) => rmse <= (best?.rmse ?? Infinity));
  compare(
    "fits a second at MLPRegressor's best error",
    1 / Math.min(...asGood.map(({ seconds }) => seconds)),
    best && 1 / best.seconds,
    2,
  );
}
