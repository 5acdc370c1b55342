import { feedback, scenario, subsystem } from 'tickwire';
import {
  atLeast,
  atMost,
  delay,
  expression,
  integrator,
  pulse,
  quantizer,
  runningMean,
  select,
  sine,
  stateMachine,
  subtract,
  sum,
  unitDelay,
} from 'tickwire/blocks';

/**
 * Two winter days of a heated room, in °C. The thermostat turns down at night, and rests its boiler for five minutes
 * after each burn. A narrower `band` is more comfortable, and costs more starts.
 */
export default scenario({
  tick: '10 s',
  duration: '48 h',
  params: { day: 20, night: 16, band: 0.5, boilerWatts: 4000 },
  diagram({ params }) {
    const outside = sine({ bias: 3, amplitude: 4, frequency: 1 / 86_400, phase: '-135 deg' });
    const wanted = select(pulse({ period: '24 h', width: '16 h', at: '6 h' }), params.day, params.night);
    const { room, boiler } = feedback(({ room }) => {
      const excess = subtract(room.pipe(quantizer({ interval: 0.1 })), wanted);
      const boiler = stateMachine({
        states: { idle: {}, burning: { watts: params.boilerWatts }, resting: {} },
        transitions: [
          { from: 'idle', to: 'burning', when: atMost(sum(excess, params.band), 0) },
          { from: 'burning', to: 'resting', when: atLeast(excess, params.band) },
          { from: 'resting', to: 'idle', after: '5 min' },
        ],
      });
      const heat = boiler.outputs.watts.pipe(delay({ ticks: '3 min' }));
      // The walls lose 120 W a degree, and the room takes 2 MJ a degree.
      const warming = expression('(heat - 120 * (room - outside)) / 2e6', { heat, room, outside });
      return { boiler, room: warming.pipe(integrator({ initial: 16 })) };
    });
    const starts = subsystem('Count starts', () => feedback((count) => sum(count.pipe(unitDelay()), 1)), {
      trigger: boiler.is.burning,
    });
    return {
      room,
      wanted,
      burning: boiler.is.burning,
      starts,
      discomfort: expression('max(wanted - room, 0)', { wanted, room }).pipe(runningMean),
      energy: boiler.outputs.watts.pipe(integrator({ gain: 1 / 3.6e6, unit: 'kWh' })),
    };
  },
});
