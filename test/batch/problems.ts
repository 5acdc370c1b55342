import { defineBlock, op, scenario } from 'tickwire';
import { mux } from 'tickwire/blocks';

const names = (count) => Array.from({ length: count }, (_, index) => `x${index}`);

/** A function of `count` numbers as a one-tick scenario, and the box to search it in. */
export const problem = (count, from, to, equations) => ({
  over: Object.fromEntries(names(count).map((name) => [name, { from, to }])),
  scenario: scenario({
    tick: 1,
    duration: 1,
    params: Object.fromEntries(names(count).map((name) => [name, from + 0.8 * (to - from)])),
    diagram: ({ params }) =>
      defineBlock('Equations', { output: (x) => equations(x.elements()) })(
        mux(...names(count).map((name) => params[name])),
      ),
  }),
});

const square = (x) => op.mul(x, x);

export const rosenbrock = problem(10, -5, 10, (x) => ({
  f: op.add(
    ...x.slice(1).map((next, i) => op.add(op.mul(100, square(op.sub(next, square(x[i])))), square(op.sub(1, x[i])))),
  ),
}));

export const rastrigin = problem(5, -5.12, 5.12, (x) => ({
  f: op.add(...x.map((each) => op.add(10, square(each), op.mul(-10, op.cos(op.mul(2 * Math.PI, each)))))),
}));

export const zdt1 = problem(30, 0, 1, ([first, ...rest]) => {
  const g = op.add(1, op.mul(9 / 29, op.add(...rest)));
  return { f1: first, f2: op.mul(g, op.sub(1, op.sqrt(op.div(first, g)))) };
});
