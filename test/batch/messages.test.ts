import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { compile, scenario } from 'tickwire';
import { max, mux, neuronLayer, noise, product, series, sin } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packProgram, unpackProgram } from '../../batch/queue/messages.ts';
import { fromProgram } from '../../engine/compile/compile.ts';
import { Batch } from '../../engine/run/batch.ts';
import search from '../../scenarios/create2-search.ts';
import fig31 from '../../scenarios/fig31.ts';
import { diagrams, RECIPES, scenarioOf } from '../random-diagram.ts';
import { assertRefused } from '../support.ts';

const bitsOf = (program) => {
  const cases = Float64Array.from([1, 2].flatMap((seed) => [seed, ...params(program)]));
  return Buffer.from(new Batch(fromProgram(program), 'js').run(cases, 30).buffer);
};
const params = (program) => program.params.map(() => 0.15);
const survives = (diagram) => {
  const { program } = compile(diagram);
  return bitsOf(unpackProgram(packProgram(program))).equals(bitsOf(program));
};

const sample = scenario({
  params: { x: 1 },
  diagram: ({ params }) => ({
    zero: product(params.x, -0),
    limit: max(params.x, -Infinity),
    layer: mux(sin(noise()), series([1, 2, 3])).pipe(
      neuronLayer({
        activation: 'logsig',
        weights: [
          [1, 2],
          [3, 4],
        ],
        bias: [1, 2],
      }),
    ),
    ring: RECIPES.ring(params.x),
  }),
});

test('every program that the compiler makes is accepted, and gives the same bits', () => {
  assert.ok([search, fig31, sample].every(survives));
  fc.assert(
    fc.property(diagrams, (steps) => survives(scenarioOf(steps))),
    { seed: 7, numRuns: 60 },
  );
});

test('a program of queue format 1 is read', () => {
  const program = unpackProgram(readFileSync('test/fixtures/queue-program-v1.json', 'utf8'));
  assert.equal([...new Batch(fromProgram(program), 'js').run(Float64Array.of(0, 2), 4)], [4, 0, 6]);
});

const first = (packed, op) => packed.nodes.find(([name]) => name === op);
const DAMAGE = {
  'text for a constant': (packed) => (first(packed, 'const')[2][0] = '1; exit()'),
  'an unknown operation': (packed) => (first(packed, 'add')[0] = 'constructor'),
  'a JavaScript block': (packed) => (first(packed, 'call')[0] = 'host'),
  'a missing argument': (packed) => first(packed, 'add')[1].pop(),
  'a later argument': (packed) => (first(packed, 'add')[1][0] = packed.nodes.length - 1),
  'a word for a real': (packed) => (first(packed, 'xor')[0] = 'add'),
  'a slot past the state': (packed) => (first(packed, 'state')[2][0] = packed.stateSize),
  'half a slot': (packed) => (first(packed, 'param')[2][0] = 1.5),
  'a table past the data': (packed) => (first(packed, 'table')[2][1] = 1e6),
  'a table before the data': (packed) => (first(packed, 'table')[2][0] = -1),
  'a read past the state': (packed) => (first(packed, 'read')[2][1] = packed.stateSize),
  'a layer past the data': (packed) => (first(packed, 'matvec')[2][0] = 5),
  'an unknown activation': (packed) => (first(packed, 'matvec')[2][1] = 999),
  'an unknown routine': (packed) => (first(packed, 'call')[2][0] = 999),
  'an element past its tuple': (packed) => (first(packed, 'element')[2][0] = 2),
  'a rotation too far': (packed) => (first(packed, 'rotl')[2][0] = 32),
  'a store past the state': (packed) => (packed.updates.at(-1).slot = packed.stateSize),
  'an indexed store past the state': (packed) =>
    (packed.updates.find(({ length }) => length).length = packed.stateSize),
  'an initial value past the state': (packed) => (packed.initial[0].length = packed.stateSize),
  'a result that is no node': (packed) => (packed.results[1] = packed.nodes.length),
  'no status': (packed) => (packed.results = []),
  'no count of ticks': (packed) => (packed.updates = packed.updates.filter(({ slot }) => slot !== 0)),
  'a stray key': (packed) => (packed.hosts = ['x']),
};

for (const [name, damage] of Object.entries(DAMAGE)) {
  test(`a program with ${name} is refused`, async () => {
    const packed = JSON.parse(packProgram(compile(sample).program));
    damage(packed);
    await assertRefused(() => unpackProgram(JSON.stringify(packed)), /refused a program/);
  });
}

test.run();
