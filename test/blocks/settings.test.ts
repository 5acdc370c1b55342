import { readFileSync } from 'node:fs';
import { map, of } from 'rxjs';
import * as engine from 'tickwire';
import * as blocks from 'tickwire/blocks';
import { exportScenario } from 'tickwire/export';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, firstTicks } from '../support.ts';

const NET = {
  inputs: [{ name: 'u', mean: 0, std: 1 }],
  layers: [{ activation: 'linear', weights: [[2]], bias: [1], frozen: true }],
  outputs: [{ name: 'y', mean: 0, std: 1 }],
};
const ARGUMENTS = { net: NET, file: 'log.csv' };
/** Its record is a network, which may have keys of its own. */
const EXEMPT = ['domainGuard'];

/** The blocks whose call in the reference has a record of settings, each with the arguments before that. */
const withSettings = [...readFileSync('docs/blocks.md', 'utf8').matchAll(/^\| `(\w+)\(([\w, ]*)\{ (\w+)/gm)].map(
  ([, name, before, key]) => ({
    key,
    name,
    call: (settings) => blocks[name](...(before.match(/\w+/g) ?? []).map((each) => ARGUMENTS[each] ?? 1), settings),
  }),
);

test('every block refuses a misspelt setting, and names the right one', async () => {
  assert.ok(withSettings.length > 40, `only ${withSettings.length} blocks were found`);
  const lax = [];
  for (const { name, key, call } of withSettings) {
    const meant = new RegExp(`no .+ setting "${key}x". Did you mean "${key}"`);
    await assertRefused(() => firstTicks(1, () => call({ [`${key}x`]: 1 })), meant).catch(() => lax.push(name));
  }
  assert.equal(
    lax.filter((name) => !['fromLog', 'kinematics', 'drive', 'gridExplorer'].includes(name)),
    EXEMPT,
  );
});

test('so do models, subsystems, checks and the calls around blocks', async () => {
  const plain = engine.scenario({ params: { k: 1 }, diagram: ({ params }) => ({ y: params.k }) });
  const calls = {
    update: () => engine.defineBlock('Mine', { output: (u) => u, udpate: () => ({}) }),
    bias: () => engine.defineBlock('Mine', { output: (u) => engine.op.matVec([[1]], u, { bais: [1] }) })(1),
    D: () => blocks.stateSpace({ A: 1, B: 1, C: 1, d: 1 }),
    denominator: () => blocks.discretize({ numerator: 1, denominatr: [1, 1] }),
    period: () => engine.subsystem('Slow', blocks.clock, { perod: 2 }),
    whenever: () => engine.eventually(1, 'ready', { within: 1, whenver: 1 }),
    grace: () => engine.matchesModel('speed', { tolerance: 1, grase: 1 }),
    width: () => engine.fromFunction(Math.abs, { widht: 2 }),
    initial: () => engine.fromOperator(map(Math.abs), { inital: 2 }),
    unit: () => engine.fromObservable(of(1), { take: 'each', unti: 'A' }),
  };
  for (const [key, call] of Object.entries(calls))
    await assertRefused(() => firstTicks(1, call), new RegExp(`Did you mean "${key}"`));
  await assertRefused(() => exportScenario(plain, { fromat: 'fmu' }), /Did you mean "format"/);
  await assertRefused(() => engine.linearize(plain).frequencyResponse([1], { ouptut: 'y' }), /Did you mean "output"/);
});

test('a signal is not taken for an empty record of settings', async () => {
  for (const block of [blocks.saturation, blocks.unitDelay, blocks.step, blocks.sine])
    await assertRefused(() => firstTicks(1, () => block(blocks.clock())), /a signal in place of its settings/);
});

test("a scenario's parameters serve as a PID's settings", () =>
  assert.equal(
    firstTicks(3, ({ params }) => blocks.pid(params)(1), { tick: 1, params: { p: 2, i: 3 } }),
    [2, 5, 8],
  ));

test("a network's layers may have keys of their own", () => {
  assert.equal(
    firstTicks(1, () => blocks.network(NET)(3).y),
    [7],
  );
});

test.run();
