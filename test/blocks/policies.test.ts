import fc from 'fast-check';
import { memory, op, run, scenario, start, vary } from 'tickwire';
import { sweep } from 'tickwire/batch';
import { depthFirst, isExit, qLearning, turned } from 'tickwire/blocks';
import { asciiMap, budget, grid } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { reachableCells } from '../../blocks/robot/grid-map.ts';
import { walker } from '../../blocks/robot/walker.ts';
import search from '../../scenarios/create2-search.ts';
import { assertNear, assertRefused, testWith } from '../support.ts';

const ROOMS = `
  S . . # . .
  . # . # . #
  . # . . . .
  . . . # . T`;
const mission = (map, policy) => vary(search, (draft) => Object.assign(draft, { map, options: { policy } }));

function route(map, policy, steps, seed = 0) {
  const simulation = start(scenario({ diagram: () => walker(map, policy)() }), { seed });
  return Array.from({ length: steps }, () => simulation.advance() && simulation.values.cell);
}

/** Goes to the neighbour that it has visited least, and draws lots for the first one that it looks at. */
const leastVisited = {
  state: ({ rows }) => ({ visits: memory(rows.length * rows[0].length) }),
  choose({ map, cell, exits, random }, { visits }) {
    const width = map.rows[0].length;
    let best = { direction: 0, count: 1e9 };
    for (const turns of [0, 1, 2, 3]) {
      const direction = turned(op.floor(op.mul(random, 4)), turns);
      const count = visits.at(op.add(cell, op.table([1, width, -1, -width], direction)));
      const isBetter = op.and(isExit(exits, direction), op.lt(count, best.count));
      best = {
        direction: op.select(isBetter, direction, best.direction),
        count: op.select(isBetter, count, best.count),
      };
    }
    return { direction: best.direction, next: { visits: visits.set(cell, op.add(visits.at(cell), 1)) } };
  },
};

test('depth-first sees all n cells and is home after 2(n − 1) steps, round after round', () => {
  const row = fc.string({ unit: fc.constantFrom(...'...#'), minLength: 5, maxLength: 5 });
  const property = fc.property(fc.array(row, { minLength: 2, maxLength: 5 }), (rows) => {
    const map = { rows, start: [2, 1] };
    const cells = reachableCells(map);
    fc.pre(cells.length > 1);
    const round = 2 * (cells.length - 1);
    const visited = route(map, depthFirst(), 2 * round);
    for (const part of [visited.slice(0, round), visited.slice(round)])
      assert.equal([[...new Set(part)].sort(), part.at(-1)], [[...cells].sort(), 7]);
  });
  fc.assert(property, { seed: 2, numRuns: 25 });
});

test('Q-learning rehearsed enough takes a shortest path, whatever its settings', async () => {
  for (const options of [{}, { rate: 0.5, discount: 0.95 }]) {
    const { steps, method } = await budget({ map: asciiMap(ROOMS), policy: qLearning({ episodes: 300, ...options }) });
    assert.equal([steps, method], [8, 'exact']);
  }
  await assertRefused(() => budget({ map: grid({ size: 3 }), policy: qLearning({ episodes: 5 }) }), /Give a target/);
  await assertRefused(() => qLearning({ rate: 0 }), /rate must be above 0/);
});

test('Q-learning that always explores is a random walk', async () => {
  const { meanSteps, interval } = await budget({
    map: grid({ size: 4, target: [0, 2] }),
    policy: qLearning({ exploration: 1 }),
    confidence: 0.95,
  });
  assertNear(meanSteps, 22, 1);
  assert.ok(interval.steps[0] <= 72 && interval.steps[1] >= 72 && interval.steps[1] < 80);
});

testWith('cc')('policies with indexed state give the same rows on both back ends, in refilled lanes', async () => {
  for (const policy of ['depth-first', 'q-learning', leastVisited]) {
    const rows = { js: [], native: [] };
    const onRooms = mission(asciiMap(ROOMS), policy);
    for (const backend of ['js', 'native'])
      await sweep(onRooms, { seeds: 80, workers: 1, backend, onRow: (row) => rows[backend].push(row) });
    assert.equal(rows.native, rows.js);
    assert.ok(rows.js.every(({ stopped }) => stopped === 'found'));
    if (policy === leastVisited)
      assert.equal((await run(onRooms, { seed: 9, backend: 'native' })).final, rows.js[9].final);
  }
});

test("the depth-first budget is the mission's own cost", async () => {
  const map = asciiMap(ROOMS);
  const [{ steps, mAh }, { final }] = [
    await budget({ map, policy: 'depth-first' }),
    await run(mission(map, 'depth-first')),
  ];
  assert.equal([steps, mAh], [final.steps, final.used]);
});

test("a user's policy gets a budget that covers its missions", async () => {
  const map = asciiMap(ROOMS);
  const { mAh, method, interval } = await budget({ map, policy: leastVisited, confidence: 0.9 });
  let within = 0;
  await sweep(mission(map, leastVisited), {
    seeds: 3000,
    workers: 1,
    onRow: ({ final }) => (within += final.used <= mAh),
  });
  assert.equal([method, interval.mAh[1]], ['simulated', mAh]);
  assertNear(within / 3000, 0.91, 0.027);
});

test('a policy that drives into a wall, or never arrives, is named', async () => {
  const map = asciiMap(ROOMS);
  const headlong = { choose: () => ({ direction: 0 }) };
  assert.match((await run(mission(map, headlong))).message, /direction 0, which is not one of the cell's exits/);
  await assertRefused(() => budget({ map, policy: headlong }), /not one of the cell's exits/);
  const pacing = { choose: ({ cell }) => ({ direction: op.mul(cell, 2) }) };
  await assertRefused(() => budget({ map, policy: pacing }), /did not reach the cell 5,3/);
  const dithering = { choose: ({ cell, random }) => ({ direction: op.mul(cell, 2, op.gt(random, 0)) }) };
  await assertRefused(() => budget({ map, policy: dithering }), /did not reach the cell 5,3 .* runs/);
});

test.run();
