import type { GridMap, Policy } from '../../blocks/index.ts';
import { cellAt, indexOf } from '../../blocks/robot/grid-map.ts';
import { walker } from '../../blocks/robot/walker.ts';
import { wholeNumber } from '../../engine/errors.ts';
import { count } from '../../engine/format.ts';
import { InputError, scenario, start } from '../../engine/index.ts';
import { quartersBetween } from './chain.ts';
import { type Tariffs, withAllowance } from './costs.ts';
import { certain, type Distribution, type Measure, type Solver } from './distribution.ts';
import { type Driving, driveRoute } from './drive-route.ts';

const DEFAULT_RUNS = 10_000;
/** With no number of runs given, simulation ends early once it has taken this many steps and has enough runs. */
const ENOUGH_STEPS = 1e8;
const MOST_STEPS = 1e9;
/** Runs times targets. Each takes twelve bytes. */
const MOST_SAMPLES = 3e7;
const SLICE = 4096;

/** A search that takes longer has failed. A random walk covers a corridor of n cells in about n² steps. */
const stepLimit = (cells: number): number => Math.min(2e7, 100_000 + 20 * cells ** 2);

const neverReached = (map: GridMap, cell: number, steps: number, often = ''): InputError =>
  new InputError(
    `The policy did not reach the cell ${cellAt(map, cell)} in ${count(steps)} steps${often}, so no budget covers it.`,
  );

const walking = (map: GridMap, policy: Policy) => start(scenario({ diagram: () => walker(map, policy)() }));

/** Whether a policy ever asks for its random number. */
export function drawsLots(map: GridMap, policy: Policy): boolean {
  let draws = false;
  const watch = {
    get(situation: object, name: string) {
      draws ||= name === 'random';
      return Reflect.get(situation, name);
    },
  };
  walking(map, {
    ...policy,
    choose: (situation, state) => policy.choose(new Proxy<never>(situation as never, watch), state),
  });
  return draws;
}

/** Runs a policy one step a tick, with no robot. `visit` gets each step, and ends the run by returning true. */
function runsOf(map: GridMap, policy: Policy, limit: number) {
  const [simulation, log] = [walking(map, policy), new Float64Array(2 * SLICE)];
  return (seed: number, visit: (cell: number, direction: number) => boolean): number => {
    simulation.reset(seed);
    for (let steps = 0, slice = 32; steps < limit; steps += slice, slice = Math.min(SLICE, Math.ceil(slice * 1.5))) {
      const done = simulation.advance(slice, log) - Number(simulation.status !== 0);
      for (let row = 0; row < done; row++) if (visit(log[2 * row], log[2 * row + 1])) return steps + row + 1;
      if (simulation.fault) throw new InputError(simulation.fault.message);
    }
    return limit;
  };
}

/** A policy that draws no lots has one route, so the whole robot is driven along it once. */
export function routeSolver(
  map: GridMap,
  policy: Policy,
  targets: readonly number[],
  cells: number,
  driving: Driving,
): Solver {
  const origin = indexOf(map, map.start);
  const reached = new Map<number, Record<Measure, number>>([[origin, { steps: 0, seconds: 0, mAh: 0 }]]);
  const missing = new Set(targets.filter((cell) => cell !== origin));
  if (missing.size > 0) {
    const length = runsOf(map, policy, stepLimit(cells))(0, (cell) => missing.delete(cell) && missing.size === 0);
    for (const cell of missing) throw neverReached(map, cell, length);
    const route = driveRoute(map, policy, driving);
    for (let steps = 1; steps <= length; steps++) {
      const { cell, seconds, mAh } = route.next().value;
      if (!reached.has(cell)) reached.set(cell, { steps, seconds, mAh });
    }
  }
  return (cell) => (measure) => certain(reached.get(cell)?.[measure] ?? Infinity);
}

/** The ranks, from 0, between which a quantile lies with 95% confidence, by the binomial distribution. */
function ranksAround(runs: number, confidence: number): [low: number, high: number] {
  let [logChance, below, low] = [runs * Math.log1p(-confidence), 0, 0];
  for (let rank = 0; rank < runs; rank++) {
    below += Math.exp(logChance);
    if (below <= 0.025) low = rank;
    if (below >= 0.975) return [low, rank];
    logChance += Math.log(((runs - rank) * confidence) / ((rank + 1) * (1 - confidence)));
  }
  return [low, runs - 1];
}

