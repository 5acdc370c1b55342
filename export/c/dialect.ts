import { cNumber, scalarC } from '../../engine/backends/c-scalar.ts';
import { type Dialect, indent } from '../../engine/backends/emit.ts';
import { FAULTED, type Program } from '../../engine/compile/program.ts';
import { ROUTINES, type RoutineName } from '../../engine/compile/routines.ts';
import { comment } from '../names.ts';
import { NARROW_ROUTINES } from './narrow-routines.ts';

/** A literal that is exact in 64 bits, and kept within range where a double has 32. */
export function literal(value: number): string {
  const narrow = Math.abs(Math.fround(value));
  if (!Number.isFinite(value) || value === 0 || (narrow > 0 && narrow < Infinity)) return cNumber(value);
  return `BY_WIDTH(${cNumber(value)}, ${value < 0 ? '-' : ''}${narrow > 0 ? 'DBL_MAX' : 'DBL_MIN'})`;
}

function narrowBody(routine: RoutineName, count: number): string[] {
  const results = NARROW_ROUTINES[routine];

  const at = (place: number): string => `m[${place > 0 ? `${place * count} + ` : ''}i]`;
  const args = ['x', 'y'].slice(0, ROUTINES[routine].arity).map((name, place) => `${name} = ${at(place)}`);
  return [
    `for (int i = 0; i < ${count}; i++) {`,
    ...indent([`const real ${args.join(', ')};`, ...results.map((result, place) => `${at(place)} = ${result};`)]),
    '}',
  ];
}

/** The scalar dialect of `native`, with names and comments for people, and with what a microcontroller needs. */
export function exportDialect({ blocks, stateSize }: Program, slotNames: ReadonlyMap<number, string>): Dialect {
  const scalar = scalarC(stateSize);
  const nameOf = (slot: number): string => slotNames.get(slot) ?? String(slot);
  return {
    ...scalar,
    templates: {
      ...scalar.templates,
      const: (_, [value]) => literal(value),
      table: (args, imm) => `CONSTANT(${scalar.templates.table(args, imm)})`,
      read: ([index], [start, length]) => `m[${nameOf(start)} + bounded(${index}, ${length})]`,
      // Rounding a word to 24 bits could make a random number 1.
      real: ([word]) => `(real)BY_WIDTH(${word}, ${word} >> 8 << 8)`,
    },
    counter: 'ptrdiff_t',
    spread: (value) => `CONSTANT(${value})`,
    write: (slot, length, index, value) => `m[${nameOf(slot)} + bounded(${index}, ${length})] = ${value};`,
    bail: `${comment('The next state')}\n  if (m[slot_status] == ${FAULTED} || m[slot_peeking] != 0) return;`,
    slot: (slot) => `m[${nameOf(slot)}]`,
    heading: (block) => comment(blocks[block] ?? 'Clock, checks and status'),
    words: { keep: (slot, word) => `keep_word(&${slot}, ${word});`, kept: (slot) => `kept_word(&${slot})` },
    routine(name, body, data, routine, count) {
      const wide = scalar.routine(name, body, data, routine, count);
      const narrow = scalar.routine(name, narrowBody(routine, count), new Float64Array(), routine, count);
      return `#if WIDE\n${wide}#else\n${narrow}#endif\n`;
    },
  };
}
