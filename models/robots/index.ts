import { create2 } from './create2.ts';

export type { Robot } from '../../blocks/index.ts';

/** The robots of the two papers. */
export const robots = { create2 };
