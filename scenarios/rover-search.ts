import { actuator, failWhen, feedback, scenario, sensor, stopWhen } from 'tickwire';
import { battery, drive, gridExplorer } from 'tickwire/blocks';
import { grid, robots } from 'tickwire/models';

/** Both papers at once: the rover, on its neural energy model, searches a 6×6 grid around an obstacle. */
export default scenario({
  robot: robots.rover,
  floor: 'carpet',
  map: grid({ size: 6, obstacles: [[2, 2]], target: [5, 5] }),
  params: { speed: '0.18 m/s' },
  options: { policy: 'no-step-back' },
  diagram({ robot, floor, map, params: { speed }, options: { policy } }) {
    const { body, explorer } = feedback(({ body }) => {
      const senses = { odometry: sensor('odometry', body.odometry), onTarget: sensor('onTarget', body.onTarget) };
      const explorer = gridExplorer({ robot, map, policy, speed, ...senses });
      return { explorer, body: actuator('wheels', explorer.wheels).pipe(drive({ robot, floor, map })) };
    });
    const current = sensor('current', body.current);
    const { used, empty } = current.pipe(battery(robot.battery));
    stopWhen(explorer.found, 'found');
    failWhen(empty, 'battery empty');
    return { steps: explorer.steps, turns: explorer.turns, current, used, x: body.x, y: body.y };
  },
});
