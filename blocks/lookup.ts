import { checkSettings } from '../engine/errors.ts';
import { type Block, blockError, defineBlock, type Input, op, type Signal, type Value } from '../engine/index.ts';
import { ordered } from './settings.ts';
import { combining } from './shapes.ts';
import { type Entries, reader } from './tables.ts';

/** The interval that x lies in, by bisection, and how far along it x is. */
function locate(x: Value, breakpoints: Entries, clip: boolean): { index: Value; share: Value } {
  if (!(breakpoints?.length >= 2)) throw blockError('needs at least two breakpoints.');
  const last = breakpoints.length - 1;
  let input = op.withUnit(x, undefined);
  for (let place = 1; place <= last; place++) {
    const [low, high] = [breakpoints[place - 1], breakpoints[place]];
    if (typeof low === 'object' || typeof high === 'object')
      input = ordered(input, low, high, 'needs rising breakpoints.');
    else if (!(low < high))
      throw blockError(`needs rising breakpoints, but number ${place} is ${high}, after ${low}. Sort the table.`);
  }
  const at = reader(breakpoints);
  let index = op.vector(0);
  for (let stride = 2 ** Math.ceil(Math.log2(last) - 1); stride >= 1; stride /= 2) {
    const further = op.min(op.add(index, stride), last - 1);
    index = op.select(op.ge(input, at(further)), further, index);
  }
  const share = op.div(op.sub(input, at(index)), op.sub(at(op.add(index, 1)), at(index)));
  return { index, share: clip ? op.clamp(share, 0, 1) : share };
}

/** Exact at both ends. */
const between = (from: Value, to: Value, share: Value): Value => {
  const rise = op.sub(to, from);
  return op.select(op.lt(share, 1), op.add(from, op.mul(share, rise)), op.add(to, op.mul(op.sub(share, 1), rise)));
};

export interface LookupOptions<Breakpoints = Entries, Values = Entries> {
  /** Strictly rising. They need not be evenly spaced. */
  breakpoints: Breakpoints;
  values: Values;
  /** Hold the end values beyond the ends. */
  clip?: boolean;
  /** The unit of the output. */
  unit?: string;
}

/** Interpolates `values` linearly over `breakpoints`, and extrapolates linearly beyond the ends unless `clip` is set. */
export function lookup(options: LookupOptions): Block {
  const { breakpoints, values, clip = false, unit } = checkSettings('Lookup', options, 'breakpoints values clip unit');
  return defineBlock('Lookup', {
    output(input) {
      const { index, share } = locate(input, breakpoints, clip);
      if (values?.length !== breakpoints.length)
        throw blockError(`has ${breakpoints.length} breakpoints, but ${values?.length ?? 'no'} values.`);
      const at = reader(values);
      return op.withUnit(between(at(index), at(op.add(index, 1)), share), unit);
    },
  });
}

/**
 * The same over two inputs. `breakpoints` is `[rows, columns]`, and `values` has one list for each row breakpoint.
 * Call it with both inputs, `lookup2d(table)(a, b)`, or pipe `mux(a, b)` into it.
 */
export function lookup2d(
  options: LookupOptions<readonly Entries[], readonly Entries[]>,
): (a: Input, b?: Input) => Signal {
  const {
    breakpoints,
    values,
    clip = false,
    unit,
  } = checkSettings('Lookup 2D', options, 'breakpoints values clip unit');
  return combining('Lookup 2D', (...inputs) => {
    const pair = inputs.length === 1 ? op.expectWidth(inputs[0], 2).elements() : inputs;
    if (breakpoints?.length !== 2) throw blockError('needs two lists of breakpoints: [rows, columns].');
    const [row, column] = [0, 1].map((axis) => locate(pair[axis], breakpoints[axis], clip));
    const [height, width] = breakpoints.map(({ length }) => length);
    if (values?.length !== height || values.some(({ length }) => length !== width))
      throw blockError(`needs ${height} lists of ${width} values: one list for each row breakpoint.`);
    const at = reader(values.flatMap((each) => Array.from(each)));
    const corner = op.add(op.mul(row.index, width), column.index);
    const along = (start: number) => between(at(op.add(corner, start)), at(op.add(corner, start + 1)), column.share);
    return op.withUnit(between(along(0), along(width), row.share), unit);
  }) as (a: Input, b?: Input) => Signal;
}
