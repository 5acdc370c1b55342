type Rows = readonly Float64Array[];

/** Sets `lower` so that lower · lowerᵀ is `matrix`, whose lower triangle alone is read. False if that cannot be. */
export function factor(matrix: Rows, lower: Rows): boolean {
  for (let row = 0; row < matrix.length; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = matrix[row][column];
      for (let inner = 0; inner < column; inner++) rest -= lower[row][inner] * lower[column][inner];
      if (row === column && !(rest > 0)) return false;
      lower[row][column] = row === column ? Math.sqrt(rest) : rest / lower[column][column];
    }
  }
  return true;
}

/** Replaces `vector` by lower⁻¹ · vector. */
export function divideByLower(lower: Rows, vector: Float64Array): void {
  for (let row = 0; row < vector.length; row++) {
    for (let column = 0; column < row; column++) vector[row] -= lower[row][column] * vector[column];
    vector[row] /= lower[row][row];
  }
}

/** Replaces `vector` by matrix⁻¹ · vector, and `matrix` by its factor. False unless it is positive definite. */
export function solve(matrix: Rows, vector: Float64Array): boolean {
  if (!factor(matrix, matrix)) return false;
  divideByLower(matrix, vector);
  for (let row = vector.length - 1; row >= 0; row--) {
    for (let later = row + 1; later < vector.length; later++) vector[row] -= matrix[later][row] * vector[later];
    vector[row] /= matrix[row][row];
  }
  return true;
}
