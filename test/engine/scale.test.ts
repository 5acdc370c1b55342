import { compile, run, scenario } from 'tickwire';
import { sweep } from 'tickwire/batch';
import { abs, clock, constant, delay, gain, sum } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { chain, layers, rows } from '../../bench/scale-cases.ts';
import { assertNear, assertRefused, testWith } from '../support.ts';

const wave = (tick) => Math.sin((2 * Math.PI * tick * 26) / 1000);
const last = async (diagram, ticks, backend = 'js') => (await run(diagram, { ticks, backend })).final.y;
const wiring = (wire) => scenario({ tick: 1, diagram: () => ({ y: wire() }) });
const repeated = (times, block, input) =>
  Array(times)
    .fill(block)
    .reduce((signal) => block(signal), input);

/** What `chain` computes, written as a plain loop. */
function chainByHand(blocks, ticks) {
  const stages = Array.from({ length: blocks / 5 }, (_, stage) => 1 + (stage * 5) / blocks).map((k) => ({
    k,
    total: k,
    held: 0,
  }));
  let signal = 0;
  for (let tick = 0; tick < ticks; tick++) {
    signal = wave(tick);
    for (const stage of stages) {
      const { k, total, held } = stage;
      stage.total += k * 0.026 * signal;
      stage.held = Math.min(Math.max(total, -k), k) + wave(tick);
      signal = held;
    }
  }
  return signal;
}

test('a chain of 10,000 blocks gives what a plain loop gives', async () =>
  assertNear(await last(chain(10_000), 30), chainByHand(10_000, 30)));

testWith('cc')('a program large enough for the quicker build gives the same bits', async () => {
  const [diagram, finals] = [chain(3000), []];
  const expected = await last(diagram, 30);
  assert.is(await last(diagram, 30, 'native'), expected);
  await sweep(diagram, {
    ticks: 30,
    seeds: 2,
    workers: 1,
    backend: 'native',
    onRow: ({ final }) => finals.push(final.y),
  });
  assert.equal(finals, [expected, expected]);
});

test('10,000 blocks that each wait for the last overflow no stack', async () =>
  assert.is(
    await last(
      wiring(() => repeated(10_000, (signal) => sum(signal, 1), clock())),
      3,
    ),
    10_002,
  ));

testWith('cc')('a wide network, a long delay and a long series take few operations, on both back ends', async () => {
  const [network, late, long] = [
    layers(256),
    wiring(() => clock().pipe(delay({ ticks: 100_000, initial: -1 }))),
    rows(1e6),
  ];
  assert.ok([network, late, long].every((diagram) => compile(diagram).program.nodes.length < 700));
  assert.equal(await last(network, 5, 'native'), await last(network, 5));
  for (const backend of ['js', 'native']) {
    assert.equal([await last(late, 100_000, backend), await last(late, 250_000, backend)], [-1, 149_999]);
    assertNear(await last(long, 1e6 + 1, backend), wave(1e6) + Math.sin(999_999), 1e-9);
  }
});

test('past a limit comes a refusal that states it', async () => {
  await assertRefused(() => compile(wiring(() => repeated(1e6, abs, clock()))), /more than 100000 blocks/);
  await assertRefused(
    () => compile(wiring(() => constant(Array(200_000).fill(1)).pipe(gain(2), sum))),
    /limit is 20000/,
  );
});

test.run();
