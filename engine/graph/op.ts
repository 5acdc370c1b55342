export * from './op-basic.ts';
export * from './op-functions.ts';
export { matVec } from './op-matrix.ts';
export { table } from './op-table.ts';
