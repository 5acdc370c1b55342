import { isInline, type Plan, planOf, type Step, usesOf } from '../compile/plan.ts';
import { type Node, OPERATIONS, type Op, type Store, type Type } from '../compile/program.ts';
import { type RoutineBody, routineBody } from '../compile/routine-bodies.ts';
import { ROUTINE_NAMES, type RoutineName } from '../compile/routines.ts';

type ScalarType = Exclude<Type, 'tuple'>;
export type Template = (args: string[], imm: readonly number[]) => string;
type Written = Exclude<
  Op,
  'param' | 'input' | 'state' | 'argument' | 'element' | 'copy' | 'gate' | 'require' | 'call' | 'matvec' | 'host'
>;

/** How one language spells a program. Memory is called `m` and constant data `d`. */
export interface Dialect {
  /** Statements in a function, beyond which the language's compiler slows down or gives up. */
  readonly partSize: number;
  /** How many neurons a layer works on at once. */
  readonly lockstep: number;
  /** A layer with no more weights than this has them written into the code. */
  readonly inlineWeights: number;
  readonly templates: Record<Written, Template>;
  constant(type: ScalarType, name: string, value: string): string;
  /** A variable that starts as zero or false. */
  variable(type: ScalarType, name: string): string;
  /** A plain integer loop variable. */
  readonly counter: string;
  /** A number from the data, in every lane. */
  spread(value: string): string;
  /** Whether a condition holds in any lane. */
  any(condition: string): string;
  /** Stores to indexed state in the lanes where the condition holds. */
  write(slot: number, length: number, index: string, value: string, when: string): string;
  readonly bail: string;
  /** A function of memory and data. */
  procedure(name: string, body: string[]): string;
  invoke(name: string): string;
  /** A function that works in place on the slots from a given one. It applies `routine` to `count` values. */
  routine(name: string, body: string[], data: Float64Array, routine: RoutineName, count: number): string;
  callRoutine(name: string, slot: string): string;
  /** A routine's way to name its slots. */
  routineSlot(index: number): string;
  /** For code that people read: a slot by its name, and a comment above a block's statements. */
  slot?(slot: number): string;
  heading?(block: number): string;
  /** How a word is put in a slot and taken out, where a slot may be too narrow for its value as a number. */
  readonly words?: { keep(slot: string, word: string): string; kept(slot: string): string };
}

/** Templates that C and JavaScript share. */
export const infix =
  (symbol: string): Template =>
  ([a, b]) =>
    `${a} ${symbol} ${b}`;
export const applying =
  (name: string): Template =>
  (args) =>
    `${name}(${args.join(', ')})`;

export const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** Writes a plan's functions in a dialect. It knows nothing about blocks. */
export class Emitter {
  /** Routines and layers, each before its first use. */
  readonly helpers = new Map<string, string>();

  constructor(private readonly dialect: Dialect) {}

  /** Defines `name`, and the parts that it calls. */
  procedure(name: string, plan: Plan, parts: readonly Step[][], data: Float64Array): string[] {
    const { dialect } = this;
    const bodies = parts.map((part) => this.statements(plan, part, data, dialect.slot ?? ((slot) => `m[${slot}]`)));
    if (parts.length === 1) return [dialect.procedure(name, bodies[0])];
    const names = parts.map((_, index) => `${name}_${index}`);
    return [
      ...bodies.map((body, index) => dialect.procedure(names[index], body)),
      dialect.procedure(name, names.map(dialect.invoke)),
    ];
  }

  private routine(name: RoutineName, count: number, slot: string): string {
    const label = count === 1 ? `apply_${name}` : `apply_${name}_x${count}`;
    if (!this.helpers.has(label)) {
      const body: RoutineBody = routineBody(name, count);
      const plan = planOf(body, 0, Infinity);
      this.helpers.set(
        label,
        this.dialect.routine(
          label,
          this.statements(plan, plan.tick[0], body.data, this.dialect.routineSlot),
          body.data,
          name,
          count,
        ),
      );
    }
    return this.dialect.callRoutine(label, slot);
  }

