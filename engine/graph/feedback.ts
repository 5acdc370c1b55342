import { InputError } from '../errors.ts';
import { placeOf } from '../places.ts';
import type { BlockInfo } from './diagram.ts';
import { authoredBy, expr } from './expr.ts';
import { isBus, isSignal, type Signal, signalOf, WIRE, type Wire } from './signal.ts';
import { currentTrace } from './trace.ts';
import { type Operand, sameShape, toValue, Value, widen } from './value.ts';

/** What a loop's body will return, before it has: use it as a signal, or pick signals from it by name or index. */
export type Loop = Signal & { readonly [name: string]: Loop } & Iterable<Loop>;

interface Tap {
  readonly key: string;
  readonly path: readonly string[];
  readonly wire: Wire;
}

function openLoop(block: BlockInfo, id: number, path: readonly string[], taps: Tap[]): Loop {
  const trace = currentTrace();
  const children = new Map<string, Loop>();
  const child = (name: string): Loop =>
    children.get(name) ?? (children.set(name, openLoop(block, id, [...path, name], taps)).get(name) as Loop);
  let wire: Wire | undefined;
  const tap = (): Wire => {
    const key = JSON.stringify([id, path]);
    const shape = trace.loopShapes.get(key) ?? [undefined];
    const value = new Value(
      shape.map(() => expr('wire', [], [], undefined, block)),
      shape,
    );
    const made = { value, source: { block, port: path.join('.') } };
    taps.push({ key, path, wire: made });
    return made;
  };
  return new Proxy(signalOf(undefined as never), {
    get(signal, name, self) {
      if (name === WIRE) return (wire ??= tap());
      if (name === Symbol.iterator) {
        return function* () {
          for (let index = 0; ; index++) yield child(String(index));
        };
      }
      return typeof name === 'symbol' || name in signal ? Reflect.get(signal, name, self) : child(name);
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
  const taps: Tap[] = [];
  const result = body(openLoop(block, trace.loopsOpened++, [], taps));
  if (taps.length === 0) returnedAt(result === undefined ? result : 0, [], block);
  for (const { key, path, wire } of taps) {
    const actual = authoredBy(block, () => toValue(returnedAt(result, path, block), wire.source.port || 'in'));
    const settled = sameShape(actual.units, wire.value.units);
    if (!settled) {
      trace.loopShapes.set(key, actual.units);
      trace.reshaped = true;
    }
    const closing = settled ? actual : widen(actual.at(0), wire.value.width);
    for (const [index, end] of wire.value.exprs.entries()) {
      end.args.push(closing.exprs[index]);
      trace.loopWires.push(end);
    }
    block.outputs.push({ port: wire.source.port, width: actual.width, units: actual.units });
  }
  return result;
}
