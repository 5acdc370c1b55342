import { type Observable, type OperatorFunction, Subject } from 'rxjs';
import { checkSettings, choose, wholeNumber } from '../errors.ts';
import { type Block, defineBlock } from './define-block.ts';
import { asNumber, currentAuthor, expr, type Host, literal } from './expr.ts';
import * as op from './op.ts';
import type { Input, Signal } from './signal.ts';
import { currentTrace } from './trace.ts';
import { Value } from './value.ts';

type Sample = number | readonly number[];

interface HostedOptions {
  /** The name in paths and messages. */
  name?: string;
  /** The width of the output. */
  width?: number;
  unit?: string;
}

function hostedBlock(
  kind: string,
  { name, unit }: HostedOptions,
  widthFor: (input: Value) => number,
  start: Host['start'],
): Block {
  return defineBlock(kind, {
    name,
    output(input) {
      const trace = currentTrace();
      const width = wholeNumber(`The width of ${kind}`, widthFor(input), 1);
      const enabled = trace.scope.enabled.reduce((all, each) => expr('mul', [all, asNumber(each)]), literal(1));
      const call = expr('host', [enabled, ...input.exprs], [width], { path: currentAuthor()?.path ?? kind, start });
      trace.hostCalls.push(call);
      return op.withUnit(
        new Value(Array.from({ length: width }, (_, index) => expr('element', [call], [index]))),
        unit,
      );
    },
  });
}

/**
 * A plain function as a block. It gets the input's elements as arguments, once a tick. Runs on the `js` back end only.
 *
 * @example
 * mux(x, y).pipe(fromFunction(Math.hypot))
 */
export const fromFunction = (compute: (...input: number[]) => Sample, options: HostedOptions = {}): Block =>
  hostedBlock(
    'Function',
    checkSettings('fromFunction', options, 'name width unit'),
    () => options.width ?? 1,
    () => ({ step: (input) => [compute(...input)].flat() }),
  );

/**
 * A synchronous RxJS operator as a block, subscribed afresh for each run. It sees numbers, or arrays for a vector.
 * On a tick when it emits nothing, the last value is held. Runs on the `js` back end only.
 *
 * @example
 * speed.pipe(fromOperator(scan((top: number, value) => Math.max(top, value))))
 */
export function fromOperator<In extends Sample = number>(
  operator: OperatorFunction<In, Sample>,
  options: HostedOptions & { /** The output until the first emission. */ initial?: Sample } = {},
): (input: Input) => Signal {
  return hostedBlock(
    'Operator',
    checkSettings('fromOperator', options, 'name width unit initial'),
    (input) => options.width ?? input.width,
    () => {
      const ticks = new Subject<In>();
      let held = options.initial;
      let failure: unknown;
      let isInTick = true;
      const subscription = ticks.pipe(operator).subscribe({
        next(value) {
          held = value;
          if (!isInTick)
            failure = new Error(
              'it emitted between ticks. Only synchronous operators can be blocks; feed others in with fromObservable()',
            );
        },
        error(error) {
          failure = error;
        },
      });
      return {
        step(input) {
          isInTick = true;
          ticks.next((input.length === 1 ? input[0] : [...input]) as In);
          isInTick = false;
          if (failure) throw failure;
          if (held === undefined)
            throw new Error('it emitted nothing. Use a synchronous operator, and give { initial } if it skips values');
          return [held].flat();
        },
        stop: () => subscription.unsubscribe(),
      };
    },
  );
}

/**
 * An Observable as a source. With `take: 'each'` every value is one tick: the run waits for the next, and ends
 * with the stream. With `take: 'latest'` a tick reads the newest value, and waits only for a first one if there is no `initial`.
 */
export function fromObservable(
  source: Observable<Sample>,
  options: HostedOptions & { take: 'each' | 'latest'; initial?: Sample },
): Signal {
  checkSettings('fromObservable', options, 'take initial name width unit');
  const { take, initial, name, width = [initial ?? 0].flat().length, unit } = options;
  choose('way to take values', take, { each: 0, latest: 0 });
  return defineBlock('Observable', {
    name,
    output() {
      const trace = currentTrace();
      const path = currentAuthor()?.path ?? '';
      const value = op.withUnit(new Value(trace.inputElements(wholeNumber(`The width of ${path}`, width, 1))), unit);
      trace.inputs.push({ name: path, value });
      trace.feeds.push({ name: path, source, take, initial });
      return value;
    },
  })();
}
