import { linearize, run } from 'tickwire';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import observer from '../../scenarios/battery-observer.ts';
import motor from '../../scenarios/dc-motor.ts';
import thermostat from '../../scenarios/thermostat.ts';
import { assertNear } from '../support.ts';

test('the motor holds its speed under load, at the current and voltage that physics asks for', async () => {
  const { speed, current, voltage } = (await run(motor)).final;
  const amperes = (0.05 + 1e-5 * 150) / 0.05;
  assertNear([speed, current, voltage], [150, amperes, 1.2 * amperes + 0.05 * 150], 1e-3);
});

test("the motor's linear model tells a stable gain from an unstable one", async () => {
  const at = (speedP) => ({ set: { speedP, target: 0, load: 0.001 } });
  assert.equal(
    [0.2, 3].map((gain) => linearize(motor, { ...at(gain), outputs: ['speed'] }).isStable),
    [true, false],
  );
  assert.ok((await run(motor, at(0.2))).final.peakCurrent < 0.1);
  assert.ok((await run(motor, at(3))).final.peakCurrent > 1);
});

test('a narrower band starts the boiler more often', async () => {
  const [wide, narrow] = await Promise.all(
    [1, 0.2].map(async (band) => (await run(thermostat, { set: { band } })).final),
  );
  assert.ok(wide.starts > 2 && narrow.starts > 2 * wide.starts);
  // The walls lose 120 W a degree, over 48 hours at some 15.5 degrees above the outside.
  assertNear(narrow.energy, 0.12 * 15.5 * 48, 4);
});

test('the observer finds the state of charge, and counting alone does not', async () => {
  const { stopped, final } = await run(observer);
  assert.is(stopped, 'discharged');
  assertNear(final.estimate, final.charge, 0.01);
  assert.ok((await run(observer, { set: { gain: 0 } })).final.rmsError > 5 * final.rmsError);
});

test.run();
