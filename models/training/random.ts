/** Uniform in [0, 1), from a Weyl sequence through MurmurHash3's finaliser. */
export function seededRandom(seed: number): () => number {
  const mix = (word: number): number => {
    const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return twice ^ (twice >>> 16);
  };
  let state = mix(seed);
  return () => (mix((state = (state + 0x9e3779b9) | 0)) >>> 0) / 2 ** 32;
}

/** Shuffles in place. */
export function shuffle(items: Int32Array, random: () => number): Int32Array {
  for (let index = items.length - 1; index > 0; index--) {
    const other = Math.floor(random() * (index + 1));
    const moved = items[other];
    items[other] = items[index];
    items[index] = moved;
  }
  return items;
}
