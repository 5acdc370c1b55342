import { actuator, feedback, scenario, sensor, subsystem } from 'tickwire';
import { abs, demux, discretize, mux, pid, rateLimiter, rms, runningMax, step, subtract } from 'tickwire/blocks';

const [R, L, K, J, FRICTION] = [1.2, 0.004, 0.05, 2e-4, 1e-5];

/** Volts and load torque in; amperes and rad/s out. */
const motor = discretize({
  A: [
    [-R / L, -K / L],
    [K / J, -FRICTION / J],
  ],
  B: [
    [1 / L, 0],
    [0, -1 / J],
  ],
  C: [
    [1, 0],
    [0, 1],
  ],
});

/** A DC motor under cascade control: a current loop at 2 kHz inside a speed loop at 200 Hz. A load comes on at 1 s. */
export default scenario({
  tick: '0.5 ms',
  duration: '2 s',
  params: { target: 150, speedP: 0.2, speedI: 2, load: 0.05 },
  diagram({ params }) {
    const wanted = params.target.pipe(rateLimiter({ rising: 600, falling: -600 }));
    const { current, speed, voltage } = feedback(({ current, speed }) => {
      const demand = subsystem(
        'Speed loop',
        () =>
          subtract(wanted, sensor('speed', speed)).pipe(pid({ p: params.speedP, i: params.speedI, min: -4, max: 4 })),
        { period: '5 ms' },
      );
      const command = subsystem('Current loop', () =>
        subtract(demand, sensor('current', current)).pipe(pid({ p: 3, i: 900, min: -12, max: 12 })),
      );
      const voltage = actuator('voltage', command);
      const [amperes, radiansPerSecond] = demux(mux(voltage, step({ at: '1 s', to: params.load })).pipe(motor));
      return { current: amperes, speed: radiansPerSecond, voltage };
    });
    return {
      speed,
      current,
      voltage,
      peakCurrent: current.pipe(abs, runningMax),
      rmsError: subtract(wanted, speed).pipe(rms),
    };
  },
});
