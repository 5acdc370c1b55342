/** All that the command's one bundle offers: the command itself, and the entry points that a scenario imports. */
export const parts = {
  main: async (args: string[]) => (await import('./main.ts')).main(args),
  engine: () => import('../engine/index.ts'),
  blocks: () => import('../blocks/index.ts'),
  models: () => import('../models/index.ts'),
  hw: () => import('../hw/index.ts'),
  batch: () => import('../batch/index.ts'),
  view: () => import('../view/index.ts'),
  export: () => import('../export/index.ts'),
};
