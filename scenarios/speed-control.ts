import { feedback, type Input, scenario } from 'tickwire';
import { clock, expression, gain, integrator, noise, pid, rms, select, subtract, sum } from 'tickwire/blocks';

/** A small robot on a geared motor: 4 Ω, 12 N an ampere, and so 12 V of back EMF at 1 m/s. */
export const robotSpeed = (volts: Input, { mass, drag }: { mass: Input; drag: Input }) =>
  feedback((speed) =>
    expression('(12 * (volts - 12 * speed) / 4 - drag * speed) / mass', { volts, speed, mass, drag }).pipe(
      integrator(),
    ),
  );

/**
 * A PI controller follows a target that changes every two seconds, through a noisy speed sensor. High gains track
 * closely and spend energy on heat and on the noise, so the two aims pull apart.
 */
export default scenario({
  duration: '8 s',
  params: { kp: 10, ki: 20, mass: 9, drag: 5 },
  diagram({ params }) {
    const target = select(expression('t % 4 < 2', { t: clock() }), 0.3, 0.1);
    const { speed, sensed, volts } = feedback(({ speed }) => {
      const sensed = sum(speed, noise({ std: 0.005 }));
      const volts = subtract(target, sensed).pipe(pid({ p: params.kp, i: params.ki, min: -12, max: 12 }));
      return { speed: robotSpeed(volts, params), sensed, volts };
    });
    // The driver does not charge the battery when it brakes.
    const power = expression('max(0, volts * (volts - 12 * speed) / 4)', { volts, speed });
    return {
      volts,
      sensed,
      error: subtract(target, speed).pipe(rms()),
      energy: power.pipe(integrator(), gain(1, { unit: 'J' })),
    };
  },
});
