export type { Network } from '../../blocks/index.ts';
export { evaluateNetwork } from './evaluate.ts';
export { loadNetwork, saveNetwork } from './file.ts';
export { parseNetwork } from './format.ts';
export { type PublishedName, publishedBlock, publishedNetwork } from './published.ts';
export { reconstructedNetworks } from './reconstructed.ts';
