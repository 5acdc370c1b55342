import { feedback, scenario, sensor, stopWhen } from 'tickwire';
import {
  atMost,
  battery,
  expression,
  integrator,
  lookup,
  movingAverage,
  noise,
  pulse,
  quantizer,
  rms,
  subtract,
  sum,
} from 'tickwire/blocks';

/** A made-up lithium-ion cell: its open-circuit voltage by state of charge. */
const restingVoltage = lookup({
  breakpoints: [0, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 1],
  values: [3.0, 3.35, 3.48, 3.63, 3.74, 3.9, 4.08, 4.2],
  unit: 'V',
});
const [OHMS, COULOMBS] = [0.06, 2.6 * 3600];

/**
 * An observer estimates a cell's state of charge from a biased current sensor and a noisy voltmeter, starting from a
 * wrong guess. With `gain` at 0 it only counts charge, and never recovers.
 */
export default scenario({
  tick: '1 s',
  params: { gain: 0.005, guess: 0.6, currentBias: '50 mA' },
  diagram({ params }) {
    const current = sum(0.4, pulse({ amplitude: '2 A', period: '5 min', duty: 0.3 }));
    const charge = current.pipe(battery({ capacity: '2600 mAh', initial: 0.95 })).stateOfCharge;
    const terminal = (state: typeof charge, amperes: typeof current) =>
      expression('resting - ohms * amperes', { resting: state.pipe(restingVoltage), ohms: OHMS, amperes });

    const amperes = sensor('current', sum(current, params.currentBias, noise({ std: 0.02, name: 'Ammeter noise' })));
    const volts = sensor(
      'voltage',
      sum(terminal(charge, current), noise({ std: 0.01, name: 'Voltmeter noise' })).pipe(
        quantizer({ interval: 0.005 }),
      ),
    );
    const estimate = feedback((estimate) => {
      const surprise = subtract(volts, terminal(estimate, amperes)).pipe(movingAverage({ ticks: 10 }));
      const rate = expression('gain * surprise - amperes / coulombs', {
        gain: params.gain,
        surprise,
        amperes,
        coulombs: COULOMBS,
      });
      return rate.pipe(integrator({ initial: params.guess, min: 0, max: 1 }));
    });
    stopWhen(atMost(charge, 0.05), 'discharged');
    return { charge, estimate, volts, rmsError: subtract(estimate, charge).pipe(rms) };
  },
});
