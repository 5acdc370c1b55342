import type { Robot } from '../../blocks/index.ts';
import { RAMP } from '../networks/published.ts';
import { reconstructedNetworks } from '../networks/reconstructed.ts';
import { defineRobot } from './define-robot.ts';

const on = (floor: string) => ({
  network: reconstructedNetworks.global,
  current: `${floor}Current`,
  linearSpeed: `${floor}LinearSpeed`,
  rotationalSpeed: `${floor}RotationalSpeed`,
});

/**
 * The lab robot of "ANN Robot Energy Modeling" (2016), on a model reconstructed from that paper's figures. The paper
 * gives neither wheel base nor capacity, so those are assumed. The battery's voltage line lies between the two floors'.
 */
export const rover: Robot = defineRobot({
  name: 'rover',
  wheelBase: 0.2,
  speed: 0.18,
  battery: { capacity: '2600 mAh', voltage: 7.79, resistance: 0.13 },
  inputs: { time: RAMP.seconds },
  floors: { carpet: on('carpet'), 'hard-floor': on('hardFloor') },
});
