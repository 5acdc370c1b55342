import { cFunctions } from '../../engine/backends/c-scalar.ts';
import { indent } from '../../engine/backends/emit.ts';
import { FIRST_PARAM_SLOT, type Program, SEED_SLOT, TICK_SLOT } from '../../engine/compile/program.ts';
import { GROUPS, type Model, type Variable } from '../model.ts';
import { Namer, plainWord } from '../names.ts';
import { exportDialect, literal } from './dialect.ts';
import { BANNER, headerOf } from './header.ts';
import { helpersFor, PLATFORM } from './prelude.ts';

const SLOT_PREFIXES = { params: 'param', inputs: 'in', outputs: 'out' };
const NUMBERS_A_LINE = 5;

/** A name for each slot that means something in the diagram. The rest are scratch. */
function slotNamesOf(model: Model): Map<number, string> {
  const { nodes, blocks, stateSize } = model.program;
  const namer = new Namer([...GROUPS, 'model', 'init', 'step', 'peek'].map((suffix) => `${model.name}_${suffix}`));
  const names = new Map([
    [TICK_SLOT, 'slot_tick'],
    [SEED_SLOT, 'slot_seed'],
    [stateSize, 'slot_status'],
  ]);
  for (const group of GROUPS) {
    for (const { member, slot, units } of model[group]) {
      for (const index of units.keys())
        names.set(slot + index, namer.take(`${SLOT_PREFIXES[group]}_${member}${units.length > 1 ? `_${index}` : ''}`));
    }
  }
  for (const { op, imm, block } of nodes) {
    if ((op === 'state' || op === 'read') && !names.has(imm[0]))
      names.set(imm[0], namer.take(`state_${plainWord(blocks[block] ?? '')}`));
  }
  return names;
}

/** Whether the tick count, or a count of random draws, does more than tell tick 0 from the rest. */
function countsTicks({ nodes, updates }: Program): boolean {
  const increment = updates.find(({ slot }) => slot === TICK_SLOT)?.value;
  const isTick = (id: number): boolean => nodes[id].op === 'state' && nodes[id].imm[0] === TICK_SLOT;
  const isZero = (id: number): boolean => nodes[id].op === 'const' && nodes[id].imm[0] === 0;
  return nodes.some(
    ({ op, args }, id) =>
      op === 'word' ||
      args.includes(increment as number) ||
      (args.some(isTick) && id !== increment && !args.some(isZero)),
  );
}

/** The status shares its constants with blocks, and would be listed under their names. */
function withStatusApart(program: Program): Program {
  const status = program.results[0].value;
  return { ...program, nodes: program.nodes.with(status, { ...program.nodes[status], block: -1 }) };
}

function dataTable(data: Float64Array): string {
  const lines = Array.from({ length: Math.ceil(data.length / NUMBERS_A_LINE) }, (_, line) =>
    Array.from(data.subarray(line * NUMBERS_A_LINE, (line + 1) * NUMBERS_A_LINE), literal).join(', '),
  );
  return `/* Tables, and weights: for each neuron its bias, then one weight an input. */
static const double constants[] IN_FLASH = {
  ${lines.join(',\n  ') || '0'}
};`;
}

/** A statement for each number of these variables. */
const eachNumber = (
  variables: readonly Variable[],
  statement: (member: string, slot: number, start: number) => string,
): string[] =>
  variables.flatMap(({ member, slot, units, start }) =>
    units.map((_, index) => statement(units.length > 1 ? `${member}[${index}]` : member, slot + index, start[index])),
  );

function initFunction({ name, program, seed, ...model }: Model, nameOf: (slot: number) => string): string[] {
  const starts = (['params', 'inputs'] as const).flatMap((group) =>
    eachNumber(model[group], (member, _, start) => `model->${group}.${member} = ${literal(start)};`),
  );
  const states = program.initial.map(({ slot, length, value }) =>
    length === 1
      ? `model->memory[${nameOf(slot)}] = ${literal(value)};`
      : `for (long i = 0; i < ${length}; i++) model->memory[${nameOf(slot)} + i] = ${literal(value)};`,
  );
  return [
    `void ${name}_init(${name}_model *model) {`,
    ...indent(['memset(model, 0, sizeof *model);', `model->seed = UINT32_C(${seed});`, ...starts, ...states]),
    '}',
  ];
}

function evaluateFunction({ name, program, params, inputs, outputs }: Model, nameOf: (slot: number) => string) {
  const fault = `${name.toUpperCase()}_FAULT`;
  const [first, hasParams] = [nameOf(FIRST_PARAM_SLOT), params.length > 0];
  const paramBytes = `m + ${first}, &model->params, sizeof model->params`;
  return [
    `static int evaluate(${name}_model *model, int is_peeking) {`,
    '  real *const m = model->memory;',
    '  if (model->status != 0) return model->status;',
    ...(countsTicks(program)
      ? ['#if !WIDE', '  /* Counting ends here. */', `  if (m[slot_tick] >= 16777216.0) return ${fault};`, '#endif']
      : []),
    ...indent([
      '/* What depends only on the parameters and the seed is computed when they change. */',
      `if (!model->is_prepared || m[slot_seed] != (real)model->seed${hasParams ? ` || memcmp(${paramBytes})` : ''}) {`,
      ...indent([
        ...eachNumber(params, (member) => `if (isnan(model->params.${member})) return ${fault};`),
        ...(hasParams ? [`memcpy(${paramBytes});`] : []),
        'm[slot_seed] = (real)model->seed;',
        'prepare(m, constants);',
        'model->is_prepared = 1;',
      ]),
      '}',
      ...eachNumber(inputs, (member, slot) => `m[${nameOf(slot)}] = model->inputs.${member};`),
      'm[slot_peeking] = is_peeking;',
      'tick(m, constants);',
      ...eachNumber(outputs, (member, slot) => `model->outputs.${member} = m[${nameOf(slot)}];`),
      'return (int)m[slot_status];',
    ]),
    '}',
  ];
}

/** The C99 source and header of a model. The source includes the header by `headerName`. */
export function cFilesOf(model: Model, headerName = `${model.name}.h`): { source: string; header: string } {
  const { name, program } = model;
  const slotNames = slotNamesOf(model);
  const nameOf = (slot: number): string => slotNames.get(slot) ?? String(slot);
  const { code, memorySize } = cFunctions(withStatusApart(program), exportDialect(program, slotNames));
  const slots = [...slotNames, [memorySize, 'slot_peeking'] as const].sort(([a], [b]) => a - b);
  const sections = [
    `${BANNER}\n#include "${headerName}"`,
    PLATFORM,
    `/* Places in a model's memory, m. Those without a name hold values on their way through a tick. */
enum {
${slots.map(([slot, label]) => `  ${label} = ${slot},`).join('\n')}
};`,
    dataTable(program.data),
    helpersFor(code),
    code.trimEnd(),
    initFunction(model, nameOf).join('\n'),
    evaluateFunction(model, nameOf).join('\n'),
    `int ${name}_step(${name}_model *model) { return model->status = evaluate(model, 0); }`,
    `int ${name}_peek(${name}_model *model) { return evaluate(model, 1); }`,
  ];
  return { source: `${sections.filter(Boolean).join('\n\n')}\n`, header: headerOf(model, memorySize + 1) };
}
