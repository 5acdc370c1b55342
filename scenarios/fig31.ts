import { scenario } from 'tickwire';
import { battery, clock, denormalizer, domainGuard, mux, neuronLayer, normalizer, ramp } from 'tickwire/blocks';
import { reconstructedNetworks, robots } from 'tickwire/models';

const net = reconstructedNetworks.global;
const [hidden, linear] = net.layers;

/**
 * Fig. 31 of "ANN Robot Energy Modeling": time and a 3 s speed ramp go through the global network, block by block,
 * into a battery for each floor. The weights are trained on data reconstructed from the paper's figures.
 */
export default scenario({
  duration: '3 s',
  params: { acceleration: 0.107 / 1.5 },
  diagram({ params }) {
    const speed = ramp({ slope: params.acceleration });
    const outputs = mux(clock(), speed)
      .pipe(domainGuard(net), normalizer(net.inputs), neuronLayer(hidden), neuronLayer(linear))
      .pipe(denormalizer(net.outputs));
    const pack = battery(robots.rover.battery);
    return {
      speed,
      ...outputs,
      carpetUsed: outputs.carpetCurrent.pipe(pack).used,
      hardFloorUsed: outputs.hardFloorCurrent.pipe(pack).used,
    };
  },
});
