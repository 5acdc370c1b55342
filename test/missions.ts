import { vary } from 'tickwire';
import { sweep } from 'tickwire/batch';
import { budget } from 'tickwire/models';
import search from '../scenarios/create2-search.ts';

/** Drives whole simulated missions, and gives the share that ends within the budget for each confidence. */
export async function sharesWithinBudget({ robot, floor, speed = robot.speed, map, policy }, confidences, seeds) {
  const budgets = await Promise.all(
    confidences.map((confidence) => budget({ robot, floor, speed, map, policy, confidence })),
  );
  const tireless = { ...robot, battery: { ...robot.battery, capacity: '1e9 mAh' } };
  const mission = vary(search, (draft) => {
    Object.assign(draft, { robot: tireless, floor: budgets[0].floor, map, params: { speed }, options: { policy } });
  });
  const within = budgets.map(() => 0);
  await sweep(mission, {
    seeds,
    onRow({ failed, final }) {
      for (const [index, { mAh }] of budgets.entries()) within[index] += Number(!failed && final.used <= mAh);
    },
  });
  return within.map((count) => count / seeds);
}
