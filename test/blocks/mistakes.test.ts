import { linearize, scenario, subsystem } from 'tickwire';
import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, firstTicks, folderWith, tickwire } from '../support.ts';

const machine = (...transitions) => b.stateMachine({ states: { off: {}, on: { power: 1 } }, transitions });
const gated = (execution) => subsystem('Part', b.clock, execution);
const bus = {};

const MISTAKES = {
  'a misspelt field as a guard': [() => machine({ to: 'on', when: bus.ready }), /"on" was given undefined for "when"/],
  'a misspelt field as an enable': [() => gated({ enabled: bus.ready }), /Part was given undefined for "enabled"/],
  'a misspelt field as a trigger': [() => gated({ trigger: bus.ready }), /Part was given undefined for "trigger"/],
  'a misspelt field as a coefficient': [() => b.discreteFilter({ numerator: [1, bus.b1] })(1), /given undefined/],
  'a misspelt state as a reset': [() => b.integrator({ reset: machine().is.On })(1), /Did you mean "on"/],
  'a misspelt output of a machine': [() => machine().outputs.powr, /Did you mean "power"/],
  'a function as a guard': [() => machine({ to: 'on', when: () => true }), /signal for "when", such as greaterThan/],
  'a transition to nowhere': [() => machine({ from: 'on' }), /needs "to"/],
  'transitions as a record': [() => b.stateMachine({ states: ['a'], transitions: { a: 'a' } }), /as a list/],
  'states as numbers': [() => b.stateMachine({ states: { off: 0, on: 5 }, transitions: [] }), /record of outputs/],
  'an edge with no trigger': [() => gated({ enabled: 1, edge: 'falling' }), /nothing without "trigger"/],
  'a reset of states with no enable': [() => gated({ trigger: 1, states: 'reset' }), /nothing without "enabled"/],
  'a reset of outputs with only a rate': [() => gated({ period: 2, outputs: 'reset' }), /"enabled" or "trigger"/],
  'a subsystem of blocks wired outside': [() => subsystem('Part', b.clock()), /a name and a function/],
  'a period in bare seconds': [() => gated({ period: 0.1 }), /write '0.1 s'/],
  'a delay in bare seconds': [() => b.delay(0.5)(1), /write '0.5 s'/],
  'a hold with no period': [() => b.zeroOrderHold({}), /needs a period/],
  'a third choice': [() => b.select(1, 2, 3, 4), /two inputs, not 3/],
  'noise of both kinds': [() => b.noise({ std: 0.1, min: -1, max: 1 }), /pipe it into saturation/],
  'bounds on normal noise': [() => b.noise({ distribution: 'normal', max: 1 }), /pipe it into saturation/],
  'polynomials as arguments': [() => b.discretize([1], [1, 2]), /\{ numerator, denominator \}/],
  'a sum in a pipe': [() => b.clock().pipe(b.sum(1)), /sum\(a, b\)/],
  'a vector as a list': [() => [...b.mux(1, 2)], /demux\(signal\)/],
  'a quantity as an input': [() => b.greaterThan(1, '20 cm'), /Write constant\('20 cm'\)/],
  'the sine of degrees': [() => b.constant(90, { unit: 'deg' }).pipe(b.sin), /gets deg. Put convert\('rad'\)/],
};

for (const [name, [wire, cure]] of Object.entries(MISTAKES))
  test(`${name} is refused`, () => assertRefused(() => firstTicks(1, wire), cure));

test("an error from deep in a block's equations has the user's line", () => {
  const source = `import { scenario } from 'tickwire';
    import { expression } from 'tickwire/blocks';
    export default scenario({ diagram: () => ({ y: expression('1 + 2 * (3 + c)', { a: 1 }) }) });`;
  const { stderr } = tickwire(['run', 'slip.ts'], { cwd: folderWith({ 'slip.ts': source }) });
  assert.match(stderr, /no input of the expression "c".*\(slip\.ts:3\)/);
});

test('linearize() refuses what it would ignore or alias', async () => {
  const slow = scenario({
    tick: '10 ms',
    params: { u: 1 },
    diagram: ({ params }) => ({ y: subsystem('Slow', () => params.u.pipe(b.unitDelay()), { period: 5 }) }),
  });
  await assertRefused(() => linearize(slow, { open: true }), /no loop to open/);
  await assertRefused(() => linearize(slow, { at: '1 s', ticks: 5 }), /not both/);
  await assertRefused(() => linearize(slow).frequencyResponse([11]), /above 10 Hz, the Nyquist/);
  assert.is(linearize(slow).frequencyResponse([10])[0].re, -1);
});

test.run();
