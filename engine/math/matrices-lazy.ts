import { create, expmDependencies, matrixDependencies } from 'mathjs';

// mathjs's own eigenvalue search does not converge on some loops with delays.
export { EigenvalueDecomposition, LuDecomposition, Matrix } from 'ml-matrix';

const { expm, matrix } = create({ expmDependencies, matrixDependencies });

/** e to the power of a square matrix. */
export const exponential = (rows: number[][]): number[][] => expm(matrix(rows)).toArray() as number[][];
