import { defineBlock } from './define-block.ts';
import type { BlockInfo } from './diagram.ts';
import { asCondition, asNumber, currentAuthor, expr } from './expr.ts';
import * as op from './op.ts';
import type { Input, Signal } from './signal.ts';
import { blockError, currentTrace } from './trace.ts';
import { Value } from './value.ts';

/** Places a block that the engine itself gives a meaning. */
export function roleBlock(
  role: NonNullable<BlockInfo['role']>,
  name: string,
  input: Input,
  act: (value: Value) => Value,
): Signal {
  return defineBlock(role[0].toUpperCase() + role.slice(1), {
    name: typeof name === 'string' ? name : undefined,
    output(value) {
      (currentAuthor() as BlockInfo).role = role;
      if (typeof name !== 'string' || name === '') throw blockError('needs a name, as text.');
      return act(value);
    },
  })(input);
}

/** The input that says, on each tick, whether a mark takes its fed value or the diagram's own. */
export const switchOf = (mark: string): string => `${mark} is overridden`;

const marking =
  (role: 'sensor' | 'actuator') =>
  (name: string, signal: Input): Signal =>
    roleBlock(role, name, signal, (modelled) => {
      const trace = currentTrace();
      if (trace.marks.some((mark) => mark.name === name))
        throw blockError(`marks "${name}" a second time. Give each sensor and actuator its own name.`);
      trace.marks.push({ name, role, modelled });
      if (!trace.fed.has(name)) return modelled;
      const value = new Value(trace.inputElements(modelled.width), modelled.units);
      trace.inputs.push({ name, value });
      if (trace.fed.has(switchOf(name))) {
        // A device is sent a command on every tick, and in here there is none between the subsystem's turns.
        if (trace.scope.enabled.length > 0)
          throw blockError(
            `is in a subsystem that runs on some ticks only, so a rig cannot send it. Mark what the subsystem returns: actuator('${name}', subsystem(…)).`,
          );
        const isOverridden = new Value(trace.inputElements(1));
        trace.inputs.push({ name: switchOf(name), value: isOverridden });
        return op.select(isOverridden, value, modelled);
      }
      // A linear model's input is a small change to what the diagram computes.
      return trace.linearizing ? op.add(modelled, value) : value;
    });

/** Marks a signal as measured. A simulation passes it on; a rig replaces it with a live stream. */
export const sensor = marking('sensor');
/** Marks a signal as a command. A simulation passes it on; a rig also sends it to the device. */
export const actuator = marking('actuator');

const ending =
  (failed: boolean, defaultReason: string) =>
  (condition: Input, reason = defaultReason): void => {
    roleBlock(failed ? 'fail' : 'stop', reason, condition, (value) => {
      const trace = currentTrace();
      const met = op.or(...value.elements()).exprs[0];
      const whileEnabled = trace.scope.enabled.reduceRight(
        (inner, enabled) => expr('gate', [enabled, inner, expr('const', [], [0])]),
        met,
      );
      trace.stops.push({ reason, failed, when: asNumber(asCondition(whileEnabled)) });
      return value;
    });
  };

/** Ends the run well on the first tick when any element of the condition is not 0. That tick is logged. */
export const stopWhen = ending(false, 'stopped');
/** Ends the run as failed. It wins over a `stopWhen` on the same tick. */
export const failWhen = ending(true, 'failed');
