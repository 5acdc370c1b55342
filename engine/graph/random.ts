import { sha256 } from '../hash.ts';
import { type Expr, expr } from './expr.ts';
import * as op from './op.ts';
import { type Operand, Value } from './value.ts';

const WORD = 2 ** 32;
const ROTATIONS = [13, 15, 26, 6, 17, 29, 16, 24];
const KEY_PARITY = 0x1bd11bda;

const bits = (value: number): Expr => expr('bits', [], [value]);
const plus = (a: Expr, b: Expr): Expr => expr('iadd', [a, b]);
const xor = (a: Expr, b: Expr): Expr => expr('xor', [a, b]);

/** Threefry-2×32 with 20 rounds (Salmon et al., 2011): two words that are a pure function of key and counter. */
export function threefry(key: readonly Expr[], counter: readonly Expr[]): Expr[] {
  const keys = [key[0], key[1], xor(key[0], xor(key[1], bits(KEY_PARITY)))];
  let [a, b] = [plus(counter[0], keys[0]), plus(counter[1], keys[1])];
  for (let round = 0; round < 20; round++) {
    a = plus(a, b);
    b = xor(expr('rotl', [b], [ROTATIONS[round % 8]]), a);
    if (round % 4 < 3) continue;
    const injection = (round + 1) / 4;
    a = plus(a, keys[injection % 3]);
    b = plus(b, plus(keys[(injection + 1) % 3], bits(injection)));
  }
  return [a, b];
}

/** Draw number `draw` of the stream that belongs to this seed and path: uniform, strictly between 0 and 1. */
export function uniform(seed: Expr, path: string, draw: Operand): Value {
  const high = op.floor(op.mul(draw, 1 / WORD));
  const low = op.sub(draw, op.mul(high, WORD));
  const draws = low.exprs.map((_, element) => {
    const stream = sha256([`${element} ${path}`]).readUInt32BE();
    const counter = [low, high].map(({ exprs }) => expr('word', [exprs[element]]));
    const [coarse, fine] = threefry([expr('word', [seed]), bits(stream)], counter).map(
      (word) => new Value([expr('real', [word])]),
    );
    // 52 random bits and half a step, so that the sum is exact and never 0 or 1.
    return op.mul(op.add(coarse, op.mul(op.add(op.floor(op.mul(fine, 2 ** -12)), 0.5), 2 ** -20)), 1 / WORD);
  });
  return op.vector(...draws);
}
