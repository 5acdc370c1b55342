import { count, shortNumber } from '../../engine/format.ts';
import type { BlockInfo, Source } from '../../engine/graph/diagram.ts';
import type { Compiled } from '../../engine/index.ts';

export type Role = Exclude<BlockInfo['role'], 'feedback' | undefined> | 'block' | 'subsystem';

export interface Pin {
  readonly name: string;
  readonly width: number;
  readonly units: readonly (string | undefined)[];
}

/** A wire between two boxes of one subsystem. An end at that subsystem itself is on its border. */
export interface Wire {
  readonly from: Box;
  readonly out: Pin;
  readonly to: Box;
  readonly in: Pin;
}

/** A block, or a subsystem with what it holds. */
export interface Box {
  readonly id: number;
  readonly role: Role;
  readonly label: string;
  /** A second line: a parameter's value, or the kind of a block that has a name of its own. */
  detail?: string;
  readonly path: string;
  readonly parent?: Box;
  readonly inputs: Pin[];
  outputs: Pin[];
  /** In the order of wiring, so a wire to an earlier box is feedback. */
  readonly boxes: Box[];
  readonly wires: Wire[];
  isOpen?: boolean;
}

export const isFeedback = ({ from, to }: Wire): boolean => from.parent === to.parent && from.id >= to.id;

/** What a wire carries, such as `m/s ×2`. */
export function shapeOf({ width, units }: Pin): string {
  const known = units.every(Boolean) ? [...new Set(units)] : [];
  return [known.length <= 3 && known.join(', '), width > 1 && `×${width}`].filter(Boolean).join(' ');
}

/** The real blocks behind a source, since a feedback block only hands on its inputs. */
function origins(source: Source, seen = new Set<Source>()): Source[] {
  if (source.block.role !== 'feedback') return [source];
  if (seen.size === seen.add(source).size) return [];
  return source.block.inputs
    .filter(({ port }) => port.replace(/(\[\d+\])+$/, '') === (source.port || 'in'))
    .flatMap(({ from }) => origins(from, seen));
}

/** Block names are made unique, so the names that the user gave come from the program, in the same order. */
function givenNames({ program, marks }: Compiled): Partial<Record<Role, Iterator<{ name: string }>>> {
  const [marked, stops] = [marks.values(), program.stops.map(({ reason }) => ({ name: reason })).values()];
  const [parameter, log] = [program.params.values(), program.outputs.values()];
  return { parameter, log, sensor: marked, actuator: marked, stop: stops, fail: stops };
}

/** Signs for the numbered ports of these blocks. The order of the others' inputs makes no difference. */
const SIGNS: Record<string, string[]> = {
  Subtract: ['+', '−'],
  Divide: ['×', '÷'],
  Sum: [],
  Product: [],
  Min: [],
  Max: [],
};

