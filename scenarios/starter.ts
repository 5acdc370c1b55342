// A first scenario: a controller holds a motor at a target speed, and a battery pays for it.
//
//   tickwire run FILE                                 once, with a summary
//   tickwire run FILE --set target=0.2 --out run.csv  another target, with every tick logged
//   tickwire run FILE --report run.html               the diagram and plots, for a browser
//   tickwire sweep FILE --vary k=1:8:15               once for each of 15 gains
import { failWhen, feedback, scenario } from 'tickwire';
import { abs, battery, gain, integrator, saturation, subtract, sum } from 'tickwire/blocks';

export default scenario({
  tick: '26 ms',
  duration: '10 s',
  // Parameters reach the diagram as signals. Change them with --set and --vary.
  params: { target: '0.3 m/s', k: 4 },

  diagram({ params }) {
    // feedback() hands its body the signals that the body is about to return.
    const { speed, throttle } = feedback(({ speed }) => {
      const error = subtract(params.target, speed);
      const throttle = sum(error.pipe(gain(params.k)), error.pipe(integrator({ gain: params.k }))).pipe(
        saturation({ min: -1, max: 1 }),
      );
      // The motor lags its throttle by a second. A loop needs a block with memory, such as this integrator.
      const acceleration = subtract(throttle, speed).pipe(gain(1, { unit: 'm/s^2' }));
      return { throttle, speed: acceleration.pipe(integrator({ unit: 'm/s' })) };
    });

    const current = abs(throttle).pipe(gain(2, { unit: 'A' }));
    const pack = current.pipe(battery({ capacity: '2600 mAh', voltage: '7.4 V' }));
    failWhen(pack.empty, 'battery empty');

    // Whatever is returned is logged.
    return { speed, current, used: pack.used };
  },
});
