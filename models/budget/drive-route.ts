import { battery, drive, type GridMap, gridExplorer, type Policy, type Robot, sum } from '../../blocks/index.ts';
import {
  defineBlock,
  feedback,
  InputError,
  op,
  type Quantity,
  scenario,
  start,
  type Value,
} from '../../engine/index.ts';

/** Who drives, where and how fast. */
export interface Driving {
  readonly robot: Robot;
  /** Default: the robot's first. */
  readonly floor?: string;
  /** Default: the robot's. */
  readonly speed?: Quantity;
  /** The controller's sample time. Default `'26 ms'`. */
  readonly tick?: Quantity;
}

/** The robot stands on this cell, and has used so much since the start. */
export interface Arrival {
  readonly cell: number;
  readonly seconds: number;
  readonly mAh: number;
}

const SLICE = 4096;
const COLUMNS = 4;
/** Three quarters of an hour at the default tick. */
const MOST_TICKS_A_STEP = 100_000;

/** The cell that the robot was really on when the explorer last looked for the target: a tick ago, unless it found it. */
const lookedAt = ({ rows, cellSize }: GridMap) =>
  defineBlock('Looked At', {
    state: { place: 0 },
    output: ({ found, cell }: Record<'x' | 'y' | 'found' | 'cell', Value>, { place }) => op.select(found, cell, place),
    update({ x, y }) {
      const [column, row] = op.floor(op.add(op.div([x, y], cellSize), 0.5)).elements();
      return { place: op.add(op.mul(row, rows[0].length), column) };
    },
  });

/** Simulates the whole robot under the explorer, and yields each step's end for as long as it is asked. */
export function* driveRoute(map: GridMap, policy: Policy, { robot, floor, speed, tick }: Driving): Generator<Arrival> {
  const simulation = start(
    scenario({
      tick,
      diagram() {
        const { body, explorer } = feedback(({ body }) => {
          const explorer = gridExplorer({
            robot,
            map,
            policy,
            speed,
            odometry: body.odometry,
            onTarget: body.onTarget,
          });
          return { explorer, body: explorer.wheels.pipe(drive({ robot, floor, map })) };
        });
        return {
          cell: explorer.cell,
          steps: sum(explorer.steps, explorer.found),
          used: body.current.pipe(battery(robot.battery)).used,
          place: lookedAt(map)({ x: body.x, y: body.y, found: explorer.found, cell: explorer.cell }),
        };
      },
    }),
  );
  const [log, secondsATick] = [new Float64Array(COLUMNS * SLICE), simulation.program.tickNs / 1e9];
  let last = { cell: 0, steps: 0, tick: 0 };
  for (let firstTick = 0; ; firstTick += SLICE) {
    const rows = simulation.advance(SLICE, log) - Number(simulation.status !== 0);
    for (let row = 0; row < rows; row++) {
      if (log[COLUMNS * row + 1] === last.steps) continue;
      const [cell, steps, mAh, place] = log.subarray(COLUMNS * row, COLUMNS * (row + 1));
      if (last.steps > 0 && place !== last.cell) {
        throw new InputError(
          `The ${robot.name} strays from cells of ${map.cellSize} m at this speed and tick, and would drive past its target. Lower the speed, shorten the tick or use larger cells.`,
        );
      }
      // The explorer has just chosen its next cell or found the target, so it has reached the one before.
      if (last.steps > 0) yield { cell: last.cell, seconds: (firstTick + row) * secondsATick, mAh };
      last = { cell, steps, tick: firstTick + row };
    }
    if (simulation.fault)
      throw new InputError(`The ${robot.name} cannot drive this search. ${simulation.fault.message}`);
    if (firstTick - last.tick > MOST_TICKS_A_STEP) {
      throw new InputError(
        `The ${robot.name} did not finish a step in ${MOST_TICKS_A_STEP} ticks. Its wheels may not turn at so low a speed: raise it.`,
      );
    }
  }
}