/** The budget is the upper end of the interval, so that luck in the sample errs on the safe side. */
function fromSample(sample: Float32Array, [low, high]: readonly number[], real: (sum: number) => number): Distribution {
  const sorted = sample.sort();
  const finished = sorted.subarray(0, sorted.includes(Infinity) ? sorted.indexOf(Infinity) : undefined);
  return {
    mean: finished.reduce((sum, value) => sum + value, 0) / finished.length,
    quantile: real(sorted[high]),
    interval: [real(sorted[low]), real(sorted[high])],
    chanceWithin(amount) {
      const beyond = finished.findIndex((value) => real(value) > amount);
      return (beyond < 0 ? finished.length : beyond) / sorted.length;
    },
  };
}

export interface Sampling {
  readonly tariffs: Tariffs;
  readonly confidence: number;
  readonly runs?: number;
  readonly seed?: number;
  onProgress?(done: number, total: number): void;
}

function plannedRuns({ confidence, runs }: Sampling, targets: number): { least: number; most: number } {
  const [least, room] = [Math.ceil(Math.log(0.025) / Math.log(confidence)), Math.floor(MOST_SAMPLES / targets)];
  if (least > room) {
    throw new InputError(
      `A confidence of ${confidence} needs ${count(least)} simulated runs, and there is room for ${count(room)}. Lower it, or give a target.`,
    );
  }
  if (runs === undefined) return { least, most: Math.min(room, Math.max(DEFAULT_RUNS, 10 * least)) };
  return { least: runs, most: wholeNumber(`At a confidence of ${confidence}, the number of runs`, runs, least, room) };
}

/** Simulates a policy many times. Each run goes on until it has seen every target, and so serves them all. */
export function sampleSolver(
  map: GridMap,
  policy: Policy,
  targets: readonly number[],
  cells: number,
  sampling: Sampling,
): { solver: Solver; runs: number } {
  const { tariffs, confidence, seed = 0, onProgress } = sampling;
  const { least, most } = plannedRuns(sampling, targets.length);
  const [origin, limit] = [indexOf(map, map.start), stepLimit(cells)];
  const slots = new Int32Array(map.rows.length * map.rows[0].length).fill(-1);
  const sought = targets.filter((cell) => cell !== origin);
  for (const [slot, cell] of sought.entries()) slots[cell] = slot;
  const table = (): Float32Array => new Float32Array(most * sought.length).fill(Infinity);
  const samples = { steps: table(), seconds: table(), mAh: table() };
  const [seenIn, misses] = [new Int32Array(sought.length).fill(-1), new Int32Array(sought.length)];
  const [secondsOf, mAhOf] = [tariffs.seconds.moves, tariffs.mAh.moves];
  const walk = runsOf(map, policy, limit);
  let [runs, work] = [0, 0];
  for (; sought.length > 0 && runs < most && (runs < least || work < ENOUGH_STEPS); runs++) {
    const now = { steps: 0, seconds: 0, mAh: 0, facing: 0, missing: sought.length };
    work += walk(seed + runs, (cell, direction) => {
      const quarters = quartersBetween(now.facing, direction);
      now.facing = direction;
      now.steps++;
      now.seconds += secondsOf[quarters];
      now.mAh += mAhOf[quarters];
      const slot = slots[cell];
      if (slot < 0 || seenIn[slot] === runs) return false;
      seenIn[slot] = runs;
      samples.steps[slot * most + runs] = now.steps;
      samples.seconds[slot * most + runs] = now.seconds;
      samples.mAh[slot * most + runs] = now.mAh;
      return --now.missing === 0;
    });
    for (let slot = 0; now.missing > 0 && slot < sought.length; slot++) {
      if (seenIn[slot] !== runs && ++misses[slot] > 10 + 2 * (1 - confidence) * runs)
        throw neverReached(map, sought[slot], limit, ` in ${misses[slot]} of ${runs + 1} runs`);
    }
    if (sampling.runs === undefined && runs >= 10 && (work / runs) * least > MOST_STEPS) {
      throw new InputError(
        `These searches average ${count(Math.round(work / runs))} steps, too many to simulate ${count(least)} times. Give a target, or insist with --runs.`,
      );
    }
    onProgress?.(runs + 1, most);
  }
  const ranks = ranksAround(runs, confidence);
  const solver: Solver = (cell) => (measure) => {
    if (cell === origin) return certain(0);
    const sample = samples[measure].subarray(slots[cell] * most, slots[cell] * most + runs);
    const found = fromSample(sample, ranks, (sum) =>
      measure === 'steps' ? sum : withAllowance(tariffs[measure], sum),
    );
    if (!Number.isFinite(found.quantile)) throw neverReached(map, cell, limit, ' often enough');
    return found;
  };
  return { solver, runs };
}
