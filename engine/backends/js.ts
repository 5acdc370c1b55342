import { exponent, POWERS_OF_TWO, ROUNDER } from '../compile/evaluate.ts';
import { type Plan, planOf } from '../compile/plan.ts';
import { FAULTED, type Node, type Program } from '../compile/program.ts';
import { applying, type Dialect, Emitter, indent, infix, type Template } from './emit.ts';
import { rowWidth, type Stepper, scratchStart } from './stepper.ts';

const number = (value: number): string => (value < 0 || Object.is(value, -0) ? `(-${-value})` : String(value));
const bounded = (index: string, length: number): string =>
  `(${index} > 0 ? (${index} < ${length} ? ${index} | 0 : ${length - 1}) : 0)`;
const indexing =
  (array: string): Template =>
  ([index], [start, length]) =>
    `${array}[${start} + ${bounded(index, length)}]`;

const javascript = (statusSlot: number): Dialect => ({
  // V8 stops optimising a function at about 60 kB of bytecode, and slows down well before.
  partSize: 400,
  lockstep: 4,
  inlineWeights: 400,
  templates: {
    const: (_, [value]) => number(value),
    truth: (_, [value]) => String(value === 1),
    bits: (_, [value]) => number(value | 0),
    add: infix('+'),
    sub: infix('-'),
    mul: infix('*'),
    div: infix('/'),
    neg: ([x]) => `-${x}`,
    abs: applying('Math.abs'),
    sqrt: applying('Math.sqrt'),
    floor: applying('Math.floor'),
    nearest: ([x]) => `${x} + ${ROUNDER} - ${ROUNDER}`,
    pow2: ([k]) => `powersOfTwo[((${k} | 0) + 1023) & 2047]`,
    exponent: applying('exponent'),
    least: ([a, b]) => `${a} < ${b} ? ${a} : ${b}`,
    most: ([a, b]) => `${a} > ${b} ? ${a} : ${b}`,
    select: ([test, a, b]) => `${test} ? ${a} : ${b}`,
    table: indexing('d'),
    read: indexing('m'),
    real: ([word]) => `${word} >>> 0`,
    lt: infix('<'),
    le: infix('<='),
    eq: infix('==='),
    and: infix('&&'),
    or: infix('||'),
    not: ([test]) => `!${test}`,
    word: ([x]) => `${x} | 0`,
    iadd: ([a, b]) => `(${a} + ${b}) | 0`,
    xor: infix('^'),
    rotl: ([x], [places]) => `(${x} << ${places}) | (${x} >>> ${32 - places})`,
  },
  constant: (_type, name, value) => `const ${name} = ${value};`,
  // Starting a double as 0.5 keeps V8 from first treating it as an integer.
  variable: (type, name) => `let ${name} = ${{ real: 0.5, bool: false, word: 0 }[type]};`,
  counter: 'let',
  spread: (value) => value,
  any: (condition) => condition,
  write: (slot, length, index, value) => `m[${slot} + ${bounded(index, length)}] = ${value};`,
  bail: `if (m[${statusSlot}] === ${FAULTED}) return;`,
  procedure: (name, body) => [`function ${name}() {`, ...indent(body), '}'].join('\n'),
  invoke: (name) => `${name}();`,
  routine: (name, body, data) =>
    [`const ${name} = ((d) => (at) => {`, ...indent(body), `})(new Float64Array([${[...data].map(number)}]));`].join(
      '\n',
    ),
  callRoutine: (name, slot) => `${name}(${slot});`,
  routineSlot: (index) => `m[at + ${index}]`,
});

/** Runs a JavaScript block: `input` starts with whether it is enabled, and the results go to `output`. */
export type HostCall = (host: number, input: Float64Array, output: Float64Array) => void;

const generated = new WeakMap<Program, { plan: Plan; source: string }>();
let instances = 0;

/** The plan and source of a program, made once. */
export function generateJs(program: Program): { plan: Plan; source: string } {
  const known = generated.get(program);
  if (known) return known;
  const [status, width] = [program.stateSize, rowWidth(program)];
  const dialect = javascript(status);
  const [emitter, plan] = [new Emitter(dialect), planOf(program, scratchStart(program), dialect.partSize)];
  const procedures = [
    ...emitter.procedure('prepare', plan, plan.prepare, program.data),
    ...emitter.procedure('tick', plan, plan.tick, program.data),
  ];
  const source = `'use strict';
${[...emitter.helpers.values(), ...procedures].join('\n')}
function advance(ticks, log) {
  for (let done = 0; done < ticks; ) {
    tick();
    if (log !== undefined) for (let column = 0; column < ${width}; column++) log[done * ${width} + column] = m[${status + 1} + column];
    done++;
    if (m[${status}] !== 0) return done;
  }
  return ticks;
}
return { memory: m, prepare, advance };`;
  generated.set(program, { plan, source });
  return { plan, source };
}

/** Steppers whose runs have ended, newest last. V8 has already compiled and optimised their code. */
const spares: { program: Program; stepper: Stepper }[] = [];
const [MOST_SPARES, MOST_SPARE_NUMBERS] = [8, 1 << 18];

function sameNumbers(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  let same = 0;
  while (same < a.length && Object.is(a[same], b[same])) same++;
  return same === a.length && same === b.length;
}

const sameNode = (a: Node, b: Node): boolean =>
  a.op === b.op && a.block === b.block && sameNumbers(a.args, b.args) && sameNumbers(a.imm, b.imm);
const layoutOf = ({ nodes, data, initial, params, ...rest }: Program): string => JSON.stringify([params.length, rest]);

/** Whether two programs differ only in their parameters' values and their initial state. */
const sameCode = (a: Program, b: Program): boolean =>
  a.nodes.length === b.nodes.length &&
  a.nodes.every((node, id) => sameNode(node, b.nodes[id])) &&
  sameNumbers(a.data, b.data) &&
  layoutOf(a) === layoutOf(b);

/** Offers a stepper, which nothing may touch again, to the next run of the same code and data. */
export function spareJsStepper(program: Program, stepper: Stepper): void {
  const { data, hosts } = program;
  if (hosts.length > 0 || stepper.memory.length + data.length > MOST_SPARE_NUMBERS) return;
  if (spares.push({ program, stepper }) > MOST_SPARES) spares.shift();
}

/** The `js` back end: starts at once and needs no tools. */
export function jsStepper(program: Program, callHost?: HostCall): Stepper {
  const spare = spares.findLastIndex((each) => sameCode(each.program, program));
  if (spare >= 0) return spares.splice(spare, 1)[0].stepper;
  const { plan, source } = generateJs(program);
  const m = new Float64Array(plan.memorySize);
  const hosts: (() => void)[] = [];
  for (const [id, home] of plan.homes) {
    const {
      op,
      args,
      imm: [width, host],
    } = program.nodes[id];
    if (op !== 'host') continue;
    const stage = plan.stages.get(id) as number;
    const [input, output] = [m.subarray(stage, stage + args.length), m.subarray(home, home + width)];
    hosts[host] = () => callHost?.(host, input, output);
  }
  // V8 builds the memory's address into the code only if no other closure shares that code, so each source is unique.
  // As parameters, unlike constants, these need no check on each use before the code is optimised.
  const build = new Function('m', 'd', 'hosts', 'powersOfTwo', 'exponent', `${source} // ${instances++}`);
  return build(m, program.data, hosts, POWERS_OF_TWO, exponent);
}
