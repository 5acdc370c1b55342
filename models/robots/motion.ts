import { op, type Value } from '../../engine/index.ts';

/** A network never gives exactly 0, so less than this many m/s is a standstill. */
const CREEP = 0.002;

/** In m/s. `speed` is the mean size of the other two. */
export type Command = Record<'left' | 'right' | 'speed', Value>;

/** What a network says of the robot's motion, in m/s and in rad/s to the left. */
interface Reached {
  readonly linear?: Value;
  readonly rotational?: Value;
}

/** Turns a network's speeds into those of the wheels, in two stages so that the first can be cached with the network. */
export interface Motion {
  terms(reached: Reached, speed: Value, wheelBase: number): [Value | number, Value | number];
  wheels(terms: readonly Value[], command: Command): { wheels: Value[]; moves: Value };
}

/** For a network that cannot tell a turn from a straight drive: its gain and drift are applied to any command. */
export const straightMotion: Motion = {
  terms({ linear, rotational }, speed, wheelBase) {
    const perSpeed = (value: Value): Value =>
      op.select(op.and(op.gt(speed, 0), op.ge(linear ?? speed, CREEP)), op.div(value, speed), 0);
    return [linear ? perSpeed(linear) : 1, rotational ? op.mul(perSpeed(rotational), wheelBase / 4) : 0];
  },
  wheels([gain, drift], { left, right }) {
    const veer = op.mul(drift, op.add(left, right));
    return { wheels: [op.sub(op.mul(gain, left), veer), op.add(op.mul(gain, right), veer)], moves: gain };
  },
};

/** For a network that is told both wheel speeds: its outputs already hold the turning and the reversing. */
export const steeredMotion = (gives: Record<keyof Reached, boolean>): Motion => ({
  terms: ({ linear = 0, rotational }, _speed, wheelBase) => [
    linear,
    rotational ? op.mul(rotational, wheelBase / 2) : 0,
  ],
  wheels(terms, { left, right, speed }) {
    const forward = gives.linear ? terms[0] : op.mul(op.add(left, right), 0.5);
    const spin = gives.rotational ? terms[1] : op.mul(op.sub(right, left), 0.5);
    const moves = op.and(op.gt(speed, 0), op.ge(op.max(op.abs(forward), op.abs(spin)), CREEP));
    return { wheels: [op.sub(forward, spin), op.add(forward, spin)].map((wheel) => op.select(moves, wheel, 0)), moves };
  },
});