  /** A layer takes `lockstep` rows at a time, so that their sums stay in registers and overlap. */
  private layer(id: number, plan: Plan, data: Float64Array): string {
    const { dialect } = this;
    const {
      args,
      imm: [rows, activation, offset],
    } = plan.nodes[id];
    const [columns, from, to] = [args.length, plan.stages.get(id) as number, plan.homes.get(id) as number];
    const { add, mul } = dialect.templates;
    const isInlined = rows * columns <= dialect.inlineWeights;
    const band = (first: number | 'row', count: number): string[] => {
      const each = (line: (row: number) => string): string[] => Array.from({ length: count }, (_, row) => line(row));
      const weight = (row: number, column: number | string): string => {
        if (isInlined)
          return dialect.templates.const([], [data[offset + (Number(first) + row) * (columns + 1) + Number(column)]]);
        return dialect.spread(`d[${first} * ${columns + 1} + ${column} + ${offset + row * (columns + 1)}]`);
      };
      const accumulate = (column: number | string): string[] => [
        dialect.constant('real', 'x', `m[${column} + ${from - 1}]`),
        ...each((row) => `s${row} = ${add([`s${row}`, mul([weight(row, column), 'x'], [])], [])};`),
      ];
      return [
        ...each((row) => `${dialect.variable('real', `s${row}`)} s${row} = ${weight(row, 0)};`),
        ...(isInlined
          ? args.flatMap((_, column) => ['{', ...indent(accumulate(column + 1)), '}'])
          : [
              `for (${dialect.counter} column = 1; column <= ${columns}; column++) {`,
              ...indent(accumulate('column')),
              '}',
            ]),
        ...each((row) => `m[${first} + ${to + row}] = s${row};`),
        ...(activation < 0 ? [] : [this.routine(ROUTINE_NAMES[activation], count, `${first} + ${to}`)]),
      ];
    };
    const count = Math.ceil(rows / Math.ceil(rows / dialect.lockstep));
    const whole = rows - (rows % count);
    const block = (opening: string, lines: string[]): string[] => [`${opening}{`, ...indent(lines), '}'];
    const body = [
      ...(isInlined
        ? Array.from({ length: whole / count }, (_, index) => block('', band(index * count, count))).flat()
        : block(`for (${dialect.counter} row = 0; row < ${whole}; row += ${count}) `, band('row', count))),
      ...(whole < rows ? block('', band(whole, rows - whole)) : []),
    ];
    const name = `layer_${id}`;
    this.helpers.set(name, dialect.procedure(name, body));
    return dialect.invoke(name);
  }

