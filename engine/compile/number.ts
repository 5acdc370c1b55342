import type { BlockInfo } from '../graph/diagram.ts';
import type { Expr, Host } from '../graph/expr.ts';
import type { Node, Op } from './program.ts';
import { ROUTINE_NAMES, type RoutineName } from './routines.ts';

/** Gives each distinct item the next index. */
class Index<T> {
  private readonly indexes = new Map<T, number>();

  of(item: T): number {
    if (!this.indexes.has(item)) this.indexes.set(item, this.indexes.size);
    return this.indexes.get(item) as number;
  }

  get items(): T[] {
    return [...this.indexes.keys()];
  }
}

export interface Numbered {
  nodes: Node[];
  data: Float64Array;
  idOf(each: Expr): number;
  blocks: BlockInfo[];
  messages: string[];
  hosts: Host[];
}

/** Turns ordered operations into plain data. `slotOf` places the ones that read memory. */
export function numbered(ordered: readonly Expr[], slotOf: (each: Expr) => number[] | undefined): Numbered {
  const [ids, blocks, messages, hosts] = [
    new Index<Expr>(),
    new Index<BlockInfo>(),
    new Index<string>(),
    new Index<Host>(),
  ];
  const offsets = new Map<Float64Array, number>();
  let dataSize = 0;
  const offsetOf = (values: Float64Array): number => {
    if (!offsets.has(values)) {
      offsets.set(values, dataSize);
      dataSize += values.length;
    }
    return offsets.get(values) as number;
  };
  const immediates = (each: Expr): readonly number[] => {
    const { op, imm, ref } = each;
    if (ref instanceof Float64Array) return op === 'table' ? [offsetOf(ref), ref.length] : [...imm, offsetOf(ref)];
    if (op === 'call') return [ROUTINE_NAMES.indexOf(ref as RoutineName)];
    if (op === 'require') return [messages.of(ref as string)];
    return op === 'host' ? [...imm, hosts.of(ref as Host)] : (slotOf(each) ?? imm);
  };
  const nodes = ordered.map((each): Node => {
    ids.of(each);
    return {
      op: each.op as Op,
      args: each.args.map((arg) => ids.of(arg)),
      imm: immediates(each),
      block: each.block ? blocks.of(each.block) : -1,
    };
  });
  const data = new Float64Array(dataSize);
  for (const [values, offset] of offsets) data.set(values, offset);
  return {
    nodes,
    data,
    idOf: (each) => ids.of(each),
    blocks: blocks.items,
    messages: messages.items,
    hosts: hosts.items,
  };
}
