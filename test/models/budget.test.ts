import { join } from 'node:path';
import fc from 'fast-check';
import { asciiMap, budget, grid, heatMapSvg, heatMapText, loadMap } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { reachableCells } from '../../blocks/robot/grid-map.ts';
import { WALKS } from '../../blocks/robot/walks.ts';
import { exactSolver } from '../../models/budget/exact.ts';
import { assertNear, assertRefused, dataFolder, testWithData } from '../support.ts';

async function assertRow(map, policy, mean, point95, point99) {
  const [at95, at99] = [await budget({ map, policy, confidence: 0.95 }), await budget({ map, policy })];
  assert.equal([at95.steps, at99.steps], [point95, point99]);
  assertNear(at99.meanSteps, mean, 6e-4);
}

// Computed with SciPy, by stepping each walk's chain.
test('the mean, 95% point and 99% point on open grids', async () => {
  for (const [size, policy, x, y, ...figures] of [
    [4, 'random-walk', 0, 2, 22.0, 72, 112],
    [5, 'random-walk', 1, 2, 23.8, 79, 127],
    [6, 'random-walk', 1, 2, 33.017, 127, 213],
    [6, 'random-walk', 1, 3, 48.028, 152, 238],
    [3, 'no-step-back', 2, 2, 9.429, 24, 36],
    [5, 'no-step-back', 2, 3, 21.448, 57, 85],
    [5, 'no-step-back', 1, 4, 28.033, 79, 119],
    [5, 'no-step-back', 2, 1, 16.084, 51, 79],
    [6, 'no-step-back', 3, 4, 37.791, 99, 149],
    [6, 'random-walk', 5, 5, 141.939, 388, 586],
    [6, 'no-step-back', 5, 5, 72.554, 200, 302],
  ])
    await assertRow(grid({ size, target: [x, y] }), policy, ...figures);
});

testWithData('the same on the rooms and the warehouse', async () => {
  for (const [name, policy, x, y, ...figures] of [
    ['room-32-32-4', 'random-walk', 30, 30, 10659.637, 28866, 43516],
    ['room-32-32-4', 'no-step-back', 30, 30, 2803.13, 7592, 11446],
    ['warehouse-10-20-10-2-1', 'random-walk', 80, 31, 58894.223, 170637, 260721],
    ['warehouse-10-20-10-2-1', 'no-step-back', 80, 31, 6539.274, 18701, 28505],
  ])
    await assertRow(
      loadMap(join(dataFolder, `maps/${name}.map`), { start: [1, 1], target: [x, y] }),
      policy,
      ...figures,
    );
});

/** The quantile of a whole-number cost, with nothing shared with the solver. */
function bruteForce({ rows, start }, target, mayStepBack, costs, confidence) {
  const waiting = [new Map([[`${start},0,1`, 1]])];
  for (let cost = 0, ended = 0; ; cost++) {
    for (const [key, chance] of waiting[cost] ?? []) {
      const [x, y, facing, isFirst] = key.split(',').map(Number);
      if (x === target[0] && y === target[1]) {
        ended += chance;
        continue;
      }
      const open = [
        [x + 1, y, 0],
        [x, y + 1, 1],
        [x - 1, y, 2],
        [x, y - 1, 3],
      ].filter(([u, v]) => rows[v]?.[u] === '.');
      const ways = open.filter(([, , way]) => mayStepBack || isFirst || open.length === 1 || way !== (facing + 2) % 4);
      for (const way of ways) {
        const later = cost + costs[[0, 1, 2, 1][(way[2] - facing + 4) % 4]];
        waiting[later] ??= new Map();
        waiting[later].set(`${way},0`, (waiting[later].get(`${way},0`) ?? 0) + chance / ways.length);
      }
    }
    if (ended >= confidence - 1e-12) return cost;
  }
}

