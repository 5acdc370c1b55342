import { createReadStream, existsSync, statSync } from 'node:fs';
import { concatMap, defer, from, type Observable } from 'rxjs';
import * as z from 'zod/mini';
import { InputError } from '../engine/errors.ts';
import { onFile, PartialFile } from '../engine/files.ts';
import type { Settings } from '../engine/index.ts';
import type { LengthOptions } from '../engine/run/outcome.ts';

const FORMAT = 'tickwire-recording';
const VERSION = 1;
const LONGEST_LINE = 1 << 24;
const MOST_KEPT_BACK = 1 << 16;

/** Everything but the scenario file and the events that decides a rig's results. */
export interface Setup extends LengthOptions {
  readonly devices: readonly { name: string; port: string; settings?: object }[];
  readonly seed: number;
  readonly set?: Settings;
  readonly live?: readonly string[];
  readonly watch?: readonly string[];
  /** In milliseconds. */
  readonly hold: number;
  readonly compare: boolean;
}

export interface Header extends Setup {
  /** Identifies the diagram and its parameters. */
  readonly diagram: string;
}

/** Times are milliseconds since the ports opened. */
export type RigEvent =
  | [kind: 'bytes', at: number, port: number, bytes: Uint8Array]
  | [kind: 'greet', at: number]
  | [kind: 'tick', at: number, lateness: number, missed: boolean]
  | [kind: 'set', parameter: string, value: number | string]
  | [kind: 'input', source: string, value: number | readonly number[]]
  | [kind: 'end', stopped: string, failed: boolean, message: string];

export function refuseToOverwrite(path: string): void {
  const taken = [path, `${path}.partial`].find((each) => existsSync(each));
  if (taken)
    throw new InputError(`${taken} exists, and a recording never overwrites. Choose another name, or move it.`);
}

/** Writes events as lines of JSON. Bytes go out with the next tick, before it runs, so a crash loses none that was used. */
export class Recorder {
  private readonly file: PartialFile;
  private unwritten = '';

  constructor(path: string, header: Header) {
    refuseToOverwrite(path);
    this.file = new PartialFile(path);
    this.file.append(`${JSON.stringify({ format: FORMAT, version: VERSION, ...header })}\n`);
  }

  add(event: RigEvent): void {
    const isBytes = event[0] === 'bytes';
    this.unwritten += `${JSON.stringify(isBytes ? [event[0], event[1], event[2], Buffer.from(event[3]).toString('base64')] : event)}\n`;
    if (isBytes && this.unwritten.length < MOST_KEPT_BACK) return;
    this.file.append(this.unwritten);
    this.unwritten = '';
  }

  finish(): void {
    this.file.append(this.unwritten);
    this.file.finish();
  }
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function headerOf(path: string, line: string): Header {
  const json = parsed(line) as { format?: unknown; version?: unknown } | undefined;
  if (json?.format !== FORMAT) throw new InputError(`${path} is not a recording. Make one with tickwire rig --record.`);
  if (json.version !== VERSION)
    throw new InputError(
      `${path} is a recording of version ${JSON.stringify(json.version)}, and this Tickwire reads version ${VERSION}.`,
    );
  const record = z.optional(z.record(z.string(), z.unknown()));
  const { data, error } = z
    .object({
      devices: z.array(z.object({ name: z.string(), port: z.string(), settings: record })).check(z.minLength(1)),
      seed: z.number(),
      set: record,
      live: z.optional(z.array(z.string())),
      watch: z.optional(z.array(z.string())),
      hold: z.number(),
      compare: z.boolean(),
      ticks: z.optional(z.number()),
      duration: z.optional(z.union([z.number(), z.string()])),
      diagram: z.string(),
    })
    .safeParse(json);
  if (data) return data;
  throw new InputError(`The first line of ${path} is damaged, at "${error.issues[0].path.join('.')}".`);
}

/** The types of each event's fields. */
const SHAPES: Readonly<Record<string, RegExp>> = {
  bytes: /^number,number,string$/,
  greet: /^number$/,
  tick: /^number,number,boolean$/,
  set: /^string,(number|string)$/,
  input: /^string,(number|object)$/,
  end: /^string,boolean,string$/,
};

function eventOf(line: string, { devices }: Header): RigEvent | undefined {
  const json = parsed(line);
  if (!Array.isArray(json) || !Object.hasOwn(SHAPES, json[0])) return undefined;
  if (!SHAPES[json[0]].test(String(json.slice(1).map((field) => typeof field)))) return undefined;
  if (json[0] !== 'bytes') return json as RigEvent;
  return devices[json[2]] && ['bytes', json[1], json[2], Buffer.from(json[3], 'base64')];
}

/** The lines of a file, a batch at a time. */
async function* linesOf(path: string): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let rest = '';
  try {
    for await (const chunk of createReadStream(path)) {
      const lines = (rest + decoder.decode(chunk, { stream: true })).split('\n');
      rest = lines.pop() as string;
      yield lines;
      if (rest.length > LONGEST_LINE) break;
    }
  } catch (error) {
    onFile('read', path, () => {
      throw error;
    });
  }
  yield [rest];
}

/** Opens a recording, or what a crash left of it. Only its last line may be damaged, as a crash leaves it. */
export async function readRecording(given: string): Promise<{ header: Header; events: Observable<RigEvent> }> {
  const path = !existsSync(given) && existsSync(`${given}.partial`) ? `${given}.partial` : given;
  onFile('read', path, () => statSync(path));
  let first = '';
  for await (const lines of linesOf(path)) {
    first = lines[0];
    if (lines.length > 0) break;
  }
  const header = headerOf(path, first);
  const events = defer(() => {
    let [number, damaged] = [0, 0];
    function* eventsIn(lines: string[]): Generator<RigEvent> {
      for (const line of lines) {
        if (++number === 1 || line.trim() === '') continue;
        if (damaged)
          throw new InputError(`Line ${damaged} of ${path} is damaged. Cut the file before it to replay that much.`);
        const event = eventOf(line, header);
        if (event) yield event;
        else damaged = number;
      }
    }
    return from(linesOf(path)).pipe(concatMap(eventsIn));
  });
  return { header, events };
}
