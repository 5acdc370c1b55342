import { checkSettings, indexNamed } from '../errors.ts';
import { ticksWithin } from '../time.ts';
import { differenceIn, type Quantity, readQuantity } from '../units.ts';
import { defineBlock } from './define-block.ts';
import { type BlockInfo, checkFailure, STANDING } from './diagram.ts';
import { asCondition, asNumber, currentAuthor } from './expr.ts';
import { failWhen, roleBlock } from './marks.ts';
import * as op from './op.ts';
import type { Input, Signal } from './signal.ts';
import { blockError, currentTrace } from './trace.ts';
import { toValue, Value } from './value.ts';

interface Rule {
  name: string;
  /** How a failure reads. */
  problem: string;
  /** The time that the condition has, from a tick when it is due. Default: that tick alone. */
  within?: Quantity;
  /** When it is due. Default: once, from the start. */
  due?: Input;
  holds(input: Value): Value;
}

/** Every check is one rule: whenever the condition is due, all its elements must hold together before a deadline. */
function check(kind: string, input: Input, { name, problem, within, due, holds }: Rule): Signal {
  const { broken, waiting } = defineBlock(kind, {
    name: typeof name === 'string' ? name : undefined,
    state: { standing: STANDING.untested },
    output(value, { standing }, { tick, tickNs }) {
      const { blocks, scope } = currentTrace();
      const block = currentAuthor() as BlockInfo;
      if (typeof name !== 'string' || name === '') throw blockError('needs a name, as text.');
      block.check = undefined;
      if (blocks.some(({ check }) => check?.name === name))
        throw blockError('has the name of another check. Rename one.');
      block.check = { name, problem };
      const span = within === undefined ? 1 : ticksWithin(within, tickNs, `The time limit of "${name}"`);
      const isDue = due === undefined ? op.eq(standing, STANDING.untested) : op.or(...toValue(due).elements());
      const deadline = op.select(op.gt(standing, 0), standing, op.select(isDue, op.add(tick, span), 0));
      const isMet = op.and(op.lt(tick, deadline), ...holds(value).elements());
      const unmet = op.select(op.ge(op.add(tick, scope.period), deadline), STANDING.broken, deadline);
      const next = op.select(
        deadline,
        op.select(isMet, due === undefined ? STANDING.met : STANDING.held, unmet),
        standing,
      );
      return { standing: next, broken: op.eq(next, STANDING.broken), waiting: op.gt(next, 0) };
    },
    update: (_value, _state, { output }) => ({ standing: output.standing }),
  })(input);
  failWhen(broken, checkFailure(name));
  return waiting;
}

/**
 * A check that every element of the condition is true on every tick. A check that fails ends the run as failed.
 *
 * @example
 * always(lessThan(current, 2), 'no overload');
 */
export function always(condition: Input, name: string): void {
  check('Always', condition, { name, problem: 'its condition was false', due: 1, holds: (value) => value });
}

export interface EventuallyOptions {
  within: Quantity;
  /** Asks again from each tick when this is true. By default it asks once, from the start. */
  whenever?: Input;
}

/**
 * A check that the condition is true on some tick before `within` has passed. Unless it has `whenever`, it also fails
 * if a `stopWhen` ends the run first.
 *
 * @example
 * eventually(explorer.found, 'finds the target', { within: '10 min' });
 */
export function eventually(condition: Input, name: string, options: EventuallyOptions): void {
  const { within, whenever } = checkSettings('eventually', options ?? {}, 'within whenever');
  if (within === undefined)
    throw blockError("has an eventually() with no time limit. Write eventually(condition, 'name', { within: '3 s' }).");
  const problem = `its condition was not met within ${within}${typeof within === 'number' ? ' s' : ''}`;
  const waiting = check('Eventually', condition, { name, problem, within, due: whenever, holds: (value) => value });
  if (whenever !== undefined) return;
  const { closers, stops } = currentTrace();
  closers.push(() => {
    const endings = stops.filter(({ failed }) => !failed).map(({ when }) => new Value([when]));
    if (endings.length === 0) return;
    roleBlock('fail', checkFailure(name), waiting, (value) => {
      const [when] = op.and(value, op.or(...endings)).exprs;
      stops.push({ reason: checkFailure(name), failed: true, when: asNumber(asCondition(when)) });
      return value;
    });
  });
}

export interface ModelMatchOptions {
  /** The largest difference allowed, with a unit or in the sensor's own. */
  tolerance: Quantity | Signal;
  /** A share of the model's size that is allowed on top. Default 0. */
  relative?: number;
  /** How long it may stay outside, as while a real motor lags. By default one tick outside fails. */
  grace?: Quantity;
  /** What to compare with. Default: the signal that the sensor marks, in which case only a live sensor is tested. */
  model?: Input;
  /** Default: the sensor's name and `matches the model`. */
  name?: string;
}

/**
 * A check that a sensor, marked earlier in the diagram, stays near its model: |measured − model| ≤ tolerance + relative·|model|.
 *
 * @example
 * matchesModel('current', { tolerance: '100 mA', grace: '200 ms' });
 */
export function matchesModel(sensorName: string, options: ModelMatchOptions): void {
  checkSettings('matchesModel', options ?? {}, 'tolerance relative grace model name');
  const { tolerance, relative = 0, grace, model, name = `${sensorName} matches the model` } = options ?? {};
  const { marks, inputs } = currentTrace();
  const sensors = marks.filter(({ role }) => role === 'sensor');
  const mark = sensors[indexNamed('earlier sensor', String(sensorName), sensors)];
  if (tolerance === undefined) throw blockError(`has a matchesModel('${sensorName}') with no tolerance.`);
  const live = inputs.find((input) => input.name === sensorName)?.value;
  check('Matches Model', model ?? 0, {
    name,
    problem: `"${sensorName}" was further from the model than ${typeof tolerance === 'object' ? 'its tolerance' : tolerance}`,
    within: grace,
    due: Number(live !== undefined || model !== undefined),
    holds(given) {
      const expected = model === undefined ? mark.modelled : given;
      const gap = op.abs(op.sub(live ?? mark.modelled, expected));
      const [unit] = gap.units;
      const what = `The tolerance of "${name}"`;
      const read = (given: Quantity) => (unit ? differenceIn(given, unit, what) : readQuantity(given, what).value);
      const allowed = typeof tolerance === 'object' ? op.expectUnit(tolerance, unit, 'tolerance') : read(tolerance);
      return op.le(gap, op.add(allowed, op.mul(relative, op.abs(expected))));
    },
  });
}
