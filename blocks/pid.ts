import { checkSettings, choose, InputError } from '../engine/errors.ts';
import { type Block, defineBlock, type Input, op, type Value } from '../engine/index.ts';
import { type Method, SHARE_NOW } from './calculus.ts';
import { type Level, level, limited } from './settings.ts';

export interface PidOptions {
  /** The proportional gain. A gain that is left out is 0. */
  p?: Input;
  i?: Input;
  d?: Input;
  /** The derivative filter's bandwidth in rad/s. Default 100. `Infinity` is no filter. */
  n?: Input;
  /** `forward`, `trapezoidal`, or the default, `backward`, which is stable at any tick. */
  filter?: Method;
  min?: Level;
  max?: Level;
  /** Default `clamping`. */
  antiWindup?: 'clamping' | 'back-calculation' | 'none';
  /** The back-calculation gain. Default 1. */
  kb?: Input;
  /** Where the integral starts. Default 0. */
  initial?: Level;
  /** While this is not 0, the integral and the filter are as at the start. */
  reset?: Input;
}

/**
 * A parallel PID controller on an error u: v = `p`·u + x + f and y = clamp(v, `min`, `max`), with the forward-Euler
 * integral x⁺ = x + T·`i`·u and the filtered derivative f = `n`(`d`·u − w) / (1 + `n`T), w⁺ = w + T·f.
 * `clamping` holds x while v is past a limit and `i`·u points further out. `back-calculation` adds T·`kb`(y − v) to x⁺.
 */
export function pid(options: PidOptions): Block {
  checkSettings('PID', options, 'p i d n filter min max antiWindup kb initial reset');
  const { p = 0, i = 0, d = 0, n = 100, min, max, kb = 1, initial = 0, reset = 0 } = options;
  if (options.p === undefined && options.i === undefined && options.d === undefined)
    throw new InputError('PID needs at least one of the gains p, i and d, as in pid({ p: 2, i: 0.5 }).');
  const shareNow = choose('filter method', options.filter ?? 'backward', SHARE_NOW);
  const unwound = choose('anti-windup method', options.antiWindup ?? 'clamping', {
    clamping: (rate: Value, excess: Value) => op.select(op.gt(op.mul(op.sign(excess), rate), 0), 0, rate),
    'back-calculation': (rate: Value, excess: Value) => op.sub(rate, op.mul(kb, excess)),
    none: (rate: Value) => rate,
  });
  const terms = (error: Value, state: Record<string, Value>, dt: number) => {
    const integral = op.select(reset, level(initial, 'initial'), state.integral);
    const filtered = op.select(reset, 0, state.filtered);
    const slope = op.div(op.sub(op.mul(d, error), filtered), op.add(op.div(1, n), dt * shareNow));
    // A gain of 0 is no wire, so an integral alone can close a loop.
    const wanted = op.add(...(p === 0 ? [] : [op.mul(p, error)]), integral, ...(d === 0 ? [] : [slope]));
    return { integral, filtered, slope, wanted };
  };
  return defineBlock('PID', {
    state: () => ({ integral: level(initial, 'initial'), filtered: 0 }),
    output: (error, state, { dt }) => limited(terms(error, state, dt).wanted, min, max),
    update(error, state, { dt, output }) {
      const { integral, filtered, slope, wanted } = terms(error, state, dt);
      const rate = op.mul(i, error);
      const kept = min === undefined && max === undefined ? rate : unwound(rate, op.sub(wanted, output));
      return { integral: op.add(integral, op.mul(kept, dt)), filtered: op.add(filtered, op.mul(slope, dt)) };
    },
  });
}
