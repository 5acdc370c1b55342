import { type Block, defineBlock, type Input } from '../engine/index.ts';

/** Delays its input by one tick: y = x, x⁺ = u. */
export const unitDelay = ({ initial = 0 }: { initial?: Input } = {}): Block =>
  defineBlock('Unit Delay', {
    state: { held: initial },
    output: (_input, { held }) => held,
    update: (input) => ({ held: input }),
  });
