import { closest, distance } from 'fastest-levenshtein';

/** A mistake in what the user gave us. The command line prints it without a stack and exits with 2. */
export class InputError extends Error {
  override name = 'InputError';
}

const MOST_LISTED = 12;

/** A sentence to end a message with, if the text at fault lost a character when its file was decoded. */
export const encodingHint = (text: string): string =>
  text.includes('\uFFFD') ? ' The file has a character that is not UTF-8. Save it again as UTF-8.' : '';

const lettersOf = (name: string): string => [...name].sort().join('');

/** A question to end a message with, if a `known` name is within so many `edits` of this one. */
export function guessAt(name: string, known: readonly string[], edits: number): string {
  const lowered = known.map((each) => each.toLowerCase());
  const given = name.toLowerCase();
  // Two swapped letters count as two edits, and would tie with names that are nothing like this one.
  const swapped = lowered.find((each) => distance(given, each) <= 2 && lettersOf(each) === lettersOf(given));
  const nearest = lowered.includes(given) ? given : (swapped ?? closest(given, lowered));
  const isNear = known.length > 0 && distance(given, nearest) <= edits;
  return isNear ? ` Did you mean "${known[lowered.indexOf(nearest)]}"?` : '';
}

/** The error for a name that is not among the `known` ones, with the nearest right one. */
export function unknownName(what: string, name: string, known: readonly string[]): InputError {
  const problem = `There is no ${what} "${name}".`;
  if (known.length === 0) return new InputError(`${problem} None is defined.`);
  const guess = guessAt(name, known, Math.max(2, name.length / 2));
  const rest = known.length > MOST_LISTED ? ` and ${known.length - MOST_LISTED} more` : '';
  return new InputError(
    `${problem}${guess} Known: ${known.slice(0, MOST_LISTED).join(', ')}${rest}.${encodingHint(name + known.join())}`,
  );
}

/** `choices[name]`, or an error that suggests the nearest name. */
export function choose<T>(what: string, name: string, choices: Readonly<Record<string, T>>): T {
  if (!Object.hasOwn(choices, name)) throw unknownName(what, String(name), Object.keys(choices));
  return choices[name];
}

/** For each strict record, the names that may be missing: in `pid(params)`, a gain that is left out is no typo. */
const mayLack = new WeakMap<object, string[]>();

/** Reading a name that is not there is a typo, so say so where it happens. */
export function strict<T extends object>(what: string, record: T): T {
  const optional = ['toJSON'];
  const guarded = new Proxy(record, {
    get: (target, name) =>
      typeof name === 'symbol' || name in target || optional.includes(name)
        ? Reflect.get(target, name)
        : choose(what, name, target as Record<string, unknown>),
  });
  mayLack.set(guarded, optional);
  return guarded;
}

/** The place of the item called `name`, or an error that suggests the nearest name. */
export function indexNamed(what: string, name: string, items: readonly { readonly name: string }[]): number {
  const index = items.findIndex((item) => item.name === name);
  if (index >= 0) return index;
  throw unknownName(
    what,
    name,
    items.map((item) => item.name),
  );
}

type Words<Text> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text;
type Keys<Options> = Options extends unknown ? keyof Options : never;
type Unmatched<A, B> = Exclude<A, B> | Exclude<B, A>;

/** Text that lists every key of `Options` and no other, with spaces between. Any other text is a type error. */
export type NamesOf<Options, Text> = Text &
  ([Unmatched<Keys<Options>, Words<Text>>] extends [never]
    ? unknown
    : { unmatched: Unmatched<Keys<Options>, Words<Text>> });

/** Refuses a setting that is not among `names`. Scenario files run unchecked, so it would be ignored in silence. */
export function checkSettings<Options extends object, Text extends string>(
  kind: string,
  options: Options,
  names: NamesOf<Options, Text>,
): Options {
  const known = names.split(' ');
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new InputError(`${kind} takes its settings as a record: { ${known.join(', ')} }.`);
  // A signal has no keys to refuse, so `saturation(params.limit)` would be no limit at all.
  if ('pipe' in options)
    throw new InputError(
      `${kind} was given a signal in place of its settings. Name the setting, as in { ${known[0]}: … }. ` +
        'If the signal is its input, call the block in a pipe, as in signal.pipe(unitDelay()).',
    );
  const stray = Object.keys(options).find((name) => !known.includes(name));
  if (stray !== undefined) throw unknownName(`${kind} setting`, stray, known);
  mayLack.get(options)?.push(...known);
  return options;
}

/** Refuses a setting that is there but undefined, as a misspelt field of a bus is, where leaving it out means "always". */
export function refuseUndefined<Options extends object>(
  kind: string,
  options: Options,
  names: (keyof Options & string)[],
) {
  const lost = names.find((name) => name in options && options[name] === undefined);
  if (lost)
    throw new InputError(`${kind} was given undefined for "${lost}". Check its spelling, or leave "${lost}" out.`);
}

export function wholeNumber(what: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new InputError(`${what} must be a whole number ${range}, not ${value}.`);
}

/** A finite number above 0. `given` is how the user wrote it. */
export function positive(what: string, value: number, given: unknown = value): number {
  if (value > 0 && value < Infinity) return value;
  throw new InputError(`${what} must be above 0, not ${given}.`);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