  private statements(
    plan: Plan,
    part: readonly Step[],
    data: Float64Array,
    slotAt: (slot: number) => string,
  ): string[] {
    const { dialect } = this;
    const { templates } = dialect;
    const { nodes, homes, stages } = plan;
    const typeOf = (id: number) => OPERATIONS[nodes[id].op] as ScalarType;
    const number = (value: number): string => templates.const([], [value]);
    const locals = new Set(part.flatMap((step) => (step.kind === 'compute' ? step.node : [])));
    const outliving = outlivingTheirGuards(nodes, part);

    const expression = ({ op, args, imm }: Node): string => {
      if (op === 'param' || op === 'input' || op === 'state' || op === 'argument') return slotAt(imm[0]);
      if (op === 'element') return slotAt((homes.get(args[0]) as number) + imm[0]);
      if (op === 'copy') return nameOf(args[0]);
      if (op === 'require') return templates.select([...args.map(nameOf), number(Number.NaN)], []);
      return templates[op === 'gate' ? 'select' : (op as Written)](args.map(nameOf), imm);
    };
    // Slots hold doubles only, so conditions and words are converted on their way through.
    const nameOf = (id: number): string => {
      if (isInline(nodes[id])) return expression(nodes[id]);
      if (locals.has(id)) return `v${id}`;
      const kept = slotAt(homes.get(id) as number);
      if (typeOf(id) === 'word') return dialect.words?.kept(kept) ?? `(${templates.word([kept], [])})`;
      return typeOf(id) === 'bool' ? `(${templates.lt([number(0), kept], [])})` : kept;
    };
    const asDouble = (id: number): string =>
      ({
        real: `v${id}`,
        bool: templates.select([`v${id}`, number(1), number(0)], []),
        word: templates.real([`v${id}`], []),
      })[typeOf(id)];

    const tuple = (id: number): string[] => {
      const { op, args, imm } = nodes[id];
      const stage = stages.get(id) as number;
      const staging = args.flatMap((arg, index) =>
        nameOf(arg) === slotAt(stage + index) ? [] : `${slotAt(stage + index)} = ${nameOf(arg)};`,
      );
      if (op === 'call') return [...staging, this.routine(ROUTINE_NAMES[imm[0]], 1, String(stage))];
      return [...staging, op === 'matvec' ? this.layer(id, plan, data) : `hosts[${imm[1]}]();`];
    };
    const compute = (id: number): string[] => {
      if (OPERATIONS[nodes[id].op] === 'tuple') return tuple(id);
      const value = expression(nodes[id]);
      const line = outliving.has(id) ? `v${id} = ${value};` : dialect.constant(typeOf(id), `v${id}`, value);
      if (!homes.has(id)) return [line];
      const home = slotAt(homes.get(id) as number);
      return [line, (typeOf(id) === 'word' && dialect.words?.keep(home, `v${id}`)) || `${home} = ${asDouble(id)};`];
    };
    const store = ({ slot, value, when, index, length = 1 }: Store): string => {
      if (when === undefined) return `${slotAt(slot)} = ${nameOf(value)};`;
      if (index !== undefined) return dialect.write(slot, length, nameOf(index), nameOf(value), nameOf(when));
      return `${slotAt(slot)} = ${templates.select([nameOf(when), nameOf(value), slotAt(slot)], [])};`;
    };

    const lines = [...outliving].map((id) => dialect.variable(typeOf(id), `v${id}`));
    const open: number[] = [];
    const add = (line: string): number => lines.push('  '.repeat(open.length) + line);
    const enter = (guards: readonly number[]): void => {
      while (open.some((guard, depth) => guard !== guards[depth])) {
        open.pop();
        add('}');
      }
      for (const guard of guards.slice(open.length)) {
        add(`if (${dialect.any(nameOf(guard))}) {`);
        open.push(guard);
      }
    };
    let author: number | undefined;
    for (const step of part) {
      enter(step.guards);
      const block = step.kind === 'compute' ? nodes[step.node].block : undefined;
      if (dialect.heading && block !== undefined && block !== author && slotAt !== dialect.routineSlot)
        add(dialect.heading(block));
      author = block;
      const made =
        step.kind === 'compute' ? compute(step.node) : [step.kind === 'store' ? store(step.store) : dialect.bail];
      for (const line of made) if (line) add(line);
    }
    enter([]);
    return lines;
  }
}

/** The values made under a guard and used after its braces have closed. They are declared ahead. */
function outlivingTheirGuards(nodes: readonly Node[], part: readonly Step[]): Set<number> {
  const [outliving, inScope] = [new Set<number>(), new Map<number, readonly number[]>()];
  const closed = new Set<number>();
  let guards: readonly number[] = [];
  for (const step of part) {
    if (step.guards !== guards) {
      for (const [id, under] of inScope) {
        if (under.every((guard, depth) => guard === step.guards[depth])) continue;
        closed.add(id);
        inScope.delete(id);
      }
      guards = step.guards;
    }
    for (const used of usesOf(nodes, step)) if (closed.has(used)) outliving.add(used);
    if (step.kind === 'compute' && guards.length > 0 && OPERATIONS[nodes[step.node].op] !== 'tuple')
      inScope.set(step.node, guards);
  }
  return outliving;
}
