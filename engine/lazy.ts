import { createRequire } from 'node:module';

// The build makes each `*-lazy.ts` a file of its own, so that a run which needs none of them parses none.
const load = (name: string) => createRequire(import.meta.url)(`./${name}-lazy.cjs`);

export const encoding = (): typeof import('./encoding-lazy.ts') => load('encoding');
export const parser = (): typeof import('./math/parser-lazy.ts') => load('parser');
export const matrices = (): typeof import('./math/matrices-lazy.ts') => load('matrices');
