import { actuator, failWhen, feedback, scenario, sensor, stopWhen } from 'tickwire';
import { battery, drive, gridExplorer } from 'tickwire/blocks';
import { grid, robots } from 'tickwire/models';

/** The exploration paper's mission: a Create 2 walks a 6×6 grid at random until it stands on the far corner. */
export default scenario({
  robot: robots.create2,
  floor: 'hard-floor',
  map: grid({ size: 6, target: [5, 5] }),
  params: { speed: '0.1 m/s' },
  options: { policy: 'random-walk' },
  diagram({ robot, floor, map, params, options }) {
    const { body, explorer } = feedback(({ body }) => {
      const explorer = gridExplorer({
        robot,
        map,
        policy: options.policy,
        speed: params.speed,
        odometry: sensor('odometry', body.odometry),
        onTarget: sensor('onTarget', body.onTarget),
      });
      return { explorer, body: actuator('wheels', explorer.wheels).pipe(drive({ robot, floor, map })) };
    });
    const pack = sensor('current', body.current).pipe(battery(robot.battery));
    stopWhen(explorer.found, 'found');
    failWhen(pack.empty, 'battery empty');
    return { steps: explorer.steps, turns: explorer.turns, used: pack.used, x: body.x, y: body.y };
  },
});
