import { InputError } from '../errors.ts';
import type { BlockInfo } from '../graph/diagram.ts';
import type { Cell, Expr, Host } from '../graph/expr.ts';
import type { Trace } from '../graph/trace.ts';
import type { Traced } from '../graph/trace-scenario.ts';
import type { Value } from '../graph/value.ts';
import { faultCondition } from './faults.ts';
import { numbered } from './number.ts';
import { cellOf, inOrder } from './order.ts';
import {
  FAULTED,
  FIRST_PARAM_SLOT,
  type Port,
  type Program,
  SEED_SLOT,
  type Store,
  TICK_SLOT,
  widthOf,
} from './program.ts';
import { Simplifier } from './simplify.ts';

type Named = readonly { name: string; value: Value }[];

/** A store whose parts are still operations. */
interface Update {
  cell: Cell;
  value: Expr;
  when?: Expr;
  index?: Expr;
}

const MOST_OPERATIONS = 2_000_000;
const MOST_STATE = 50_000_000;

function portsFrom(firstSlot: number, signals: Named): Port[] {
  let slot = firstSlot;
  return signals.map(({ name, value: { units } }) => {
    slot += units.length;
    return { name, slot: slot - units.length, units };
  });
}

function updatesFor(graph: Simplifier, cell: Cell): Update[] {
  // State is overwritten in place, so a value that is itself state is read before any store.
  const early = (each: Expr): Expr => (each.op === 'state' ? graph.make('copy', [each]) : each);
  const { next, writes } = cell;
  if (!next) return writes.map(({ index, value, when }) => ({ cell, index: early(index), value: early(value), when }));
  if (next.ref === cell) return [];
  const keepsItself = next.op === 'gate' && next.args[2].ref === cell;
  return [keepsItself ? { cell, value: early(next.args[1]), when: next.args[0] } : { cell, value: early(next) }];
}

/** What must be finite at the end of a tick for this cell. A value that is merely kept need not be. */
function sinksOf(graph: Simplifier, cell: Cell): Expr[] {
  const fresh = (value: Expr): Expr => {
    if (value.op === 'state' && value.ref === cell) return graph.number(0);
    const [when, changed, kept] = value.args;
    return value.op === 'gate' && kept.ref === cell ? graph.make('gate', [when, fresh(changed), fresh(kept)]) : value;
  };
  if (cell.next) return [fresh(cell.next)];
  return cell.writes.flatMap(({ index, value, when }) =>
    [index, value].map((part) => graph.make('gate', [when, part, graph.number(0)])),
  );
}

function statusOf(graph: Simplifier, fault: Expr, stops: Trace['stops']): Expr {
  const outcomes = stops.map(({ when, failed }, index) => ({
    failed,
    code: index + 1,
    met: graph.make('not', [graph.make('eq', [when, graph.number(0)])]),
  }));
  const byRank = [
    { code: FAULTED, met: fault },
    ...outcomes.filter(({ failed }) => failed),
    ...outcomes.filter(({ failed }) => !failed),
  ];
  return byRank.reduceRight(
    (otherwise, { code, met }) => graph.make('select', [met, graph.number(code), otherwise]),
    graph.number(0),
  );
}

const cellsIn = (ordered: readonly Expr[]): Cell[] => [...new Set(ordered.flatMap((each) => cellOf(each) ?? []))];

function refuseOver(count: number, limit: number, what: string): void {
  if (count > limit) throw new InputError(`The diagram needs ${count} ${what}, and the limit is ${limit}.`);
}

/** Settles order, loops, constants, shared and dead code, faults and the memory layout. */
export function lower(
  { trace, params, logged }: Traced,
  watched: Named,
): { program: Program; hosts: Host[]; authors: BlockInfo[]; startFlags: number[] } {
  const graph = new Simplifier();
  const shown = [...logged, ...watched].flatMap(({ value }) => value.exprs);
  const copyOf = graph.copy([
    trace.tick,
    ...shown,
    ...trace.stops.map(({ when }) => when),
    ...trace.hostCalls,
    ...trace.loopWires,
  ]);
  const [tick, outputs, hostCalls] = [copyOf(trace.tick), shown.map(copyOf), trace.hostCalls.map(copyOf)];
  const stops = trace.stops.map((stop) => ({ ...stop, when: copyOf(stop.when) }));
  const effects = [tick, ...stops.map(({ when }) => when), ...hostCalls];

  const cells = cellsIn(inOrder([...effects, ...outputs]));
  const sinks = [...outputs, ...cells.flatMap((cell) => (cell === tick.ref ? [] : sinksOf(graph, cell)))];
  const status = statusOf(graph, faultCondition(graph, inOrder([...effects, ...sinks]), sinks, effects), stops);
  const updates = cells.flatMap((cell) => updatesFor(graph, cell));
  const ordered = inOrder([
    status,
    ...effects,
    ...outputs,
    ...updates.flatMap(({ value, when, index }) => [value, when ?? value, index ?? value]),
  ]);
  refuseOver(ordered.length, MOST_OPERATIONS, 'operations a tick');

  const inputs = portsFrom(FIRST_PARAM_SLOT + params.length, trace.inputs);
  let stateSize = FIRST_PARAM_SLOT + params.length + widthOf(inputs);
  const slots = new Map([[tick.ref as Cell, TICK_SLOT]]);
  for (const cell of cells) {
    if (slots.has(cell)) continue;
    slots.set(cell, stateSize);
    stateSize += cell.length;
  }
  refuseOver(stateSize, MOST_STATE, 'numbers of state');
  const slotOfCell = (cell: Cell): number => slots.get(cell) as number;

  const { nodes, data, idOf, blocks, messages, hosts } = numbered(ordered, (each) => {
    const [{ op, imm }, cell] = [each, cellOf(each)];
    if (cell) return op === 'read' ? [slotOfCell(cell), cell.length] : [slotOfCell(cell)];
    if (op === 'param') return [imm.length > 0 ? FIRST_PARAM_SLOT + imm[0] : SEED_SLOT];
    return op === 'input' ? [inputs[imm[0]].slot + imm[1]] : undefined;
  });
  const ports = portsFrom(stateSize + 1, [...logged, ...watched]);
  const program: Program = {
    tickNs: trace.tickNs,
    nodes,
    data,
    stateSize,
    initial: cells.flatMap((cell) =>
      Object.is(cell.initial, 0) ? [] : { slot: slotOfCell(cell), length: cell.length, value: cell.initial },
    ),
    params: params.map(({ name, value, unit }) => ({ name, value, unit })),
    inputs,
    outputs: ports.slice(0, logged.length),
    probes: ports.slice(logged.length),
    results: [status, ...outputs].map((value, index) => ({ slot: stateSize + index, value: idOf(value) })),
    updates: updates.map(
      ({ cell, value, when, index }): Store => ({
        slot: slotOfCell(cell),
        value: idOf(value),
        ...(when && { when: idOf(when) }),
        ...(index && { index: idOf(index), length: cell.length }),
      }),
    ),
    stops: stops.map(({ reason, failed, when }) => ({ reason, failed, when: idOf(when) })),
    blocks: blocks.map(({ path }) => path),
    messages,
    hosts: hosts.map(({ path }) => path),
  };
  return { program, hosts, authors: blocks, startFlags: cells.filter(({ tellsStart }) => tellsStart).map(slotOfCell) };
}
