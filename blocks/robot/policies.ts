import { choose, InputError } from '../../engine/errors.ts';
import { depthFirst } from './depth-first.ts';
import { qLearning } from './q-learning.ts';
import { type Policy, WALKS, walkPolicy } from './walks.ts';

const POLICIES: Record<string, () => Policy> = {
  'random-walk': () => walkPolicy(WALKS['random-walk']),
  'no-step-back': () => walkPolicy(WALKS['no-step-back']),
  'depth-first': depthFirst,
  'q-learning': qLearning,
};

/** The policy of this name, or the user's own. */
export function policyOf(policy: string | Policy): Policy {
  if (typeof policy === 'string') return choose('policy', policy, POLICIES)();
  if (typeof policy?.choose !== 'function')
    throw new InputError('A policy is a name, such as "depth-first", or an object with a choose() function.');
  return policy;
}
