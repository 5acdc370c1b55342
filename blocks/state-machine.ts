import { checkSettings, InputError, refuseUndefined, strict, unknownName } from '../engine/errors.ts';
import { isBus } from '../engine/graph/signal.ts';
import { defineBlock, type Input, op, type Signal, type Value } from '../engine/index.ts';
import { listOf } from './linear.ts';
import { hasReached, type Level, level, type Time } from './settings.ts';

export interface Transition<State extends string = string> {
  /** One state or several. Left out, it is every state but `to`. */
  from?: State | readonly State[];
  to: State;
  /** A signal that must not be 0. */
  when?: Input;
  /** How long the machine must have been in its state. */
  after?: Time;
}

export interface StateMachineOptions<State extends string, Output extends string> {
  /** The names, or for each name the outputs in that state. An output that a state leaves out is 0 there. */
  states: readonly State[] | Record<State, Partial<Record<Output, Level>>>;
  /** Default: the first state. */
  initial?: NoInfer<State>;
  /**
   * Each is `{ from, to, when, after }`. `from` is one state or a list, and by default every state but `to`. `when` is a
   * signal that must not be 0, and `after` the least time in the state. With neither, it is taken at once.
   */
  transitions: readonly Transition<NoInfer<State>>[];
}

export interface Machine<State extends string, Output extends string> {
  /** The place of the current state in `states`, from 0. */
  readonly state: Signal;
  /** The seconds since it was entered. */
  readonly elapsed: Signal;
  /** For each state, 1 while it is the current one. */
  readonly is: Record<State, Signal>;
  readonly outputs: Record<Output, Signal>;
}

function checkTransitions(transitions: readonly Transition[]): void {
  if (!Array.isArray(transitions))
    throw new InputError('State Machine takes its transitions as a list: [{ from, to, when, after }, …].');
  for (const transition of transitions as readonly Transition[]) {
    const { to, when } = checkSettings('Transition', transition, 'from to when after');
    if (to === undefined) throw new InputError('A transition needs "to", the state that it leads to.');
    refuseUndefined(`The transition to "${to}"`, transition, ['when']);
    if (typeof when === 'function' || typeof when === 'string')
      throw new InputError(
        `The transition to "${to}" needs a signal for "when", such as greaterThan(x, 1) or expression('x > 1', { x }).`,
      );
  }
}

/**
 * Named states and guarded transitions. On each tick, tick 0 included, it takes the first listed transition that
 * leaves its state and whose `when` and `after` both hold, and its outputs show the new state at once. It gives
 * `state` (a number from 0), `elapsed` (seconds in that state), `is.NAME` (1 or 0) and `outputs.NAME`.
 */
export function stateMachine<const State extends string, Output extends string = string>(
  options: StateMachineOptions<State, Output>,
): Machine<State, Output> {
  const { states, initial, transitions = [] } = checkSettings('State Machine', options, 'states initial transitions');
  const names: readonly string[] = Array.isArray(states) ? states : Object.keys(states ?? {});
  if (names.length === 0 || new Set(names).size < names.length)
    throw new InputError('State Machine needs at least one state, and a different name for each.');
  const levels: Record<string, Level | undefined>[] = Array.isArray(states) ? [] : Object.values(states);
  if (!levels.every(isBus))
    throw new InputError(
      'State Machine needs a record of outputs for each state, as in { off: {}, on: { power: 1 } }.',
    );
  checkTransitions(transitions);
  const outputs = [...new Set(levels.flatMap(Object.keys))];
  const places = new Map(names.map((name, place) => [name, place]));
  const placeOf = (name: string): number => {
    if (!places.has(name)) throw unknownName('state', name, names);
    return places.get(name) as number;
  };

  const moved = ({ current, samples }: Record<string, Value>, dt: number) => {
    const target = transitions.reduceRight((otherwise, { from, to, when = 1, after }) => {
      const leaves =
        from === undefined
          ? op.ne(current, placeOf(to))
          : op.or(...listOf(from).map((name) => op.eq(current, placeOf(name))));
      const isDue = after === undefined ? 1 : hasReached(op.mul(samples, Math.round(dt * 1e9)), after, 'after');
      const isTaken = op.select(op.and(leaves, isDue), op.and(op.expectWidth(when, 1, 'a guard')), 0);
      return op.select(isTaken, placeOf(to), otherwise);
    }, op.vector(-1));
    const stays = op.lt(target, 0);
    return { current: op.select(stays, current, target), samples: op.select(stays, samples, 0) };
  };
  const ports = defineBlock('State Machine', {
    state: { current: placeOf(initial ?? names[0]), samples: 0 },
    output(_input, state, { dt }): Record<string, Value> {
      const { current, samples } = moved(state, dt);
      const levelOf = (output: string): Value =>
        levels.reduce(
          (other, each, place) => op.select(op.eq(current, place), level(each[output] ?? 0, output), other),
          op.vector(0),
        );
      return {
        state: current,
        elapsed: op.withUnit(op.div(op.mul(samples, Math.round(dt * 1e9)), 1e9), 's'),
        ...Object.fromEntries(names.map((name, place) => [`is.${name}`, op.eq(current, place)])),
        ...Object.fromEntries(outputs.map((output) => [`outputs.${output}`, levelOf(output)])),
      };
    },
    update: (_input, state, { dt, output }) => ({
      current: output.state,
      samples: op.add(moved(state, dt).samples, 1),
    }),
  })();
  const group = (prefix: string, keys: readonly string[]) =>
    Object.fromEntries(keys.map((key) => [key, ports[`${prefix}.${key}`]]));
  return {
    state: ports.state,
    elapsed: ports.elapsed,
    is: strict('state', group('is', names)),
    outputs: strict('output of the state machine', group('outputs', outputs)),
  } as Machine<State, Output>;
}
