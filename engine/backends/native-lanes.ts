import { initialState, type Program, SEED_SLOT, TICK_SLOT } from '../compile/program.ts';
import { lanesC, lanesPrelude } from './c-lanes.ts';
import { cFunctions } from './c-scalar.ts';
import { rowWidth } from './stepper.ts';
import { loadLibrary, toolchain } from './toolchain.ts';

/** Vectors of runs that take turns each tick, so that the processor overlaps one's latency with another's work. */
const GROUPS = Number(process.env.TW_G ?? 2);

/** Runs every case to its end, or for `limit` ticks. See `Batch` for the rows. */
export type RunCases = (cases: Float64Array, results: Float64Array, runs: number, limit: number) => void;

const driver = (program: Program, memorySize: number): string => `
enum { GROUPS = ${GROUPS}, SLOTS = ${memorySize}, STATE = ${program.stateSize}, CASE = ${1 + program.params.length}, ROW = ${2 + rowWidth(program)} };

void run_cases(char *space, const double *d, const double *initial, const double *cases, double *results, double runs, double limit) {
  real (*const groups)[SLOTS] = (void *)(space + (-(uintptr_t)space & 63));
  int64_t running[GROUPS][LANES], started = 0;
  truth busy[GROUPS] = {0};
  for (;;) {
    /* Collects the runs that have ended, refills their lanes, and finds how long none can reach the limit. */
    double furthest = -1;
    int active[GROUPS];
    for (int group = 0; group < GROUPS; group++) {
      real *m = groups[group];
      int refilled = 0;
      for (int lane = 0; lane < LANES; lane++) {
        if (busy[group][lane] && (m[STATE][lane] != 0 || m[${TICK_SLOT}][lane] >= limit)) {
          double *row = results + running[group][lane] * ROW;
          row[0] = m[${TICK_SLOT}][lane];
          for (long column = 1; column < ROW; column++) row[column] = m[STATE + column - 1][lane];
          busy[group][lane] = 0;
        }
        if (!busy[group][lane] && started < runs) {
          for (long slot = 0; slot < STATE; slot++) m[slot][lane] = initial[slot];
          for (long column = 0; column < CASE; column++) m[${SEED_SLOT} + column][lane] = cases[started * CASE + column];
          running[group][lane] = started++;
          busy[group][lane] = -1;
          refilled = 1;
        }
        if (busy[group][lane] && m[${TICK_SLOT}][lane] > furthest) furthest = m[${TICK_SLOT}][lane];
      }
      if (refilled) prepare(m, d);
      active[group] = any(busy[group]);
    }
    if (furthest < 0) return;
    for (int64_t left = limit - furthest; left > 0; left--) {
      truth ended = {0};
      _Pragma("GCC unroll 1") for (int group = 0; group < GROUPS; group++) {
        if (!active[group]) continue;
        tick(groups[group], d);
        ended |= (truth)groups[group][STATE] & busy[group];
      }
      if (any(ended != 0)) break;
    }
  }
}
`;

export function lanesSource(program: Program): { source: string; bytes: number; lanes: number } {
  const { lanes } = toolchain();
  const { code, memorySize } = cFunctions(program, lanesC);
  return {
    source: `${lanesPrelude(lanes)}\n${code}${driver(program, memorySize)}`,
    bytes: GROUPS * memorySize * lanes * 8 + 64,
    lanes: GROUPS * lanes,
  };
}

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
