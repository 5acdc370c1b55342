import { solve } from './triangular.ts';

/** The coefficients of a quadratic in `n` variables. */
export const termCount = (n: number): number => ((n + 1) * (n + 2)) / 2;

/** The least point of the quadratic that best fits these costs, if it has one. */
export function leastOfQuadratic(points: readonly Float64Array[], costs: readonly number[]): Float64Array | undefined {
  const n = points[0].length;
  const [terms, fit] = [new Float64Array(termCount(n)).fill(1), new Float64Array(termCount(n))];
  const normal = Array.from(terms, (_, row) => new Float64Array(row + 1));
  for (let index = 0; index < points.length; index++) {
    const point = points[index];
    terms.set(point, 1);
    for (let row = 0, at = n + 1; row < n; row++)
      for (let column = 0; column <= row; column++) terms[at++] = point[row] * point[column];
    addOuterProduct(normal, terms);
    for (let row = 0; row < terms.length; row++) fit[row] += terms[row] * (costs[index] - costs[0]);
  }
  if (!solve(normal, fit)) return undefined;
  const curvature = Array.from({ length: n }, (_, row) =>
    fit.slice(n + termCount(row - 1) + 1, n + termCount(row) + 1),
  );
  for (let row = 0; row < n; row++) curvature[row][row] *= 2;
  const least = fit.slice(1, n + 1).map((slope) => -slope);
  return solve(curvature, least) && least.every(Number.isFinite) ? least : undefined;
}

function addOuterProduct(lower: readonly Float64Array[], vector: Float64Array): void {
  for (let row = 0; row < vector.length; row++) {
    const entries = lower[row];
    for (let column = 0; column <= row; column++) entries[column] += vector[row] * vector[column];
  }
}
