import { type Policy, WALKS, walkPolicy } from './walks.ts';

/** The explorer's policies by name. */
export const POLICIES = {
  'random-walk': () => walkPolicy(WALKS['random-walk']),
  'no-step-back': () => walkPolicy(WALKS['no-step-back']),
} satisfies Record<string, () => Policy>;
