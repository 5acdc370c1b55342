import { series } from 'tickwire/blocks';
import { firstTicks } from '../support.ts';

/** What a block gives for these inputs, one a tick. */
export const through = (values, block, tick = 0.5) =>
  firstTicks(values.length, () => series(values).pipe(block), { tick });
