import { dataSet, evaluateNetwork } from 'tickwire/models';
import { seededRandom } from '../models/training/random.ts';

const NOISE = 0.05;

/** MacKay's two-link robot arm. */
export function armRows(count, seed, noise = NOISE) {
  const random = seededRandom(seed);
  const normal = () => noise * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: count }, () => {
    const a = (0.453 + 1.479 * random()) * (random() < 0.5 ? -1 : 1);
    const b = 0.534 + 2.608 * random();
    return {
      a,
      b,
      y1: 2 * Math.cos(a) + 1.3 * Math.cos(a + b) + normal(),
      y2: 2 * Math.sin(a) + 1.3 * Math.sin(a + b) + normal(),
    };
  });
}

export const armData = (count, seed) => dataSet(armRows(count, seed), { inputs: ['a', 'b'], outputs: ['y1', 'y2'] });

/** The model's own error, on points without noise. */
export function trueRmse(network, points = armRows(4000, 999, 0)) {
  const squares = points.reduce((sum, { a, b, y1, y2 }) => {
    const predicted = evaluateNetwork(network, [a, b]);
    return sum + (predicted.y1 - y1) ** 2 + (predicted.y2 - y2) ** 2;
  }, 0);
  return Math.sqrt(squares / points.length / 2);
}

/** The expected sum of squared errors on 200 new points, of which the noise gives 1.0. */
export const expectedSse = (network) => 400 * (trueRmse(network) ** 2 + NOISE ** 2);
