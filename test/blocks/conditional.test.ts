import { feedback, subsystem } from 'tickwire';
import * as b from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { firstTicks } from '../support.ts';

const WITH_STATE = {
  movingAverage: b.movingAverage({ window: '60 ms' }),
  delay: (u) => u.pipe(b.delay({ ticks: 3, initial: u })),
  unitDelay: (u) => u.pipe(b.unitDelay({ initial: u })),
  integrator: (u) => u.pipe(b.integrator({ method: 'trapezoidal', initial: u, max: 1 })),
  derivative: (u) => u.pipe(b.derivative({ initial: u })),
  pid: b.pid({ p: 1, i: 3, d: 0.1, max: 1 }),
  discretize: b.discretize({ numerator: [1, 1], denominator: [1, 2, 9] }),
  rateLimiter: b.rateLimiter({ rising: 3, falling: -4 }),
  rms: b.rms,
  feedback: (u) => feedback((y) => b.sum(u, y.pipe(b.unitDelay()))),
  stateMachine: (u) =>
    b.stateMachine({
      states: ['a', 'b'],
      transitions: [
        { to: 'b', after: '60 ms' },
        { to: 'a', when: b.greaterThan(u, 0) },
      ],
    }).elapsed,
  triggered: (u) => subsystem('Inner', () => u.pipe(b.rms), { trigger: u, initial: 7 }),
  enabled: (u) =>
    subsystem('Inner', () => u.pipe(b.rms), { enabled: b.greaterThan(u, 0), states: 'reset', initial: 7 }),
};

const inputs = Array.from({ length: 60 }, (_, tick) => Math.sin(0.7 * tick * tick + 1));
const isOn = (tick) => tick % 20 >= 3 && tick % 20 < 14;
const enabled = () => b.series(inputs.map((_, tick) => Number(isOn(tick))));

/** Each way to run a subsystem, and the ticks that are one unbroken run to the blocks inside. */
const WAYS = [
  { tick: '10 ms', execution: () => ({ period: 2, offset: 1 }), runs: (tick) => tick % 2 === 1 },
  { tick: '20 ms', execution: () => ({ enabled: enabled() }), runs: isOn },
  {
    tick: '20 ms',
    execution: () => ({ enabled: enabled(), states: 'reset' }),
    runs: (tick) => tick >= 40 && isOn(tick),
  },
];

for (const [name, block] of Object.entries(WITH_STATE)) {
  test(`in a subsystem, ${name} gives what it gives alone on the samples that it sees`, () => {
    for (const { tick, execution, runs } of WAYS) {
      const seen = (values) => values.filter((_, index) => runs(index));
      const inside = () => {
        const u = b.series(inputs);
        return subsystem('Part', () => block(u), execution());
      };
      assert.equal(
        seen(firstTicks(inputs.length, inside, { tick })),
        firstTicks(seen(inputs).length, () => block(b.series(seen(inputs))), { tick: '20 ms' }),
      );
    }
  });
}

test.run();
