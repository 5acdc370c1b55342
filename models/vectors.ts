/** Four sums side by side, since one would wait on each addition in turn. */
export function dot(a: Float64Array, b: Float64Array): number {
  let [first, second, third, fourth, index] = [0, 0, 0, 0, 0];
  for (const end = a.length - 3; index < end; index += 4) {
    first += a[index] * b[index];
    second += a[index + 1] * b[index + 1];
    third += a[index + 2] * b[index + 2];
    fourth += a[index + 3] * b[index + 3];
  }
  for (; index < a.length; index++) first += a[index] * b[index];
  return first + second + third + fourth;
}

export function addScaled(total: Float64Array, factor: number, term: Float64Array): void {
  for (let index = 0; index < total.length; index++) total[index] += factor * term[index];
}

export function meanOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += values[row];
  return sum / values.length;
}
