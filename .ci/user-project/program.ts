// A user's strict project: it must type-check against the installed declarations, and then run.
import { deepStrictEqual, ok } from 'node:assert';
import { lastValueFrom, map, Observable, scan, toArray } from 'rxjs';
import { defineBlock, feedback, fromOperator, op, run, scenario, simulate, vary } from 'tickwire';
import { sweep } from 'tickwire/batch';
import { gain, integrator, subtract } from 'tickwire/blocks';
import { exportScenario } from 'tickwire/export';
import { rig } from 'tickwire/hw';
import { robots } from 'tickwire/models';
import { draw } from 'tickwire/view';

const peak = defineBlock('Peak', {
  state: { top: 0 },
  output: (input, { top }) => op.max(top, input),
  update: (_input, _state, { output }) => ({ top: output }),
});

const cruise = scenario({
  robot: robots.rover,
  duration: '20 s',
  params: { target: 0.3 },
  diagram({ params }) {
    const speed = feedback((speed) => subtract(params.target, speed).pipe(gain(2), integrator()));
    return { top: speed.pipe(peak) };
  },
});

export const operators = [
  fromOperator(scan((top: number, value) => Math.max(top, value))),
  fromOperator(map((value: number) => [value, -value])),
  fromOperator(map((vector: number[]) => vector[0])),
];

export const misuses = scenario({
  params: { target: 0.3 },
  diagram: ({ params }) => ({
    // @ts-expect-error A misspelt parameter is a type error.
    typo: params.traget,
    // @ts-expect-error So is arithmetic on a signal.
    doubled: params.target * 2,
  }),
});

const { final } = await run(vary(cruise, (draft) => (draft.params.target = 0.5)));
const { signals } = await sweep(cruise, { vary: { target: [0.1, 0.5] }, seeds: 200, backend: 'native', workers: 2 });
deepStrictEqual(signals.top.max, final.top);

const frames = simulate(cruise, { ticks: 2 });
ok(frames instanceof Observable);
deepStrictEqual(
  await lastValueFrom(
    frames.pipe(
      map(({ time }) => time),
      toArray(),
    ),
  ),
  [0, 0.026],
);
ok([exportScenario, rig, draw].every((call) => typeof call === 'function'));
console.log('The library works.');
