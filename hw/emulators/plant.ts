import { compile, isData } from '../../engine/compile/compile.ts';
import { type Scenario, Simulation } from '../../engine/index.ts';
import type { Channel } from '../device.ts';
import { channelsOf, type Mark, sameName, unitChange } from '../wiring.ts';

/** A scenario cut at its marks: what lies from the driven actuators to the sensors, one tick at a time. */
export class Plant {
  readonly sensors: Channel[];
  readonly actuators: Channel[];
  private readonly simulation: Simulation;
  private readonly commands: Float64Array;
  private readonly present: Float64Array;
  /** The sensors one tick on, if the commands stay as they are. */
  private readonly coming: Float64Array;

  constructor(
    scenario: Scenario,
    sensors: readonly Mark[],
    private readonly driven: readonly Mark[],
    seed: number,
  ) {
    const [feed, watch] = [driven, sensors].map((marks) => marks.map(({ name }) => name));
    this.simulation = new Simulation(compile(scenario, { feed, watch, onlyWatched: true }), { seed, backend: 'js' });
    [this.sensors, this.actuators] = [channelsOf(sensors), channelsOf(driven)];
    this.commands = new Float64Array(this.actuators.length);
    // Until it is started, it shows its first tick at rest.
    this.advance();
    this.present = this.simulation.row.slice(0, this.sensors.length);
    this.coming = this.present.slice();
    this.simulation.reset(seed);
  }

  /** A sensor's value, at `share` of the way to the next tick. */
  read(channel: Channel, share: number): number | undefined {
    const index = this.sensors.findIndex(({ name }) => sameName(name, channel.name));
    if (index < 0) return undefined;
    const [from, to] = [this.present[index], this.coming[index]];
    return unitChange(channel, this.sensors[index]).toDevice(share > 0 ? from + (to - from) * share : from);
  }

  drive(channel: Channel, value: number): void {
    const index = this.actuators.findIndex(({ name }) => sameName(name, channel.name));
    if (index >= 0) this.commands[index] = unitChange(channel, this.actuators[index]).fromDevice(value);
  }

  step(): void {
    const { simulation, present, coming } = this;
    this.advance();
    if (simulation.fault) throw new Error(`the emulated robot failed. ${simulation.fault.message.replace(/\.$/, '')}`);
    present.set(simulation.row.subarray(0, present.length));
    coming.set(present);
    // JavaScript blocks cannot be wound back, so with them the sensors move in steps.
    if (!isData(simulation.compiled)) return;
    const snapshot = simulation.snapshot();
    this.advance();
    if (simulation.status === 0) coming.set(simulation.row.subarray(0, coming.length));
    simulation.restore(snapshot);
  }

  close(): void {
    this.simulation.close();
  }

  private advance(): void {
    const { simulation, commands } = this;
    let start = 0;
    for (const { name, units } of this.driven)
      simulation.setInput(name, commands.subarray(start, (start += units.length)));
    for (const { name, initial } of simulation.compiled.feeds)
      if (initial !== undefined) simulation.setInput(name, initial);
    simulation.advance(1);
  }
}
