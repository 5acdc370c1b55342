/** Uniform on (0, 1). */
export type Random = () => number;

const mix = (word: number): number => {
  const once = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return (twice ^ (twice >>> 15)) >>> 0;
};

/** A seeded SplitMix stream, for designs and searches. Runs have their own generator. */
export function randomFrom(seed: number): Random {
  let state = mix(seed + 1);
  return () => (mix((state = (state + 0x9e3779b9) | 0)) + 0.5) / 2 ** 32;
}

/** A standard normal number, by Box and Muller's method. */
export const normal = (random: Random): number => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
