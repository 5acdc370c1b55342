export { type Compiled, type CompileOptions, compile } from './compile/compile.ts';
export { InputError } from './errors.ts';
export { always, type EventuallyOptions, eventually, type ModelMatchOptions, matchesModel } from './graph/checks.ts';
export {
  type Block,
  type BlockContext,
  type BlockSpec,
  defineBlock,
  type NextState,
  type StateOf,
} from './graph/define-block.ts';
export { feedback, type Loop } from './graph/feedback.ts';
export { fromFunction, fromObservable, fromOperator } from './graph/hosted.ts';
export { actuator, failWhen, sensor, stopWhen } from './graph/marks.ts';
export * as op from './graph/op.ts';
export type { Input, Signal, Wires } from './graph/signal.ts';
export { type Memory, memory, onlyWhen } from './graph/state.ts';
export { type Execution, subsystem } from './graph/subsystem.ts';
export { blockError } from './graph/trace.ts';
export type { Operand, Value } from './graph/value.ts';
export { type LinearizeOptions, linearize } from './linear/linearize.ts';
export type { Complex, FrequencyPoint, LinearModel } from './linear/model.ts';
export { loadScenario } from './load.ts';
export type { Backend } from './run/backend.ts';
export type { Fault } from './run/diagnose.ts';
export type { Rows } from './run/drive.ts';
export { junitXml } from './run/junit.ts';
export { TICK_CAP } from './run/outcome.ts';
export { RunFailed, type RunResult } from './run/result.ts';
export { type RunOptions, run, type StartOptions, start } from './run/run.ts';
export { type Frame, observe, type StreamOptions, simulate } from './run/simulate.ts';
export { Simulation, type Snapshot, type Values } from './run/simulation.ts';
export type { Retune, Tuning } from './run/tuner.ts';
export type { Verdict } from './run/verdicts.ts';
export {
  changesOf,
  type DiagramContext,
  type Options,
  type Params,
  type Scenario,
  type ScenarioSpec,
  scenario,
  vary,
} from './scenario.ts';
export { type Settings, withSettings } from './settings.ts';
export { inUnit, type Quantity } from './units.ts';
