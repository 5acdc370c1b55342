import type { Network } from '../../blocks/neural.ts';
import carpet1 from './reconstructed/carpet-1.json';
import carpet2 from './reconstructed/carpet-2.json';
import carpet3 from './reconstructed/carpet-3.json';
import global from './reconstructed/global.json';
import hardFloor1 from './reconstructed/hard-floor-1.json';
import hardFloor2 from './reconstructed/hard-floor-2.json';
import hardFloor3 from './reconstructed/hard-floor-3.json';

type GlobalOutput = `${'carpet' | 'hardFloor'}${'Current' | 'Voltage' | 'LinearSpeed' | 'RotationalSpeed'}`;

/** The paper's global network and its six small shapes, trained by `tickwire reconstruct` on reconstructed data. */
export const reconstructedNetworks = {
  global: global as Network<GlobalOutput>,
  'carpet-1': carpet1 as Network<'current'>,
  'carpet-2': carpet2 as Network<'current' | 'voltage'>,
  'carpet-3': carpet3 as Network<'current' | 'voltage'>,
  'hard-floor-1': hardFloor1 as Network<'current'>,
  'hard-floor-2': hardFloor2 as Network<'current' | 'voltage'>,
  'hard-floor-3': hardFloor3 as Network<'current' | 'voltage'>,
};
