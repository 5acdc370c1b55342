import * as z from 'zod/mini';
import { OPERATIONS, type Op, type Program } from '../../engine/compile/program.ts';
import { ROUTINE_NAMES } from '../../engine/compile/routines.ts';
import { InputError } from '../../engine/errors.ts';
import { version } from '../../package.json';
import { checkProgram, refusal } from './check-program.ts';

/* All that crosses the queue: numbers, and the names of operations. No name, label or message of a user's does. */

export const QUEUE = 'tickwire';
export const programKey = (hash: string): string => `tickwire:program:${hash}`;
export const repliesKey = (client: string): string => `tickwire:replies:${client}`;
/** What a client that was killed leaves on the server is gone after this long. */
export const KEEP_SECONDS = 600;

/** Both ends must agree on this, or the same program could give other numbers. */
export const ENGINE = `${version} (queue format 1, ${ROUTINE_NAMES.length} routines)`;

export const packNumbers = ({ buffer, byteOffset, byteLength }: Float64Array): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

export function unpackNumbers(text: string): Float64Array {
  const bytes = new Uint8Array(Buffer.from(text, 'base64'));
  if (bytes.length % 8 !== 0) throw new InputError('The queue held numbers that were cut short.');
  return new Float64Array(bytes.buffer);
}

const upTo = (most: number) => z.int().check(z.gte(0), z.lte(most));
const whole = upTo(Number.MAX_SAFE_INTEGER);
/** JSON has no way to write these. */
const double = z.pipe(z.union([z.number(), z.enum(['Infinity', '-Infinity', 'NaN', '-0'])]), z.transform(Number));
const spell = (_key: string, value: unknown): unknown =>
  Object.is(value, -0) ? '-0' : typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;

const programSchema = z.strictObject({
  nodes: z
    .array(z.tuple([z.enum(Object.keys(OPERATIONS) as Op[]), z.array(whole), z.array(double)]))
    .check(z.maxLength(2_000_000)),
  data: z.string(),
  stateSize: upTo(50_000_000),
  params: upTo(1_000_000),
  initial: z.array(z.strictObject({ slot: whole, length: whole, value: double })),
  results: z.array(whole),
  updates: z.array(
    z.strictObject({
      slot: whole,
      value: whole,
      when: z.optional(whole),
      index: z.optional(whole),
      length: z.optional(whole),
    }),
  ),
});

export const packProgram = ({ nodes, data, stateSize, params, initial, results, updates }: Program): string =>
  JSON.stringify(
    {
      nodes: nodes.map(({ op, args, imm }) => [op, args, imm]),
      data: packNumbers(data),
      stateSize,
      params: params.length,
      initial,
      results: results.map(({ value }) => value),
      updates,
    },
    spell,
  );

/** The value, if the text is JSON of this shape. */
export function parsed<T>(schema: z.ZodMiniType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** A checked program with nothing named in it. */
export function unpackProgram(text: string): Program {
  const packed = parsed(programSchema, text);
  if (!packed) throw refusal('it is not in the form of one');
  const { stateSize, initial, results, updates } = packed;
  return checkProgram({
    tickNs: 1,
    nodes: packed.nodes.map(([op, args, imm]) => ({ op, args, imm, block: -1 })),
    data: unpackNumbers(packed.data),
    stateSize,
    initial,
    params: Array.from({ length: packed.params }, () => ({ name: '', value: 0 })),
    inputs: [],
    outputs: [{ name: '', slot: stateSize + 1, units: results.slice(1).map(() => undefined) }],
    probes: [],
    results: results.map((value, index) => ({ slot: stateSize + index, value })),
    updates,
    stops: [],
    blocks: [],
    messages: [],
    hosts: [],
  });
}

/** What a worker of any version can read, so that it can say why it will not go on. */
export const envelopeSchema = z.object({ engine: z.string().check(z.maxLength(100)), client: z.uuid(), id: whole });

export const taskSchema = z.object({
  backend: z.enum(['auto', 'js', 'native']),
  expectedRuns: z.number(),
  work: z.array(z.object({ program: z.string().check(z.regex(/^[0-9a-f]{64}$/)), cases: z.string(), ticks: whole })),
});
export type Task = z.infer<typeof envelopeSchema> & z.infer<typeof taskSchema>;

export const replySchema = z.union([
  z.object({ id: whole, error: z.string() }),
  z.object({ id: whole, rows: z.array(z.string()), milliseconds: z.number(), lanes: upTo(1024) }),
]);
export type Reply = z.infer<typeof replySchema>;
