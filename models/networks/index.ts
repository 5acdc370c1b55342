export type { Network } from '../../blocks/index.ts';
export { loadNetwork, parseNetwork, saveNetwork } from './file.ts';
