import { readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { failWhen, op, run, scenario, stopWhen } from 'tickwire';
import { evaluator, optimize } from 'tickwire/batch';
import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { randomFrom } from '../../batch/random.ts';
import { leastOfQuadratic } from '../../batch/search/quadratic.ts';
import { assertNear, assertRefused, folderWith } from '../support.ts';
import { problem, rastrigin, rosenbrock, zdt1 } from './problems.ts';

const range = (from, to) => ({ from, to });
const formula = (params, outputs) =>
  scenario({
    tick: 1,
    duration: 1,
    params,
    diagram: (context) => {
      const inputs = { ...context.params, n: b.noise() };
      return Object.fromEntries(Object.entries(outputs).map(([name, text]) => [name, b.expression(text, inputs)]));
    },
  });
const solve = ({ scenario, over }, options) => optimize(scenario, { over, workers: 1, backend: 'js', ...options });

test('CMA-ES solves Rosenbrock in 10 dimensions', async () => {
  const { value, best, method, ended } = await solve(rosenbrock, { minimize: 'f' });
  assert.equal([method, ended, value < 1e-10], ['cma-es', 'converged', true]);
  assertNear(Object.values(best), Array(10).fill(1), 1e-4);
});

test('a fitted quadratic has its least point where algebra puts it, and a saddle has none', () => {
  const random = randomFrom(3);
  const points = Array.from({ length: 15 }, () => Float64Array.from({ length: 3 }, random));
  const bowl = ([x, y, z]) => 7 + (x - 2) ** 2 + 3 * (x + y) ** 2 + (y - z + 1) ** 2;
  assertNear([...leastOfQuadratic(points, points.map(bowl))], [2, -2, -1], 1e-7);
  assert.is(
    leastOfQuadratic(
      points,
      points.map(([x, y, z]) => x * x + y * y - z * z),
    ),
    undefined,
  );
});

test('with few variables, a long narrow bowl takes few candidates', async () => {
  const narrow = problem(6, -5, 5, (x) => ({
    f: op.add(...x.map((each, i) => op.mul(10 ** i, op.sub(each, 1), op.sub(each, 1)))),
  }));
  // Sampling alone takes over 2,000.
  const { ended, evaluations } = await solve(narrow, { minimize: 'f', target: 1e-9 });
  assert.ok(ended === 'target' && evaluations < 1200, `${evaluations}`);
});

test('a search converges on the tip of a cone', async () => {
  const cone = problem(4, -5, 5, (x) => ({ f: op.add(...x.map((each) => op.abs(op.sub(each, 1)))) }));
  const { ended, best } = await solve(cone, { minimize: 'f', evaluations: 20_000 });
  assert.is(ended, 'converged');
  assertNear(Object.values(best), [1, 1, 1, 1], 1e-6);
});

test('restarts find the global minimum of Rastrigin in 5 dimensions for most seeds', async () => {
  let solved = 0;
  for (let seed = 0; seed < 8; seed++)
    solved += Number((await solve(rastrigin, { minimize: 'f', seed, target: 1e-8 })).value < 1e-6);
  assert.ok(solved >= 6, `${solved} of 8`);
});

test('NSGA-II covers the known front of ZDT1', async () => {
  const { front, method } = await solve(zdt1, { minimize: ['f1', 'f2'] });
  assert.is(method, 'nsga2');
  for (const {
    values: [f1, f2],
  } of front)
    assertNear(Math.min(f2 - 1 + Math.sqrt(f1), f1 - Math.max(0, 1 - f2) ** 2), 0, 0.005);
  for (let f1 = 0; f1 <= 1; f1 += 0.01)
    assert.ok(
      front.some(({ values }) => Math.hypot(values[0] - f1, values[1] - 1 + Math.sqrt(f1)) < 0.03),
      `a gap at ${f1}`,
    );
});

test('an optimum on a bound is the bound itself, and an aim can be maximised', async () => {
  const { best, value, history } = await optimize(formula({ x: 1 }, { y: '3 * x' }), {
    maximize: 'y',
    over: { x: range(0.1, 2) },
  });
  assert.equal([best, value, history.at(-1).values], [{ x: 2 }, 6, [6]]);
});

test('a requirement is met, on its boundary, from a start that breaks it', async () => {
  const plane = formula({ x: 5, y: 5 }, { total: 'x + y', radius: 'hypot(x, y)' });
  const over = { x: range(-9, 9), y: range(-9, 9) };
  const { best } = await optimize(plane, { minimize: 'total', over, require: 'radius <= 5e-1 and x > -0.3' });
  assertNear([best.x, best.y], [-0.3, -0.4], 1e-5);
  const none = await optimize(plane, { minimize: 'total', over, require: 'radius < -1', evaluations: 500 });
  assert.equal([none.best, none.value, none.check.feasible], [null, null, false]);
});

const kinds = scenario({
  tick: 1,
  duration: 1,
  params: { x: 0, gear: 1 },
  options: { kind: 'a' },
  diagram({ params, options }) {
    const [centre, floor] = { a: [1, 3], b: [-2, 1], c: [0, 2] }[options.kind];
    return { cost: b.expression('(x - centre)^2 + floor + abs(gear - 7)', { ...params, centre, floor }) };
  },
});

test('the genetic algorithm mixes choices, levels and ranges', async () => {
  const over = { kind: ['a', 'b', 'c'], gear: { from: 1, to: 20, count: 20 }, x: range(-5, 5) };
  const { best, value, method } = await optimize(kinds, { minimize: 'cost', over });
  assert.equal([method, best.kind, best.gear], ['ga', 'b', 7]);
  assertNear([best.x, value], [-2, 1], 0.01);
});

test('a point of a finite space is run only once', async () => {
  const { evaluations, best } = await optimize(kinds, { minimize: 'cost', over: { kind: ['a', 'b', 'c'], x: [0, 1] } });
  assert.equal([evaluations, best], [6, { kind: 'c', x: 0 }]);
});

test('a small finite space is searched whole, so a needle in it is found', async () => {
  const needle = problem(3, 1, 8, ([x, y, z]) => ({
    f: op.select(op.eq(op.add(x, op.mul(10, y), op.mul(100, z)), 386), 0, op.add(x, y, z)),
  }));
  for (const range of Object.values(needle.over)) range.count = 8;
  const { best, evaluations } = await solve(needle, { minimize: 'f' });
  assert.equal([best, evaluations], [{ x0: 6, x1: 8, x2: 3 }, 512]);
});

const trip = scenario({
  tick: 0.01,
  params: { speed: 1 },
  diagram({ params }) {
    const used = b.product(params.speed, params.speed).pipe(b.integrator());
    stopWhen(b.atLeast(params.speed.pipe(b.integrator()), 1), 'arrived');
    failWhen(b.lessThan(params.speed, 0.5), 'stalled');
    return { used };
  },
});

test('a run that fails early never wins, however little it used', async () => {
  const { best, value } = await optimize(trip, { minimize: 'used', over: { speed: range(0, 3) } });
  assertNear([best.speed, value], [0.5, 0.5], 0.01);
  const none = await optimize(trip, { minimize: 'used', over: { speed: range(0, 0.4) }, evaluations: 100 });
  assert.equal([none.best, none.check.stopped], [null, { stalled: 1 }]);
});

const noisy = formula({ x: 0 }, { y: '(x - 1)^2 + x * n' });

test('a noisy aim is a mean or a quantile over common seeds, and is checked on others', async () => {
  const options = { over: { x: range(0, 2) }, seeds: 200, seed: 5 };
  const draws = evaluator(formula({ x: 0 }, { n: 'n' }));
  const noise = (first, count) => Array.from({ length: count }, (_, seed) => draws.evaluate([[0]], first + seed)[0][0]);
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const { best, check, runs, evaluations } = await optimize(noisy, { ...options, minimize: 'y' });
  assertNear(best.x, 1 - mean(noise(5, 200)) / 2, 1e-4);
  assert.equal([check.firstSeed, check.seeds, runs], [205, 800, 200 * evaluations + 800]);
  assertNear(check.values, (best.x - 1) ** 2 + best.x * mean(noise(205, 800)));
  const cautious = await optimize(noisy, { ...options, minimize: 'p90(y)' });
  assertNear(cautious.best.x, 1 - noise(5, 200).sort((a, b) => a - b)[179] / 2, 1e-4);
});

test('an interrupted search ends as an unbroken one does, and refuses other aims', async () => {
  const folder = folderWith();
  const options = (name) => ({ minimize: 'y', over: { x: range(0, 2) }, out: join(folder, name) });
  const whole = await optimize(noisy, options('whole.csv'));
  const onProgress = (done) => assert.ok(done < 100);
  await optimize(noisy, { ...options('broken.csv'), onProgress }).then(assert.unreachable, () => {});
  const partial = join(folder, 'broken.csv.partial');
  truncateSync(partial, statSync(partial).size - 70);
  await assertRefused(
    () => optimize(noisy, { ...options('broken.csv'), minimize: 'p95(y)' }),
    /aims or requirements changed/,
  );
  const notices = [];
  assert.equal(await optimize(noisy, { ...options('broken.csv'), onNotice: (text) => notices.push(text) }), whole);
  assert.match(notices.join(), /10\d candidates were already scored/);
  assert.equal(readFileSync(join(folder, 'broken.csv')), readFileSync(join(folder, 'whole.csv')));
});

test('threads give the result of one', async () => {
  const options = { minimize: 'y', over: { x: range(0, 2) }, ticks: 4000, evaluations: 160, backend: 'js' };
  assert.equal(await optimize(noisy, { ...options, workers: 2 }), await optimize(noisy, { ...options, workers: 1 }));
});

test('mistakes are refused with their cure', async () => {
  const refused = (options, pattern) =>
    assertRefused(() => optimize(kinds, { minimize: 'cost', over: { x: range(0, 1) }, ...options }), pattern);
  await refused({ minimize: 'cots' }, /Did you mean "cost"/);
  await refused({ over: { gaer: range(0, 1) } }, /Did you mean "gear"/);
  await refused({ over: { x: range(1, 0) } }, /lower end/);
  await refused({ over: { kind: ['a', 'b'] }, method: 'cma-es' }, /Use ga/);
  await refused({ require: 'cots < 1' }, /Did you mean "cost"/);
  await refused({ require: 'cost' }, /needs a comparison/);
  await refused({ minimize: ['cost', 'x'], method: 'ga' }, /Use nsga2/);
});

test('an evaluator gives what run gives, for nested or flat rows, and marks failures', async () => {
  const { evaluate } = evaluator(trip, { outputs: ['used', 'time'], ifFailed: Infinity });
  const { final, time } = await run(trip, { set: { speed: 0.7 } });
  assert.equal(evaluate([[0.7], [0.1]]), [
    [final.used, time],
    [Infinity, Infinity],
  ]);
  assert.equal([...evaluate(Float64Array.of(0.1, 0.7))], [Infinity, Infinity, final.used, time]);
  await assertRefused(() => evaluate([[1, 2]]), /needs 1 number/);
});

test('max and min are taken over the seeds', async () => {
  const noisy = formula({ x: 0 }, { y: 'x + n' });
  const draws = [];
  for (let seed = 0; seed < 8; seed++) draws.push((await run(noisy, { seed })).final.y);
  const search = (options) => optimize(noisy, { over: { x: range(-9, 9) }, seeds: 8, ...options });
  assertNear((await search({ maximize: 'x', require: 'max(y) < 1' })).best.x, 1 - Math.max(...draws), 1e-6);
  assertNear((await search({ minimize: 'x', require: 'min(y) > 1' })).best.x, 1 - Math.min(...draws), 1e-6);
  assertNear((await search({ maximize: 'x', require: 'max(abs(x), 2) < 3' })).best.x, 3, 1e-6);
  await assertRefused(() => search({ maximize: 'x', require: 'max(abs(y)) < 1' }), /takes a name alone/);
});

test('a chain of comparisons leads the search into a narrow band', async () => {
  const options = { maximize: 'y', over: { x: range(-1000, 1000) }, require: '7 < x < 7.001', seeds: 1 };
  assertNear((await optimize(formula({ x: 0 }, { y: 'x' }), options)).best.x, 7.001, 1e-5);
});

test("a target is read in the aim's unit", async () => {
  const length = scenario({ params: { x: '0 m' }, diagram: ({ params }) => ({ y: params.x }) });
  const search = (target) => optimize(length, { ticks: 1, maximize: 'y', over: { x: range(0, 1) }, target });
  const { ended, value } = await search('90 cm');
  assert.equal([ended, value >= 0.9], ['target', true]);
  await assertRefused(() => search('2 s'), /cannot be given in m/);
});

test.run();
