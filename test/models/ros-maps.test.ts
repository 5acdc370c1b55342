import { join, resolve } from 'node:path';
import { PNG } from 'pngjs';
import { budget, loadMap } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, dataFolder, folderWith, testWithData } from '../support.ts';

/** Two pixels to a cell: free, one unknown pixel and free, above free, free and one occupied pixel. */
const GREYS = [
  [254, 254, 254, 205, 254, 254],
  [254, 254, 254, 254, 254, 254],
  [254, 254, 254, 254, 0, 254],
  [254, 254, 254, 254, 254, 254],
].flat();
const ROWS = ['.#.', '..#'];
const KEYS = {
  image: 'a.img',
  resolution: 0.2,
  origin: '[-0.6, -0.2, 0]',
  negate: 0,
  occupied_thresh: 0.65,
  free_thresh: 0.196,
};
const pgm = (greys) => Buffer.concat([Buffer.from('P5\n# made up\n6 4\n255\n'), Buffer.from(greys)]);
const png = (pixelOf) =>
  PNG.sync.write(Object.assign(new PNG({ width: 6, height: 4 }), { data: Buffer.from(GREYS.flatMap(pixelOf)) }));

function loaded(image, keys = {}, placement = {}) {
  const lines = Object.entries({ ...KEYS, ...keys }).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${value}`,
  );
  return loadMap(join(folderWith({ 'a.yaml': lines.join('\r\n'), 'a.img': image }), 'a.yaml'), placement);
}

test('every kind of image gives the same cells, and the start is at the origin', () => {
  const deep = Buffer.concat([Buffer.from('P5 6 4 65535\n'), Buffer.from(GREYS.flatMap((grey) => [grey, grey]))]);
  for (const image of [
    pgm(GREYS),
    `P2\r\n6 4\r\n255\r\n${GREYS.join(' ')}`,
    deep,
    png((grey) => [grey, grey, grey, 255]),
  ])
    assert.equal(loaded(image), { rows: ROWS, cellSize: 0.4, start: [1, 1], target: undefined });
  assert.equal(loadMap(resolve('test/fixtures/ros-map.yaml')).rows, ROWS);
});

test("the file's own thresholds and mode decide", () => {
  assert.equal(loaded(pgm(GREYS), { free_thresh: 0.25 }).rows, ['...', '..#']);
  assert.equal(loaded(pgm(GREYS.map((grey) => 255 - grey)), { negate: 1 }).rows, ROWS);
  assert.equal(
    loaded(
      png((grey) => (grey === 205 ? [255, 255, 255, 0] : [grey, grey, grey, 255])),
      { mode: 'scale' },
    ).rows,
    ROWS,
  );
  assert.equal(loaded(pgm(GREYS.map((grey) => ({ 254: 0, 205: 255, 0: 100 })[grey])), { mode: 'raw' }).rows, ROWS);
});

test('a cell is blocked by any pixel that it touches', () => {
  assert.equal(loaded(pgm(GREYS), {}, { cellSize: '30 cm' }).rows, ['..#.', '..##']);
});

test('a damaged map names its fault', async () => {
  await assertRefused(() => loaded(pgm(GREYS), { resolution: '0,2' }), /"resolution"/, /has "0,2"/);
  await assertRefused(() => loaded(pgm(GREYS), { free_thresh: undefined }), /"free_thresh"/, /has none/);
  await assertRefused(() => loaded(pgm(GREYS), { image: 'b.pgm' }), /Cannot read .*b\.pgm/);
  await assertRefused(() => loaded(pgm(GREYS), { origin: '[0, 0' }), /not valid YAML/);
  await assertRefused(() => loaded(pgm(GREYS.slice(2))), /22 of its 6×4 pixels/);
  await assertRefused(() => loaded(png(() => [0, 0, 0, 255]).subarray(0, 50)), /damaged PNG/);
  await assertRefused(() => loaded(pgm(GREYS), { negate: 1 }), /no free cell/);
});

testWithData("TurtleBot3's world and the Nav2 depot get budgets", async () => {
  const world = await budget({ map: loadMap(join(dataFolder, 'maps/turtlebot3/map.yaml')) });
  // The arena is about 5 m across, in an image of 19 m that is otherwise unknown.
  assert.ok(world.reachable > 50 && world.reachable < 156 && world.steps > world.reachable);
  const map = loadMap(join(dataFolder, 'maps/nav2_depot/depot.yaml'), { target: [70, 5] });
  assert.equal([map.rows[0].length, map.rows.length], [75, 38]);
  const [exact, simulated] = [
    await budget({ map, confidence: 0.5 }),
    await budget({ map, confidence: 0.5, runs: 300 }),
  ];
  assert.ok(simulated.interval.mAh[0] < exact.mAh && exact.mAh < simulated.interval.mAh[1]);
});

test.run();
