import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { compile, feedback, loadScenario, scenario, sensor, subsystem } from 'tickwire';
import { clock, gain, mux, sum, unitDelay } from 'tickwire/blocks';
import { draw } from 'tickwire/view';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { layOut } from '../../view/diagram/layout.ts';
import { openTo, outline } from '../../view/diagram/outline.ts';
import { assertRefused, folderWith, testWith, tickwire } from '../support.ts';
import { AWKWARD, closeBrowser, visit } from './pages.ts';

/** Each wire of a Mermaid chart as `from arrow to`. */
function wiresOf(chart) {
  const labels = Object.fromEntries(
    [...chart.matchAll(/^ *(b\d+)[^"\s]+"(.*)"/gm)].map(([, id, label]) => [id, label]),
  );
  return [...chart.matchAll(/^ {2}(b\d+) (\S+?)(?:\|.*\|)? (b\d+)$/gm)]
    .map(([, from, arrow, to]) => `${labels[from]} ${arrow} ${labels[to]}`)
    .sort();
}

const nested = scenario({
  params: { level: '2 V' },
  diagram({ params }) {
    const y = feedback((y) =>
      subsystem('Outer', () => subsystem('Inner', () => sum(params.level, sensor('y', y))).pipe(unitDelay())),
    );
    return { y, both: mux(y, y) };
  },
});

test('wires run between real blocks, through subsystems and feedback', () => {
  const shared = ['Mux ==> both'];
  const out = (from) => [`${from} --> Mux`, `${from} --> Mux`, `${from} --> y`];
  assert.equal(
    wiresOf(draw(nested, { format: 'mermaid' })),
    [
      ...shared,
      ...out('Unit Delay'),
      'Sum --> Unit Delay',
      'Unit Delay -.-> sensor#58; y',
      'level = 2 V --> Sum',
      'sensor#58; y --> Sum',
    ].sort(),
  );
  assert.equal(
    wiresOf(draw(nested, { format: 'mermaid', depth: 0 })),
    [...shared, ...out('Outer'), 'level = 2 V --> Outer'].sort(),
  );
});

/** Blocks that each sum some earlier signals and some fed-back ones, in subsystems. */
const tangle = (steps) =>
  scenario({
    diagram() {
      const signals = [clock()];
      feedback((loop) => {
        for (const { picks, depth, back } of steps) {
          const inputs = [
            ...picks.map((pick) => signals[pick % signals.length]),
            ...(back ? [loop[back % steps.length]] : []),
          ];
          const wire = (level) =>
            level === 0
              ? sum(...inputs, 1).pipe(unitDelay())
              : subsystem('Part', () => sum(wire(level - 1), inputs[0]));
          signals.push(wire(depth));
        }
        return signals.slice(1);
      });
      return { last: signals.at(-1) };
    },
  });

function checkSheet({ box, children, routes, ports, width, height }) {
  const frames = children.map(({ at: [x, y], figure }) => [x, y, x + figure.width, y + figure.height]);
  const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
  for (const [index, frame] of frames.entries()) {
    assert.ok(frame[0] >= 0 && frame[1] >= 0 && frame[2] <= width && frame[3] <= height, 'a box is outside its sheet');
    assert.not(
      frames.slice(0, index).some((other) => overlap(frame, other)),
      'two boxes overlap',
    );
  }
  for (const { points } of routes) {
    for (const [index, [x, y]] of points.slice(1).entries()) {
      const [fromX, fromY] = points[index];
      assert.ok(x === fromX || y === fromY, 'a wire slants');
      const stretch = [Math.min(x, fromX), Math.min(y, fromY), Math.max(x, fromX), Math.max(y, fromY)];
      assert.not(
        frames.some((frame) => overlap(frame, stretch)),
        'a wire runs through a box',
      );
    }
  }
  const placeOf = (owner, pin, side) => {
    const child = children.find(({ figure }) => figure.box === owner);
    if (!child) return `${(1 - side) * width},${ports.get(pin)}`;
    return `${child.at[0] + side * child.figure.width},${child.at[1] + child.figure.ports.get(pin)}`;
  };
  for (const wire of box.isOpen ? box.wires : []) {
    const reached = new Set([placeOf(wire.from, wire.out, 1)]);
    for (const place of reached)
      for (const { points } of routes) if (`${points[0]}` === place) reached.add(`${points.at(-1)}`);
    assert.ok(reached.has(placeOf(wire.to, wire.in, 0)), 'a wire does not reach its port');
  }
  for (const { figure } of children) checkSheet(figure);
}

test('in any diagram each wire reaches its port, and nothing overlaps a box', () => {
  const step = fc.record({
    picks: fc.array(fc.nat(20), { minLength: 1, maxLength: 3 }),
    depth: fc.nat(2),
    back: fc.option(fc.nat(20), { freq: 2 }),
  });
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 8 }), fc.nat(2), (steps, depth) => {
      const root = outline(compile(tangle(steps)));
      openTo(root, depth);
      checkSheet(layOut(root));
    }),
    { seed: 8, numRuns: 40 },
  );
});

