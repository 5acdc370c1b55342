/** A square matrix of a few dozen rows at most, row after row. */
export type Matrix = number[];

export function times(matrix: Matrix, vector: readonly number[]): number[] {
  const size = vector.length;
  const result: number[] = [];
  for (let row = 0; row < size; row++) {
    let sum = 0;
    for (let column = 0; column < size; column++) sum += matrix[row * size + column] * vector[column];
    result.push(sum);
  }
  return result;
}

export function squared(matrix: Matrix, size: number): Matrix {
  const result: Matrix = [];
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      let sum = 0;
      for (let inner = 0; inner < size; inner++) sum += matrix[row * size + inner] * matrix[inner * size + column];
      result.push(sum);
    }
  }
  return result;
}

/** Gauss-Jordan elimination with row pivoting. A heat map needs some 100,000 of these, too many for mathjs. */
export function inverse(matrix: Matrix, size: number): Matrix {
  const rows: number[][] = [];
  for (let row = 0; row < size; row++) {
    rows.push(matrix.slice(row * size, (row + 1) * size));
    for (let column = 0; column < size; column++) rows[row].push(row === column ? 1 : 0);
  }
  for (let step = 0; step < size; step++) {
    let best = step;
    for (let row = step + 1; row < size; row++) if (Math.abs(rows[row][step]) > Math.abs(rows[best][step])) best = row;
    const pivot = rows[best];
    rows[best] = rows[step];
    rows[step] = pivot;
    for (let column = 2 * size - 1; column >= step; column--) pivot[column] /= pivot[step];
    for (const row of rows) {
      if (row === pivot) continue;
      for (let column = 2 * size - 1; column >= step; column--) row[column] -= row[step] * pivot[column];
    }
  }
  const result: Matrix = [];
  for (const row of rows) for (let column = size; column < 2 * size; column++) result.push(row[column]);
  return result;
}
