import { createRequire } from 'node:module';
import fc from 'fast-check';
import { inUnit, matchesModel, run, scenario, sensor, start } from 'tickwire';
import { sweep } from 'tickwire/batch';
import { backlash, constant, convert, quantizer, saturation, sine, sum } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { unitParser } from '../../engine/math/unit-parser.ts';
import { tidy } from '../../engine/tidy.ts';
import { assertNear, assertRefused, firstTicks } from '../support.ts';

const SAME_WARMTH = [
  { degC: 20, K: 293.15, degF: 68 },
  { degC: -40, K: 233.15, degF: -40 },
  { degC: 0, K: 273.15, degF: 32 },
];

test('units may be written with their symbols, on either side of a conversion', () => {
  const cases = [
    ['1500 µA', 'mA', 1.5],
    ['1.5 mA', 'µA', 1500],
    ['1.5 mA', '\u03bcA', 1500],
    ['2 kohm', 'Ω', 2000],
    ['2 k\u2126', 'ohm', 2000],
    ['68 °F', '°C', 20],
    ['20 ℃', 'K', 293.15],
    ['−50\u00a0cm/s²', 'm·s⁻²', -0.5],
    ['3 L', 'cm³', 3000],
    ['1 deg/ms', '°/s', 1000],
  ];
  for (const [quantity, unit, wanted] of cases) assert.is(inUnit(quantity, unit, 'It'), wanted, quantity);
});

test('temperatures keep their zeros from scale to scale, as settings and as signals', () => {
  for (const scales of SAME_WARMTH.map(Object.entries)) {
    for (const [from, given] of scales) {
      for (const [to, wanted] of scales) {
        assert.is(inUnit(`${given} ${from}`, to, 'It'), wanted);
        assertNear(
          firstTicks(1, () => constant(given, { unit: from }).pipe(convert(to))),
          [wanted],
        );
      }
    }
  }
  assert.equal(
    firstTicks(1, () => constant(30, { unit: 'degC' }).pipe(saturation({ max: '25 degC' }))),
    [25],
  );
});

test('two temperature scales are not mixed, though their degrees are alike', () =>
  assertRefused(
    () => firstTicks(1, () => sum(constant(1, { unit: 'degC' }), constant(1, { unit: 'K' }))),
    /combines degC with K/,
  ));

const heated = scenario({
  params: { room: '20 degC', band: '0.5 °C' },
  duration: '26 ms',
  diagram: ({ params }) => ({ upper: sum(params.room, params.band) }),
});

test('a temperature stays on the scale that it was declared in, however it is set', async () => {
  for (const room of [22, '22', '22 degC', '22 °C', '295.15 K', '71.6 degF']) {
    const { final, units } = await run(heated, { set: { room } });
    assert.equal([final.upper, units.upper], [22.5, 'degC']);
    const simulation = start(heated);
    simulation.retune({ room });
    simulation.advance();
    assert.is(simulation.values.upper, 22.5);
  }
  for (const room of [
    [18, '295.15 K'],
    { from: 18, to: 22, count: 3 },
    { from: '64.4 degF', to: '71.6 degF', count: 3 },
  ]) {
    const { min, max } = (await sweep(heated, { vary: { room } })).signals.upper;
    assert.equal([min, max], [18.5, 22.5]);
  }
});

test("a difference of temperatures leaves out the scales' zeros", async () => {
  const warm = () => constant('20.4 degC');
  assert.equal(
    firstTicks(1, () => warm().pipe(quantizer({ interval: '0.5 K' }))),
    [20.5],
  );
  assertNear(
    firstTicks(1, () => warm().pipe(backlash({ width: '3.6 degF' }))),
    [19.4],
  );
  assertNear(
    firstTicks(1, () => sine({ bias: '3 degC', amplitude: '4 K', phase: '90 deg' })),
    [7],
  );
  const diagram = () => {
    const measured = sensor('room', constant('290 K'));
    matchesModel('room', { model: 292, tolerance: '1 degC' });
    return { measured };
  };
  assert.match(
    (await run(scenario({ diagram }), { ticks: 1 }).catch((error) => error)).message,
    /further from the model/,
  );
});

test('units read as data sheets write them, and keep their usual names', async () => {
  const params = {
    speed: '3000 rpm',
    torque: '250 mNm',
    load: '2 N·m',
    work: '1 Wh',
    fall: '981 cm/s²',
    coil: '2 mH',
    wire: '1 kOhm',
  };
  const { final, units } = await run(scenario({ params, diagram: ({ params }) => ({ ...params }) }), { ticks: 1 });
  assertNear(Object.values(final), [100 * Math.PI, 0.25, 2, 3600, 9.81, 0.002, 1000]);
  assert.equal(Object.values(units), ['rad/s', 'N m', 'N m', 'J', 'm/s^2', 'H', 'ohm']);
  const converted = (quantity, unit) => firstTicks(1, () => constant(quantity).pipe(convert(unit)));
  assertNear([converted('360 deg/s', 'rpm'), converted('300 K', '°C'), converted('2 mA', 'µA')], [60, 26.85, 2000]);
});

test('tidy rounds as toPrecision does', () => {
  const nearPowerOfTen = fc
    .tuple(fc.integer({ min: -9, max: 15 }), fc.integer({ min: -40, max: 40 }))
    .map(([power, steps]) => 10 ** power * (1 + steps * 2 ** -53));
  const quotient = fc.tuple(fc.integer(), fc.integer({ min: 1 })).map(([above, below]) => above / below);
  fc.assert(
    fc.property(fc.oneof(fc.double(), nearPowerOfTen, quotient), (value) =>
      Object.is(tidy(value), Number(value.toPrecision(15))),
    ),
    { seed: 1, numRuns: 20_000 },
  );
});

test('every unit reads as it does in the whole of mathjs', () => {
  const [whole, parse] = [createRequire(import.meta.url)('mathjs'), unitParser()];
  // Reactive power is complex, and no signal is.
  const names = Object.keys(whole.Unit.UNITS).filter((name) => name !== 'VAR');
  for (const text of [...names, 'mAh', 'km/h', 'kg m^2 / s^2', 'degC/s'].map((name) => `2.6 ${name}`)) {
    const [ours, theirs] = [parse(text), whole.unit(text)];
    const si = theirs.toSI().formatUnits();
    assert.equal([ours.toSI().formatUnits(), ours.value], [si, theirs.value], text);
    if (si) assert.is(ours.toNumber(si), theirs.toNumber(si), text);
  }
});

test.run();
