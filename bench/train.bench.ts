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
  const data = armData(rows, 1);
  for (const options of [{}, { hidden: [12] }, { hidden: [20] }]) {
    let fit = await fitNetwork(data, options);
    const seconds = await bestSeconds(async () => (fit = await fitNetwork(data, options)), 2);
    ours.push({ seconds, rmse: trueRmse(fit.network, test) });
    show(`Tickwire ${JSON.stringify(options)}`, ours[ours.length - 1]);
  }
  const job = { train: armRows(rows, 1).map(Object.values), test: test.map(Object.values), setups };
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
