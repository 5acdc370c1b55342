export * from './budget/index.ts';
export * from './maps/index.ts';
export * from './networks/index.ts';
export * from './robots/index.ts';
export { configure } from './settings.ts';
export * from './training/index.ts';
