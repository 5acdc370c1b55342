import { type Program, widthOf } from '../compile/program.ts';

/** One run's memory and the code that moves it on. Every back end lays the memory out alike up to the probes. */
export interface Stepper {
  readonly memory: Float64Array;
  /** Call it after a change to the seed or a parameter. */
  prepare(): void;
  /**
   * Runs up to `ticks` ticks, and stops after one that sets the status. Returns how many it ran.
   * Each tick's outputs and probes go to the next row of `log`.
   */
  advance(ticks: number, log?: Float64Array): number;
}

/** How many numbers a row of the log has. */
export const rowWidth = (program: Program): number => widthOf(program.outputs) + widthOf(program.probes);

/** The first slot that a back end may use for itself. */
export const scratchStart = (program: Program): number => program.stateSize + 1 + rowWidth(program);
