import type { Program } from '../compile/program.ts';
import { cFunctions, SCALAR_PRELUDE, scalarC } from './c-scalar.ts';
import { rowWidth, type Stepper, scratchStart } from './stepper.ts';
import { loadLibrary } from './toolchain.ts';

/** The `native` back end for one run. */
export function nativeStepper(program: Program): Stepper {
  const [status, width] = [program.stateSize, rowWidth(program)];
  const { code, memorySize } = cFunctions(program, scalarC(status));
  const library = loadLibrary(`${SCALAR_PRELUDE}
${code}
void run_prepare(real *m, const double *d) { prepare(m, d); }
double run_advance(real *m, const double *d, double ticks, double *log) {
  for (int64_t done = 0; done < (int64_t)ticks;) {
    tick(m, d);
    if (log) memcpy(log + done * ${width}, m + ${scratchStart(program) - width}, ${width} * sizeof *m);
    done++;
    if (m[${status}] != 0) return done;
  }
  return ticks;
}
`);
  const prepare = library.func('void run_prepare(double *m, const double *d)');
  const advance = library.func('double run_advance(double *m, const double *d, double ticks, double *log)');
  const memory = new Float64Array(memorySize);
  return {
    memory,
    prepare: () => prepare(memory, program.data),
    advance: (ticks, log) => advance(memory, program.data, ticks, log ?? null),
  };
}
