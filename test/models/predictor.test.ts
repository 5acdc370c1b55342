import { budget, grid, paperRows, predictBudget, trainPredictor } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, assertRefused } from '../support.ts';

test('with no obstacle, the labels are the 95% points that SciPy gives', async () => {
  const label = (rows, ...key) =>
    rows.find(({ size, obstacles, x, y }) => `${[size, obstacles, x, y]}` === `${key}`).steps;
  const [random, onward] = [await paperRows({ sizes: [4] }), await paperRows({ sizes: [3], policy: 'no-step-back' })];
  assert.equal([random.length, label(random, 4, 0, 0, 2), label(onward, 3, 0, 2, 2)], [45, 72, 24]);
});

test('a label mixes every placement that leaves the target reachable', async () => {
  const { steps, smoothSteps } = (await paperRows({ sizes: [3] })).find(
    ({ obstacles, x, y }) => `${[obstacles, x, y]}` === '2,1,2',
  );
  const cells = [1, 2, 3, 4, 5, 6, 8].map((cell) => [cell % 3, Math.floor(cell / 3)]);
  const survivals = cells.flatMap((one, index) =>
    cells.slice(0, index).flatMap((other) => {
      const isFree = (x, y) => x >= 0 && x < 3 && y >= 0 && y < 3 && ![one, other].some(([u, v]) => u === x && v === y);
      let mass = [1, 0, 0, 0, 0, 0, 0, 0, 0];
      const left = Array.from({ length: steps }, () => {
        const next = mass.map(() => 0);
        for (const [cell, share] of mass.entries()) {
          const [x, y] = [cell % 3, Math.floor(cell / 3)];
          const ways = [
            [x + 1, y],
            [x - 1, y],
            [x, y + 1],
            [x, y - 1],
          ].filter(([u, v]) => isFree(u, v));
          for (const [u, v] of ways) next[3 * v + u] += share / ways.length;
        }
        mass = next.with(7, 0);
        return mass.reduce((sum, share) => sum + share);
      });
      // Walled in, the walk vanishes at once. Walled off from the target, it never ends.
      return left[0] === 0 || left.at(-1) > 0.999 ? [] : [left];
    }),
  );
  const mean = (at) => survivals.reduce((sum, left) => sum + left.at(at), 0) / survivals.length;
  assert.ok(mean(-2) > 0.05 && mean(-1) <= 0.05);
  assertNear(smoothSteps, steps - 1 + (2 * (mean(-3) - 0.05)) / (mean(-3) - mean(-1)), 1e-6);
});

test('the shipped predictors are close to fresh labels, and to the exact answer on 8×8', async () => {
  for (const policy of ['random-walk', 'no-step-back']) {
    for (const { size, obstacles, x, y, steps } of (await paperRows({ policy, sizes: [4] })).filter(
      (_, row) => row % 11 === 0,
    ))
      assertNear((await predictBudget({ policy, size, obstacles, target: [x, y] })).steps, steps, 2);
    const worst = await predictBudget({ policy, size: 8, obstacles: 0 });
    const exact = await budget({ policy, map: grid({ size: 8, target: [7, 7] }), confidence: 0.95 });
    assertNear([...worst.target, worst.steps / exact.steps], [7, 7, 1], 0.01);
    assert.ok(worst.mAh > exact.mAh);
  }
});

test('a predictor is scored on the whole labels, whatever it was trained on', async () => {
  const rows = (await paperRows({ sizes: [3, 4] })).map((row) => {
    const steps = 11 * (row.x + row.y) + 2 * row.size;
    return { ...row, steps, smoothSteps: steps + 0.75 };
  });
  const { rmse, rounded, heldOut } = await trainPredictor(rows, { shapes: 1, largest: [3, 0], workers: 1 });
  assertNear([heldOut.rmse, rmse, rounded.rmse], [0, 0.75, 0], 0.02);
});

test('a predictor refuses what it was not trained on', async () => {
  await assertRefused(() => predictBudget({ size: 9, obstacles: 1 }), /grid sizes 3 to 8, not 9/);
  await assertRefused(() => predictBudget({ size: 5, obstacles: 3 }), /0 to 2 obstacles, not 3/);
  await assertRefused(() => predictBudget({ size: 5, obstacles: 1, target: [5, 0] }), /outside the 5×5 map/);
  await assertRefused(() => predictBudget({ size: 5, obstacles: 1, confidence: 0.99 }), /only a confidence of 0.95/);
  await assertRefused(() => predictBudget({ size: 5, obstacles: 1, policy: 'depth-first' }), /only for random-walk/);
});

test.run();
