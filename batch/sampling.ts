import { InputError } from '../engine/errors.ts';
import type { Random } from './random.ts';

/** Fills each column with points of [0, 1). */
type Sampler = (columns: readonly Float64Array[], random: Random) => void;

/** Each column has one point in each of as many equal strips as there are points. */
export const latinHypercube: Sampler = (columns, random) => {
  for (const column of columns) {
    for (let strip = 0; strip < column.length; strip++) {
      const place = Math.floor(random() * (strip + 1));
      column[strip] = column[place];
      column[place] = (strip + random()) / column.length;
    }
  }
};

/**
 * From the second dimension on: a primitive polynomial's bits, then its first direction numbers.
 * They are Stephen Joe's and Frances Kuo's (2008), from their table new-joe-kuo-6.21201.
 */
const JOE_KUO = `
3 1, 7 1 3, 11 1 3 1, 13 1 1 1, 19 1 1 3 3, 25 1 3 5 13, 37 1 1 5 5 17, 41 1 1 5 5 5, 47 1 1 7 11 19,
55 1 1 5 1 1, 59 1 1 1 3 11, 61 1 3 5 5 31, 67 1 3 3 9 7 49, 91 1 1 1 15 21 21, 97 1 3 1 13 27 49,
103 1 1 1 15 7 5, 109 1 3 1 15 13 25, 115 1 1 5 5 19 61, 131 1 3 7 11 23 15 103, 137 1 3 7 13 13 15 69,
143 1 1 3 13 7 35 63, 145 1 3 5 9 1 25 53, 157 1 3 1 13 9 35 107, 167 1 3 1 5 27 61 31, 171 1 1 5 11 19 41 61,
185 1 3 5 3 3 13 69, 191 1 1 7 13 1 19 1, 193 1 3 7 5 13 19 59, 203 1 1 3 9 25 29 41, 211 1 3 5 13 23 1 55,
213 1 3 7 3 13 59 17, 229 1 3 1 3 5 53 69, 239 1 1 5 5 23 33 13, 241 1 1 7 7 1 61 123, 247 1 1 7 9 13 61 49,
253 1 3 3 5 3 55 33, 285 1 3 1 15 31 13 49 245, 299 1 3 5 15 31 59 63 97, 301 1 3 1 11 11 11 77 249,
333 1 3 1 11 27 43 71 9, 351 1 1 7 15 21 11 81 45, 355 1 3 7 3 25 31 65 79, 357 1 3 1 1 19 11 3 205,
361 1 1 5 9 19 21 29 157, 369 1 3 7 11 1 33 89 185, 391 1 3 3 3 15 9 79 71, 397 1 3 7 11 15 39 119 27,
425 1 1 3 1 11 31 97 225, 451 1 1 1 3 23 43 57 177, 463 1 3 7 7 17 17 37 71, 487 1 3 1 5 27 63 123 213,
501 1 1 3 5 11 43 53 133, 529 1 3 5 5 29 17 47 173 479, 539 1 3 3 11 3 1 109 9 69, 545 1 1 1 5 17 39 23 5 343,
557 1 3 1 5 25 15 31 103 499, 563 1 1 1 11 11 17 63 105 183, 601 1 1 5 11 9 29 97 231 363,
607 1 1 5 15 19 45 41 7 383, 617 1 3 7 7 31 19 83 137 221, 623 1 1 1 3 23 15 111 223 83,
631 1 1 5 13 31 15 55 25 161, 637 1 1 3 13 25 47 39 87 257`;

const BITS = 32;

function directionsOf(entry: string | undefined): number[] {
  if (entry === undefined) return Array.from({ length: BITS }, (_, bit) => 1 << (BITS - 1 - bit));
  const [polynomial, ...initial] = entry.trim().split(' ').map(Number);
  const degree = initial.length;
  const directions = initial.map((odd, bit) => odd << (BITS - 1 - bit));
  for (let bit = degree; bit < BITS; bit++) {
    directions[bit] = directions[bit - degree] >>> degree;
    for (let back = 1; back <= degree; back++)
      if ((polynomial >> (degree - back)) & 1) directions[bit] ^= directions[bit - back];
  }
  return directions;
}

/** Sobol's sequence from its first point, unscrambled. A longer sample starts with the shorter one. */
export const sobol: Sampler = (columns) => {
  const entries = [undefined, ...JOE_KUO.split(',')];
  if (columns.length > entries.length)
    throw new InputError(`A Sobol sample takes ${entries.length} ranges at most. A Latin hypercube takes any number.`);
  for (const [dimension, column] of columns.entries()) {
    const directions = directionsOf(entries[dimension]);
    for (let point = 1, word = 0; point < column.length; point++) {
      word ^= directions[31 - Math.clz32(point & -point)];
      column[point] = (word >>> 0) / 2 ** BITS;
    }
  }
};
