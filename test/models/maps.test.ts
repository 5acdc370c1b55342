import { join } from 'node:path';
import { asciiMap, grid, loadMap } from 'tickwire/models';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, folderWith } from '../support.ts';

const MOVING_AI = 'type octile\nheight 2\nwidth 3\nmap\n@.G\nT..\n';
const loaded = (text, placement = { start: [1, 0] }) =>
  loadMap(join(folderWith({ 'a.map': text }), 'a.map'), placement);

test('code, a drawing and a MovingAI file give the same map', () => {
  const expected = { rows: ['#..', '#..'], cellSize: 0.4, start: [1, 0], target: [2, 1] };
  assert.equal(
    grid({
      size: [3, 2],
      obstacles: [
        [0, 0],
        [0, 1],
      ],
      start: [1, 0],
      target: [2, 1],
    }),
    expected,
  );
  assert.equal(asciiMap('\n  # S .\n  # . T\n'), expected);
  for (const text of [
    MOVING_AI,
    `\ufeff${MOVING_AI.replaceAll('\n', ' \r\n')}\r\n`,
    MOVING_AI.toUpperCase(),
    Buffer.from(`\ufeff${MOVING_AI}`, 'utf16le'),
  ]) {
    assert.equal(loaded(text, { start: [1, 0], target: [2, 1] }), expected);
  }
});

test('a blocked start or an unreachable target names the nearest free cell', async () => {
  await assertRefused(() => loaded(MOVING_AI, {}), /start 0,0 is blocked/, /nearest free cell is 1,0/);
  await assertRefused(() => asciiMap('S . # T'), /target 3,0 cannot be reached/, /is 1,0/);
  await assertRefused(() => grid({ size: 3, target: [5, 1] }), /outside the 3×3 map/, /is 2,1/);
});

test('a damaged file names its line', async () => {
  await assertRefused(() => loaded(MOVING_AI.replace('T..', 'T.')), /line 6: this row has 2 cells/);
  await assertRefused(() => loaded(MOVING_AI.replace('T..', 'T?.')), /line 6: "\?" is no cell/);
  await assertRefused(() => loaded(MOVING_AI.replace('T..\n', '')), /1 rows, and its header says 2/);
});

test('a map in another encoding, or beyond the limits, is refused with the cause', async () => {
  await assertRefused(() => loaded(Buffer.from('S.·T', 'latin1')), /line 1.*Save it again as UTF-8/);
  await assertRefused(() => loaded(Buffer.from('S.T', 'utf16le')), /Save it again as UTF-8/);
  for (const text of ['.\n'.repeat(1e6), 'S'.repeat(1e6)]) await assertRefused(() => loaded(text), /side is 4096/);
  assert.is(loaded('..\r\r\n'.repeat(4096)).rows.length, 4096);
});

test.run();