/** A long chain, whose stages each take one shared signal by a side branch of their own length. */
const ladder = (sides) =>
  scenario({
    diagram() {
      const shared = clock();
      const gains = (length) => Array.from({ length }, () => gain(2));
      const stage = (before, side) => sum(before.pipe(...gains(3)), shared.pipe(...gains(side)));
      return { end: sides.reduce(stage, shared) };
    },
  });

test('a signal that feeds every stage of a long chain is one trunk, and counts once against the limit', () => {
  const check = (sides) => {
    const root = outline(compile(ladder(sides)));
    openTo(root, 0);
    checkSheet(layOut(root));
  };
  fc.assert(fc.property(fc.array(fc.nat(9), { minLength: 6, maxLength: 9 }), check), { seed: 8, numRuns: 15 });
  // As 60 wires of their own, the branches would pass 7,000 columns.
  check(Array(60).fill(1));
});

test('a diagram too large to read is refused, unless its subsystems can stay closed', async () => {
  const chain = () => clock().pipe(...Array.from({ length: 600 }, () => gain(2)));
  await assertRefused(() => draw(scenario({ diagram: () => ({ y: chain() }) })), /602 boxes.*500.*subsystem\(\)/);
  const grouped = scenario({ diagram: () => ({ y: subsystem('Chain', chain) }) });
  assert.match(draw(grouped), '601 blocks');
  await assertRefused(() => draw(grouped, { depth: 1 }), /smaller depth/);
  assert.is(wiresOf(draw(grouped, { depth: 1, format: 'mermaid' })).length, 601);
});

test('the command takes its format from the file, and overwrites no scenario', async () => {
  const [folder, file] = [folderWith(), 'scenarios/fig31.ts'];
  const out = join(folder, 'fig.mmd');
  assert.equal(tickwire(['draw', file, '--out', out, '--json']).json, { format: 'mermaid', out });
  assert.ok(wiresOf(readFileSync(out, 'utf8')).includes('Normalizer ==> Neuron Layer'));
  assert.is(tickwire(['draw', file]).stdout, draw(await loadScenario(file)));
  const slip = tickwire(['draw', file, '--out', join(folder, 'fig.ts')]);
  assert.equal([slip.status, /ends in \.svg/.test(slip.stderr)], [2, true]);
  await assertRefused(() => draw(nested, { format: 'mermiad' }), /Did you mean "mermaid"/);
});

testWith('chromium')('a drawing is well-formed, and its labels are text that fits its box', async () => {
  const folder = folderWith();
  const awkward = scenario({
    diagram: () => ({ [AWKWARD]: subsystem(`"${AWKWARD}&\0`, () => sensor(AWKWARD, clock())) }),
  });
  assert.not.match(draw(awkward, { format: 'mermaid' }), /<|script>/);
  const expected = [
    [awkward, [AWKWARD, `"${AWKWARD}&\ufffd`]],
    [
      await loadScenario('scenarios/rover-search.ts'),
      ['SENSOR', 'ACTUATOR', 'Drive', 'Network', 'm/s ×2', 'mAh', 'odometry', 'feedback'],
    ],
  ];
  for (const [source, labels] of expected) {
    draw(source, { out: join(folder, 'drawing.svg'), depth: 9 });
    await visit(join(folder, 'drawing.svg'), async (page) => {
      const texts = await page.locator('text').allTextContents();
      for (const label of labels) assert.ok(texts.includes(label), label);
      const spilling = await page
        .locator('.title, .tag')
        .evaluateAll((all) =>
          all
            .filter(
              (text) =>
                text.getBBox().x < 0 ||
                text.getBBox().x + text.getBBox().width > text.parentNode.querySelector('rect').getBBox().width,
            )
            .map((text) => text.textContent),
        );
      assert.equal(spilling, []);
      assert.is(await page.locator('parsererror, b, script').count(), 0);
    });
  }
});

test.after(closeBrowser);
test.run();
