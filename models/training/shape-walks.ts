/** The neurons in the first and the second hidden layer. A second layer of 0 is none. */
export type Shape = readonly [number, number];

export interface Terrain {
  readonly largest: Shape;
  readonly start: Shape;
  /** The cost of each shape, worked out in parallel. Undefined once the search may try no more. */
  costs(shapes: readonly Shape[]): Promise<number[] | undefined>;
}

/** One neuron more or less changes the error by less than chance does, so a walk starts with long strides. */
const FIRST_STRIDE = 4;

function neighbours([first, second]: Shape, stride: number, largest: Shape): Shape[] {
  const within = (size: number, least: number, most: number): number => Math.min(Math.max(size, least), most);
  return [stride, -stride]
    .flatMap((move): Shape[] => [
      [within(first + move, 1, largest[0]), second],
      [first, within(second + move, 0, largest[1])],
    ])
    .filter(([a, b]) => a !== first || b !== second);
}

async function cheapest(
  terrain: Terrain,
  shapes: readonly Shape[],
): Promise<{ shape: Shape; cost: number } | undefined> {
  const costs = shapes.length > 0 ? await terrain.costs(shapes) : undefined;
  const cost = Math.min(...(costs ?? []));
  return costs && { shape: shapes[costs.indexOf(cost)], cost };
}

export const WALKS = {
  /** Moves to the best neighbour that it has not stood on, even uphill, and so leaves a local minimum. */
  async tabu(terrain: Terrain): Promise<void> {
    const tabu = new Set<string>();
    let [here, best, stride] = [await cheapest(terrain, [terrain.start]), Infinity, FIRST_STRIDE];
    while (here) {
      tabu.add(String(here.shape));
      if (here.cost >= best) stride = stride > 1 ? stride / 2 : FIRST_STRIDE;
      best = Math.min(best, here.cost);
      const { shape } = here;
      const open = (by: number): Shape[] =>
        neighbours(shape, by, terrain.largest).filter((next) => !tabu.has(String(next)));
      here = await cheapest(terrain, open(stride).length > 0 ? open(stride) : open(1));
    }
  },
  /** Moves only downhill, and ends at the first local minimum. */
  async 'hill-climbing'(terrain: Terrain): Promise<void> {
    let here = await cheapest(terrain, [terrain.start]);
    for (let stride = FIRST_STRIDE; here && stride >= 1; ) {
      const next = await cheapest(terrain, neighbours(here.shape, stride, terrain.largest));
      if (next && next.cost < here.cost) here = next;
      else stride /= 2;
    }
  },
  /** Tries each size of a single hidden layer. */
  async 'one-layer'({ costs, largest }: Terrain): Promise<void> {
    await costs(Array.from({ length: largest[0] }, (_, index): Shape => [index + 1, 0]));
  },
};