test('on any map, steps are exact and charge is never low, nor high by more than three moves', () => {
  const rowsOf = (width) =>
    fc.array(fc.string({ unit: fc.constantFrom(...'....#'), minLength: width, maxLength: width }), {
      minLength: 1,
      maxLength: 5,
      size: 'max',
    });
  const property = fc.property(
    fc.integer({ min: 2, max: 6 }).chain(rowsOf),
    fc.nat(),
    fc.nat(),
    fc.boolean(),
    fc.constantFrom(0.1, 0.5, 0.75, 0.95, 0.99, 0.999),
    fc.constantFrom([2, 3, 4], [1, 3, 4], [3, 3, 3]),
    (rows, from, to, mayStepBack, confidence, moves) => {
      const width = rows[0].length;
      const map = { rows, start: [from % width, (from >> 8) % rows.length] };
      const cells = reachableCells(map);
      fc.pre(cells.length > 1);
      const cell = cells[1 + (to % (cells.length - 1))];
      const target = [cell % width, Math.floor(cell / width)];
      const tariffs = { mAh: { moves, ends: 0, scatter: 0 } };
      const solved = exactSolver(map, cells, WALKS[mayStepBack ? 'random-walk' : 'no-step-back'], {
        tariffs,
        confidence,
      })(cell);
      assert.is(solved('steps').quantile, bruteForce(map, target, mayStepBack, [1, 1, 1], confidence));
      const excess = solved('mAh').quantile - bruteForce(map, target, mayStepBack, moves, confidence);
      assert.ok(excess > -1e-9 && excess <= 3 * moves[2], `over by ${excess}`);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('walks that are certain of their length: a corridor and a ring', async () => {
  const corridor = await budget({ map: grid({ size: [2000, 1], target: [1999, 0] }), policy: 'no-step-back' });
  assertNear([corridor.steps, corridor.meanSteps, corridor.seconds / (1999 * 4)], [1999, 1999, 1], 0.005);
  const ring = asciiMap('S T .\n. # .\n. . .');
  const [half, all] = await Promise.all(
    [0.5, 0.51].map((confidence) => budget({ map: ring, policy: 'no-step-back', confidence })),
  );
  assertNear([half.steps, all.steps, all.meanSteps], [1, 7, 4], 1e-9);
});

test('a walk that is held to aisles of one length ends only on certain steps', async () => {
  const rows = Array.from({ length: 13 }, (_, y) => (y % 3 ? '.##'.repeat(4) : '...'.repeat(4)).concat('.'));
  const map = asciiMap(rows.join('\n'), { target: [10, 12] });
  const { steps } = await budget({ map, policy: 'no-step-back' });
  assert.is(steps, bruteForce(map, map.target, false, [1, 1, 1], 0.99));
});

test("the Create 2's moves cost what the paper measured", async () => {
  const { moves, steps, paperMAh } = await budget({ map: grid({ size: 2, target: [1, 1] }) });
  assertNear([moves.straight.seconds, moves.quarterTurn.seconds, moves.aboutTurn.seconds], [4, 5.976, 7.951], 0.03);
  assertNear([moves.quarterTurn.mAh, paperMAh / steps], [0.669792, 0.669792], 0.002);
});

test('go or no-go agrees with the budget', async () => {
  for (const [size, confidence] of [
    [3, 0.9],
    [6, 0.99],
    [20, 0.5],
  ]) {
    const map = grid({ size, target: [size - 1, 1] });
    const { mAh } = await budget({ map, confidence });
    const [enough, short] = await Promise.all(
      [1.0001, 0.9].map((share) => budget({ map, confidence, charge: `${mAh * share} mAh` })),
    );
    assert.equal(
      [enough.go, enough.chance >= confidence, short.go, short.chance < confidence],
      [true, true, false, true],
    );
    assertNear(short.reserve / mAh, -0.1, 1e-3);
  }
});

test('with no target, every cell has the budget that it has alone', async () => {
  const drawing = 'S . . # .\n. # . # .\n. . . . #';
  const whole = await budget({ map: asciiMap(drawing), charge: '20 mAh', curve: true });
  assert.equal(
    [whole.reachable, whole.unreachable, whole.heatMap.worst, whole.heatMap.mAh[0][4]],
    [9, 2, [3, 2], null],
  );
  const targets = whole.heatMap.steps.flatMap((row, y) => row.flatMap((steps, x) => (steps ? [[x, y]] : [])));
  const alone = await Promise.all(
    targets.map((target) => budget({ map: asciiMap(drawing, { target }), charge: '20 mAh' })),
  );
  assertNear(
    targets.map(([x, y]) => whole.heatMap.mAh[y][x]),
    alone.map(({ mAh }) => mAh),
  );
  assert.is(whole.steps, Math.max(...alone.map(({ steps }) => steps)));
  assertNear(whole.chanceAnywhere, alone.reduce((sum, { chance }) => sum + chance, 0) / 8);
  assertNear([whole.curve[0].chance, whole.curve[100].chance], [0, 0.99], 1e-4);
  assert.match(heatMapText(whole.heatMap)[1], /^ +0 +S +\d+ +\d+ +# +\?$/);
  assert.match(heatMapSvg(whole.heatMap), `<title>3,2: ${Math.ceil(whole.mAh)} mAh, ${whole.steps} steps</title>`);
});

test('a robot too fast for its tick and cells to stop on them gets no budget', async () => {
  const map = grid({ size: 5, target: [4, 4] });
  await assertRefused(() => budget({ map, speed: 0.3, tick: '1 s' }), /strays from cells of 0.4 m/);
  await assertRefused(() => budget({ map: { ...map, cellSize: 0.02 }, speed: 0.3 }), /strays from cells of 0.02 m/);
  assert.is((await budget({ map, speed: 0.3, tick: '100 ms' })).steps, (await budget({ map })).steps);
});

test('bad questions are refused', async () => {
  const map = grid({ size: 3 });
  await assertRefused(() => budget({ map, confidence: 95 }), /write 0.95/);
  await assertRefused(() => budget({ map, charge: '300' }), /needs its unit/);
  await assertRefused(() => budget({ map, policy: 'randomwalk' }), /Did you mean "random-walk"/);
  await assertRefused(() => budget({ map, robot: 'rover', speed: 0.3 }), /cannot drive this search/);
  await assertRefused(() => budget({ map: grid({ size: 1 }) }), /walled in/);
  await assertRefused(() => budget({ map: grid({ size: 100 }) }), /10,000 cells/, /Give a target/);
  await assertRefused(() => budget({ map: grid({ size: 400, target: [1, 1] }) }), /limit for a budget is 100,000/);
});

test.run();
