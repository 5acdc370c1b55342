import { InputError } from '../errors.ts';
import { placeOf } from '../places.ts';
import type { BlockInfo } from './diagram.ts';
import { authoredBy, expr } from './expr.ts';
import { isBus, isSignal, type Signal, signalOf, WIRE, type Wire } from './signal.ts';
import { currentTrace } from './trace.ts';
import { type Operand, sameShape, toValue, Value, widen } from './value.ts';

/** What a loop's body will return, before it has: use it as a signal, or pick signals from it by name or index. */
export type Loop = Signal & { readonly [name: string]: Loop } & Iterable<Loop>;

/** A stand-in for the part of a loop's result at `path`. It becomes a wire, through `tap`, when it is first used as one. */
function standIn(path: readonly string[], tap: (path: readonly string[]) => Wire): Loop {
  return new Proxy(signalOf(undefined as never), {
    get(signal, name, self) {
      if (name === WIRE) return tap(path);
      if (name === Symbol.iterator) {
        return function* () {
          for (let index = 0; ; index++) yield standIn([...path, String(index)], tap);
        };
      }
      return typeof name === 'symbol' || name in signal
        ? Reflect.get(signal, name, self)
        : standIn([...path, name], tap);
    },
  }) as Loop;
}

function returnedAt(result: unknown, path: readonly string[], block: BlockInfo): Operand {
  const fail = (problem: string) => new InputError(`Unconnected feedback${placeOf(block.site)}: ${problem}`);
  const found = path.reduce((wires, name) => {
    if ((isBus(wires) || Array.isArray(wires)) && name in wires) return (wires as Record<string, unknown>)[name];
    const has = isBus(wires) ? `only ${Object.keys(wires).join(', ') || 'an empty record'}` : 'no such record';
    throw fail(`the loop reads "${path.join('.')}", but its body returns ${has}. Return "${name}" from the body.`);
  }, result);
  if (isSignal(found) || typeof found === 'number' || Array.isArray(found)) return found as Operand;
  if (isBus(found))
    throw fail(`the loop uses a whole record as one signal. Pick one of: ${Object.keys(found).join(', ')}.`);
  throw fail('its body returns no signal. Return the signal that closes the loop.');
}

/**
 * Ties a loop: `body` receives the signal, or the record of signals, that it is about to return. It adds no delay,
 * so the loop needs a block whose output does not depend on this tick's input.
 *
 * @example
 * const speed = feedback((speed) => subtract(target, speed).pipe(gain(2), integrator()));
 */
export function feedback<T>(body: (loop: Loop) => T): T {
  const trace = currentTrace();
  const block = trace.place('Feedback');
  block.role = 'feedback';
  const id = trace.loopsOpened++;
  const taps = new Map<string, { path: readonly string[]; wire: Wire }>();
  let returned: { result: T } | undefined;

  const connect = (key: string, path: readonly string[], { value, source }: Wire): void => {
    const actual = authoredBy(block, () => toValue(returnedAt(returned?.result, path, block), source.port || 'in'));
    const settled = sameShape(actual.units, value.units);
    if (!settled) {
      trace.loopShapes.set(key, actual.units);
      trace.reshaped = true;
    }
    const closing = settled ? actual : widen(actual.at(0), value.width);
    for (const [index, end] of value.exprs.entries()) {
      end.args.push(closing.exprs[index]);
      trace.loopWires.push(end);
    }
    block.outputs.push({ port: source.port, width: actual.width, units: actual.units });
  };
  const tap = (path: readonly string[]): Wire => {
    const key = JSON.stringify([id, path]);
    const known = taps.get(key);
    if (known) return known.wire;
    const shape = trace.loopShapes.get(key) ?? [undefined];
    const value = new Value(
      shape.map(() => expr('wire', [], [], undefined, block)),
      shape,
    );
    const wire = { value, source: { block, port: path.join('.') } };
    taps.set(key, { path, wire });
    // A stand-in that the body hands on is first used only after the body has returned.
    if (returned) connect(key, path, wire);
    return wire;
  };

  returned = { result: body(standIn([], tap)) };
  if (returned.result === undefined && taps.size === 0) tap([]);
  for (const [key, { path, wire }] of [...taps]) connect(key, path, wire);
  return returned.result;
}