/** A signal used as a setting has no port, so it goes by its own name. */
function portName({ kind }: BlockInfo, port: string, signal: string): string {
  if (Object.hasOwn(SIGNS, kind) && /^\d+$/.test(port)) return SIGNS[kind][Number(port) - 1] ?? '';
  return port ? port.replace(/^in(?=\[|$)/, '') : signal;
}

function signalName({ role, label, parent }: Box, { name: port }: Pin, given?: string): string {
  if (role !== 'block') return label;
  if (/\D/.test(port)) return port;
  // What a subsystem holds between its ticks is that subsystem's output.
  return given ?? (/^Hold( \d+)?$/.test(label) && parent?.label ? parent.label : `${label} ${port}`.trim());
}

const ancestry = (box: Box): Box[] => (box.parent ? [...ancestry(box.parent), box] : [box]);

/** Lays a wire through the borders between its ends, where it is called `name`. */
function connect({ from, out, to, in: into }: Wire, name: string, borders: Map<Box, Map<Pin, Pin>>): void {
  const [up, down] = [ancestry(from), ancestry(to)];
  let level = 1;
  while (up[level] === down[level] && up[level].role === 'subsystem') level++;
  /** The pin by which this signal crosses a subsystem's border, and whether it is the first wire to do so. */
  const crossing = (subsystem: Box, side: Pin[]): [Pin, boolean] => {
    const pins = borders.get(subsystem) ?? new Map<Pin, Pin>();
    borders.set(subsystem, pins);
    const known = pins.get(out);
    if (known) return [known, false];
    const pin = { ...out, name };
    pins.set(out, pin);
    side.push(pin);
    return [pin, true];
  };
  let end = { to, in: into };
  for (const subsystem of down.slice(level, -1).reverse()) {
    const [pin, isNew] = crossing(subsystem, subsystem.inputs);
    subsystem.wires.push({ from: subsystem, out: pin, ...end });
    if (!isNew) return;
    end = { to: subsystem, in: pin };
  }
  let start = { from, out };
  for (const subsystem of up.slice(level, -1).reverse()) {
    const [pin, isNew] = crossing(subsystem, subsystem.outputs);
    if (isNew) subsystem.wires.push({ ...start, to: subsystem, in: pin });
    start = { from: subsystem, out: pin };
  }
  up[level - 1].wires.push({ ...start, ...end });
}

/** What a closed subsystem hides, such as `5 blocks, 1 sensor`. */
function contentsOf(subsystem: Box): string {
  const rolesIn = (box: Box): Role[] => (box.role === 'subsystem' ? box.boxes.flatMap(rolesIn) : [box.role]);
  const roles = rolesIn(subsystem);
  const marks = ['sensor', 'actuator'].flatMap((mark) => {
    const { length } = roles.filter((role) => role === mark);
    return length > 0 ? count(length, mark) : [];
  });
  return [count(roles.length, 'block'), ...marks].join(', ');
}

/** Opens the subsystems to `depth` and closes the rest. Returns how many boxes then show, and whether any is closed. */
export function openTo(sheet: Box, depth: number): { shown: number; hasClosed: boolean } {
  sheet.isOpen = depth >= 0;
  sheet.detail = sheet.isOpen ? undefined : contentsOf(sheet);
  if (!sheet.isOpen) return { shown: 0, hasClosed: true };
  const inner = sheet.boxes.filter(({ role }) => role === 'subsystem').map((box) => openTo(box, depth - 1));
  return {
    shown: inner.reduce((sum, { shown }) => sum + shown, sheet.boxes.length),
    hasClosed: inner.some(({ hasClosed }) => hasClosed),
  };
}

/** A diagram as nested boxes. Of a block's outputs, only those in use are kept. */
export function outline(compiled: Compiled): Box {
  let made = 0;
  const add = (parent: Box | undefined, role: Role, label: string, path: string): Box => {
    const box = { id: made++, role, label, path, parent, inputs: [], outputs: [], boxes: [], wires: [] };
    parent?.boxes.push(box);
    return box;
  };
  const root = add(undefined, 'subsystem', '', '');
  const [subsystems, boxes, names] = [new Map<string, Box>(), new Map<BlockInfo, Box>(), givenNames(compiled)];
  for (const block of compiled.blocks) {
    const { role = 'block', name, kind, within, path, outputs } = block;
    if (role === 'feedback') continue;
    const parent = within.reduce((outer, label, level) => {
      const key = `${outer.id}/${label}`;
      subsystems.set(key, subsystems.get(key) ?? add(outer, 'subsystem', label, within.slice(0, level + 1).join('/')));
      return subsystems.get(key) as Box;
    }, root);
    const given = names[role]?.next().value;
    const box = add(parent, role, given?.name ?? name, path);
    if (role === 'parameter') box.detail = `${shortNumber(given.value)} ${given.unit ?? ''}`.trim();
    if (role === 'block' && !name.startsWith(kind)) box.detail = kind;
    for (const { port, width, units } of outputs) box.outputs.push({ name: port, width, units });
    boxes.set(block, box);
  }
  const pinOf = ({ block, port }: Source) => boxes.get(block)?.outputs.find(({ name }) => name === port) as Pin;
  // A signal that is logged or marked has a name of the user's own.
  const givenTo = new Map<Pin, string>();
  for (const [{ inputs }, { role, label }] of boxes)
    if (['log', 'sensor', 'actuator'].includes(role) && inputs.length === 1)
      for (const origin of origins(inputs[0].from)) givenTo.set(pinOf(origin), label);
  const [borders, used] = [new Map<Box, Map<Pin, Pin>>(), new Set<Pin>()];
  for (const [block, to] of boxes) {
    for (const { port, from: source } of block.inputs) {
      for (const origin of origins(source)) {
        const from = boxes.get(origin.block) as Box;
        const out = pinOf(origin);
        const name = signalName(from, out, givenTo.get(out));
        const pin = { ...out, name: portName(block, port, name) };
        to.inputs.push(pin);
        used.add(out);
        connect({ from, out, to, in: pin }, name, borders);
      }
    }
  }
  for (const box of boxes.values()) box.outputs = box.outputs.filter((pin) => used.has(pin));
  return root;
}
