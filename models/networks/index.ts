export type { Network } from '../../blocks/index.ts';
export { loadNetwork, saveNetwork } from './file.ts';
export { parseNetwork } from './format.ts';
