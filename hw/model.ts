import type { Compiled } from '../engine/compile/compile.ts';
import { FIRST_PARAM_SLOT } from '../engine/compile/program.ts';
import type { Host } from '../engine/graph/expr.ts';
import { Simulation, type Values } from '../engine/index.ts';

/** The models of the live sensors. They are a simulation apart, so that a fault in them cannot stop the rig. */
export class Model {
  private readonly simulation: Simulation;
  /** What each JavaScript block last gave the rig. It may have side effects, so it is not called a second time. */
  private readonly results = new Map<string, ArrayLike<number>>();

  /** `compiled` has the rig's inputs, and watches the sensors. */
  constructor(compiled: Compiled, seed: number) {
    const hosts = compiled.hosts.map(
      ({ path }): Host => ({ path, start: () => ({ step: () => this.results.get(path) ?? [] }) }),
    );
    this.simulation = new Simulation({ ...compiled, hosts }, { seed, backend: 'js' });
  }

  /** The rig's diagram, with its JavaScript blocks' results shared with the models. */
  overhearing(compiled: Compiled): Compiled {
    const hosts = compiled.hosts.map(
      ({ path, start }): Host => ({
        path,
        start: () => {
          const block = start();
          const step = (input: Float64Array): ArrayLike<number> => {
            const result = block.step(input);
            this.results.set(path, result);
            return result;
          };
          return { ...block, step };
        },
      }),
    );
    return { ...compiled, hosts };
  }

  get fault(): Simulation['fault'] {
    return this.simulation.fault;
  }

  /** Repeats the rig's last tick, and returns each sensor's model on it. From a fault on, there is none. */
  follow({ program, state }: Simulation): Values {
    const { simulation } = this;
    if (simulation.status !== 0) return {};
    for (const [index, { name }] of program.params.entries()) {
      const slot = FIRST_PARAM_SLOT + index;
      if (state[slot] !== simulation.state[slot]) simulation.setParam(name, state[slot]);
    }
    for (const { name, slot, units } of program.inputs)
      simulation.setInput(name, state.subarray(slot, slot + units.length));
    simulation.advance(1);
    return simulation.status === 0 ? simulation.watched : {};
  }
}
