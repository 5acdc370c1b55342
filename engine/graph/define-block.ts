import { checkSettings, InputError } from '../errors.ts';
import { NS_PER_SECOND, tickFraction } from '../time.ts';
import type { BlockInfo } from './diagram.ts';
import { authoredBy, currentAuthor, expr } from './expr.ts';
import * as op from './op.ts';
import { uniform } from './random.ts';
import { type Input, isBus, type Signal, signalOf } from './signal.ts';
import { type Memory, variable, type Write } from './state.ts';
import { blockError, currentTrace, type Shape } from './trace.ts';
import { type Operand, sameShape, toValue, Value } from './value.ts';

/** What a block's equations know besides their input and state. */
export interface BlockContext {
  /** The block's sample time in seconds. */
  readonly dt: number;
  /** The diagram's tick in whole nanoseconds. */
  readonly tickNs: number;
  /** Ticks since the run began. */
  readonly tick: Value;
  /** Seconds since the run began. */
  readonly time: Value;
  /** Set under `linearize`, for a block that must then use plain state in place of a `memory`. */
  readonly linearizing: boolean;
  /** Uniform in (0, 1), and a pure function of the seed, the block's path and `draw`. Count the draws in the state. */
  random(draw: Operand): Value;
}

type StateSpec = Record<string, Operand | Memory>;
export type StateOf<S> = { readonly [Name in keyof S]: S[Name] extends Memory ? Memory : Value };
export type NextState<S> = { [Name in keyof S]?: S[Name] extends Memory ? Write | readonly Write[] : Operand };
type OutputSpec = Operand | Record<string, Operand>;
type Ports<Out, Port> = Out extends Operand ? Port : { readonly [Name in keyof Out]: Port };

export interface BlockSpec<In, S, Out> {
  /** Initial values, which may be signals. A scalar grows to the width of whatever is stored in it. */
  state?: S | ((input: In, context: BlockContext) => S);
  /** This tick's output, or a record of named outputs. */
  output(input: In, state: StateOf<S>, context: BlockContext): Out;
  /** The state for the next tick. What it leaves out is kept. */
  update?(
    input: In,
    state: StateOf<S>,
    context: BlockContext & { readonly output: Ports<Out, Value> },
  ): NoInfer<NextState<S>>;
  /** The name in paths and drawings, where the kind of block would say too little. */
  name?: string;
}

/** Call it with its input, or pass it to `pipe`. A source is called with nothing. */
export type Block<In = Value, Out = Value> = (
  input?: In extends Value ? Input : { readonly [Name in keyof In]: Input },
) => Ports<Out, Signal>;

function mapRecord<A, B>(record: Record<string, A>, change: (value: A, name: string) => B): Record<string, B> {
  const changed = { ...record } as Record<string, unknown>;
  for (const name of Object.keys(record)) changed[name] = change(record[name], name);
  return changed as Record<string, B>;
}

/** Applies `change` to a lone port, or to each port of a record. */
const eachPort = <A, B>(ports: unknown, change: (value: A, name: string) => B): B | Record<string, B> =>
  isBus(ports) ? mapRecord(ports as Record<string, A>, change) : change(ports as A, '');

/** A class, because V8 is slow to make an object literal that has a getter. */
class Context implements BlockContext {
  constructor(
    readonly dt: number,
    readonly tickNs: number,
    readonly tick: Value,
    readonly linearizing: boolean,
    readonly random: BlockContext['random'],
  ) {}

  get time(): Value {
    const { numerator, denominator } = tickFraction(this.tickNs);
    return op.withUnit(op.div(op.mul(this.tick, numerator), denominator), 's');
  }
}

function contextFor(block: BlockInfo): BlockContext {
  const { tickNs, scope, seed, linearizing, tick } = currentTrace();
  const random = (draw: Operand): Value => uniform(seed, block.path, draw);
  return new Context((tickNs * scope.period) / NS_PER_SECOND, tickNs, new Value([tick]), linearizing, random);
}

const MOST_PASSES = 16;

/** Traces the equations again and again until each state has the width and unit of what is stored in it. */
function traceEquations<In, S extends StateSpec, Out>(
  spec: BlockSpec<In, S, Out>,
  input: In,
  context: BlockContext,
): unknown {
  const trace = currentTrace();
  const earlierMismatch = trace.mismatch;
  const declared: StateSpec = (typeof spec.state === 'function' ? spec.state(input, context) : spec.state) ?? {};
  let shapes: Record<string, Shape> = {};
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const variables = mapRecord(declared, (initial, name) => variable(name, initial, shapes[name]));
    const state = mapRecord(variables, ({ current }) => current) as StateOf<S>;
    const output = eachPort(spec.output(input, state, context), (value: Operand) => toValue(value));
    const next: Record<string, unknown> =
      spec.update?.(input, state, Object.assign(context, { output: output as Ports<Out, Value> })) ?? {};
    const stray = Object.keys(next).find((name) => !Object.hasOwn(variables, name));
    if (stray) throw blockError(`updates "${stray}", which its state does not declare.`);
    shapes = mapRecord(variables, (each, name) => each.assign(next[name]));
    const settled = Object.entries(variables).every(
      ([name, { current }]) => !(current instanceof Value) || sameShape(current.units, shapes[name]),
    );
    if (settled) return output;
    trace.mismatch = earlierMismatch;
  }
  throw blockError('has a state that grows wider on every tick. Store a value of a fixed width.');
}

/** Gives a traced value a port on its block, and returns the signal on that port. */
function outputSignal(block: BlockInfo, port: string, { exprs, units }: Value): Signal {
  const value = new Value(
    exprs.map((each) => expr('wire', [each], undefined, undefined, block)),
    units,
  );
  block.outputs.push({ port, width: value.width, units });
  currentTrace().wires.set(port ? `${block.path}.${port}` : block.path, value);
  return signalOf({ value, source: { block, port } });
}

/**
 * Defines a block by its equations, which are traced once over symbolic values and then compiled.
 *
 * @example
 * const accumulate = defineBlock('Accumulator', {
 *   state: { total: 0 },
 *   output: (input, { total }) => op.add(total, input),
 *   update: (_input, _state, { output }) => ({ total: output }),
 * });
 */
export function defineBlock<
  In extends Value | Record<string, Value> = Value,
  S extends StateSpec = StateSpec,
  Out extends OutputSpec = Value,
>(kind: string, spec: BlockSpec<In, S, Out>): Block<In, Out> {
  if (typeof checkSettings('defineBlock', spec, 'state output update name').output !== 'function')
    throw new InputError(`The block ${kind} needs an output function, as in { output: (input) => op.mul(input, 2) }.`);
  return (...wires) => {
    if (currentAuthor())
      throw blockError(`uses the block ${kind} in its equations. Use op there, or compose blocks with subsystem().`);
    const block = currentTrace().place(kind, spec.name);
    return authoredBy(block, () => {
      const input =
        wires.length === 0 ? missingInput() : eachPort(wires[0], (wire: Operand, port) => toValue(wire, port || 'in'));
      const output = traceEquations(spec, input as In, contextFor(block));
      return eachPort(output, (value: Value, port) => outputSignal(block, port, value)) as Ports<Out, Signal>;
    });
  };
}

/** Stands in for the input of a source, and explains itself if a block that needs one gets none. */
const missingInput = (): Value =>
  new Proxy(Object.create(Value.prototype), {
    get() {
      throw blockError('has no input. Pipe a signal into it.');
    },
  });
