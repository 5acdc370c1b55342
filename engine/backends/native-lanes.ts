import { existsSync } from 'node:fs';
import { initialState, type Program, SEED_SLOT, TICK_SLOT } from '../compile/program.ts';
import { lanesC, lanesPrelude } from './c-lanes.ts';
import { cFunctions } from './c-scalar.ts';
import { rowWidth } from './stepper.ts';
import { cachedPath, loadLibrary, toolchain } from './toolchain.ts';

/** Vectors a value: as many as the registers bear, and one where a large program would build slowly or leave the cache. */
const vectorsFor = ({ nodes, stateSize }: Program, width: number): number =>
  nodes.length + stateSize > 3000 ? 1 : width === 8 ? 3 : 2;

/** Runs every case to its end, or for `limit` ticks. See `Batch` for the rows. */
export type RunCases = (cases: Float64Array, results: Float64Array, runs: number, limit: number) => void;

const driver = (program: Program): string => `
enum { STATUS = ${program.stateSize}, CASE = ${1 + program.params.length}, ROW = ${2 + rowWidth(program)} };

void run_cases(char *space, const double *d, const double *initial, const double *cases, double *results, double runs, double limit) {
  real *const m = (real *)(space + (-(uintptr_t)space & 63));
  int64_t running[LANES], started = 0;
  truth busy = spread_truth(0);
  for (;;) {
    /* Collects the runs that have ended, refills their lanes, and finds how long none can reach the limit. */
    double furthest = -1;
    EACH_LANE {
      if (LANE(busy) && (LANE(m[STATUS]) != 0 || LANE(m[${TICK_SLOT}]) >= limit)) {
        double *row = results + running[lane] * ROW;
        row[0] = LANE(m[${TICK_SLOT}]);
        for (long column = 1; column < ROW; column++) row[column] = LANE(m[STATUS + column - 1]);
        LANE(busy) = 0;
      }
      if (!LANE(busy) && started < runs) {
        for (long slot = 0; slot < STATUS; slot++) LANE(m[slot]) = initial[slot];
        for (long column = 0; column < CASE; column++) LANE(m[${SEED_SLOT} + column]) = cases[started * CASE + column];
        running[lane] = started++;
        LANE(busy) = -1;
      }
      if (LANE(busy) && LANE(m[${TICK_SLOT}]) > furthest) furthest = LANE(m[${TICK_SLOT}]);
    }
    if (furthest < 0) return;
    prepare(m, d);
    for (int64_t left = limit - furthest; left > 0; left--) {
      tick(m, d);
      if (any(both(busy, invert(equal(m[STATUS], spread(0)))))) break;
    }
  }
}
`;

function lanesSource(program: Program): { source: string; bytes: number; lanes: number } {
  const { width } = toolchain();
  const { code, memorySize } = cFunctions(program, lanesC);
  const vectors = vectorsFor(program, width);
  const lanes = width * vectors;
  return {
    source: `${lanesPrelude(width, vectors)}\n${code}${driver(program)}`,
    bytes: memorySize * lanes * 8 + 64,
    lanes,
  };
}

/** Whether the cache holds this program's library. */
export const isBuilt = (program: Program): boolean => existsSync(cachedPath(lanesSource(program).source));

/** The `native` back end for many runs side by side. */
export function nativeLanes(program: Program): { runCases: RunCases; lanes: number } {
  const { source, bytes, lanes } = lanesSource(program);
  const run = loadLibrary(source).func(
    'void run_cases(void *space, const double *d, const double *initial, const double *cases, double *results, double runs, double limit)',
  );
  const [space, initial] = [new Uint8Array(bytes), initialState(program)];
  return {
    lanes,
    runCases: (cases, results, runs, limit) => void run(space, program.data, initial, cases, results, runs, limit),
  };
}
