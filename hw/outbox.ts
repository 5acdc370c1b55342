import { switchOf } from '../engine/graph/marks.ts';
import type { Simulation, Values } from '../engine/index.ts';

/**
 * The live actuators. A missed tick sends nothing, so its marks are given what the devices were really acting on: the
 * last command, or zero once the link has stopped the motors. The log and the model then follow the robot.
 */
export class Outbox {
  private sent: Values = {};
  private sentAt = -Infinity;
  private isOverriding = false;
  private readonly zeros: Values = {};

  constructor(
    private readonly simulation: Simulation,
    private readonly actuators: readonly string[],
    private readonly patience: number,
  ) {
    for (const { name, units } of simulation.compiled.marks)
      if (actuators.includes(name)) this.zeros[name] = units.length === 1 ? 0 : units.map(() => 0);
  }

  /** Runs one tick, and returns the actuators' values on it. */
  advance(at: number, missed: boolean): Values {
    const { simulation, actuators } = this;
    const held = at - this.sentAt < this.patience ? this.sent : this.zeros;
    if (missed !== this.isOverriding) for (const name of actuators) simulation.setInput(switchOf(name), Number(missed));
    this.isOverriding = missed;
    if (missed) for (const name of actuators) simulation.setInput(name, held[name]);
    simulation.advance(1);
    if (missed) return held;
    const { watched } = simulation;
    this.sent = {};
    this.sentAt = at;
    for (const name of actuators) this.sent[name] = watched[name];
    return this.sent;
  }
}
