import fc from 'fast-check';
import { run, scenario } from 'tickwire';
import { clock, constant, series } from 'tickwire/blocks';
import { Sparklines } from 'tickwire/view';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Envelope } from '../../view/envelope.ts';
import { Histogram } from '../../view/report/histogram.ts';
import { Ring } from '../../view/scope/ring.ts';

const seeded = { seed: 8, numRuns: 200 };

/** Rows of a decoy and a value, in slices. */
function* slices(values, size, firstTick = 0) {
  for (let at = 0; at < values.length; at += size) {
    const some = values.slice(at, at + size);
    yield {
      firstTick: firstTick + at,
      count: some.length,
      width: 2,
      numbers: new Float64Array(some.flatMap((value) => [99, value])),
    };
  }
}

test("an envelope keeps real samples, in order, and each bucket's extremes among them", () => {
  const signal = fc.array(fc.oneof(fc.integer({ min: -5, max: 5 }), fc.constant(Number.NaN)), {
    minLength: 1,
    maxLength: 300,
    size: 'max',
  });
  fc.assert(
    fc.property(signal, fc.integer({ min: 1, max: 70 }), (values, size) => {
      const envelope = new Envelope([1], 8);
      for (const rows of slices(values, size, 1000)) envelope.add(rows);
      const { ticks, values: kept } = envelope.samples(0);
      assert.ok(ticks.length <= 18 && ticks.every((tick, at) => at === 0 || tick > ticks[at - 1]));
      assert.equal(
        kept,
        ticks.map((tick) => values[tick - 1000]),
      );
      for (let from = 0; from < values.length; from += envelope.span) {
        const whole = values.slice(from, from + envelope.span).filter(Number.isFinite);
        const own = kept.filter((_, at) => ticks[at] - 1000 >= from && ticks[at] - 1000 < from + envelope.span);
        assert.equal([Math.min(...own), Math.max(...own)], [Math.min(...whole), Math.max(...whole)]);
        if (envelope.span <= 2) assert.equal(own, whole);
      }
    }),
    seeded,
  );
});

test('a histogram counts each value in its own bar, at any scale and in any order', () => {
  const scale = fc.constantFrom(1, 0.37, 1e-9, 1e200);
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: -1e6, max: 1e6 }), { minLength: 2, maxLength: 200 }),
      scale,
      (whole, factor) => {
        const [values, histogram] = [whole.map((value) => value * factor), new Histogram()];
        for (const value of values) histogram.add(value);
        const { bars, share } = histogram.summary();
        const width = bars.x[1] - bars.x[0] || Infinity;
        const inBar = (middle) =>
          values.filter(
            (value) => width === Infinity || Math.floor(value / width + 1e-12) === Math.floor(middle / width + 1e-12),
          ).length;
        assert.ok(bars.x.length <= 48);
        assert.equal(bars.y, bars.x.map(inBar));
        for (const [at, x] of share.x.entries()) {
          const [below, upTo] = [values.filter((value) => value < x), values.filter((value) => value <= x)];
          const counted = Math.round((share.y[at] * values.length) / 100);
          assert.ok(counted >= below.length && counted <= upTo.length);
        }
      },
    ),
    seeded,
  );
});

test('a reader of the ring gets the latest rows, however far behind it is', () => {
  fc.assert(
    fc.property(fc.nat(100), fc.integer({ min: 1, max: 40 }), fc.nat(120), (ticks, size, from) => {
      const memory = Ring.memoryFor(1, 16);
      const values = Array.from({ length: ticks }, (_, at) => at + 5);
      for (const rows of slices(values, size, 5)) new Ring(memory, 1, 5).write(rows, [1]);
      const { firstTick, rows } = new Ring(memory, 1, 5).read(from);
      assert.equal(
        [...rows],
        values.slice(-16).filter((tick) => tick >= from),
      );
      assert.is(firstTick, rows[0] ?? ticks + 5);
    }),
    seeded,
  );
});

test('a sparkline shows a ramp as a ramp and a one-tick spike as a spike', async () => {
  const plots = new Sparklines();
  const spike = Array.from({ length: 1700 }, (_, tick) => Number(tick === 1650));
  await run(scenario({ diagram: () => ({ ramp: clock(), spike: series(spike), flat: constant(2) }) }), {
    ticks: 3200,
    ...plots.taps,
  });
  assert.equal(plots.of('ramp'), { line: '▁▁▁▁▂▂▂▂▃▃▃▃▄▄▄▄▅▅▅▅▆▆▆▆▇▇▇▇████', least: 0, most: 83.174 });
  assert.is(plots.of('spike').line, `${'▁'.repeat(16)}█${'▁'.repeat(15)}`);
  assert.is(plots.of('flat'), undefined);
});

test.run();
