import type { Choices } from '../batch/range.ts';
import { InputError } from '../engine/errors.ts';

/** Splits at the commas that no brackets enclose. */
function itemsOf(text: string): string[] {
  const items = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === '[') - Number(character === ']');
    if (character === ',' && depth <= 0) items.push('');
    else items[items.length - 1] += character;
  }
  return items;
}

/** Reads `from:to`, `from:to:count`, either with `:log`, or a list such as `carpet,hard-floor` or `[1,2],[3,4]`. */
function parseOne(name: string, text: string): Choices {
  const parts = text.split(':').map((part) => part.trim());
  if (parts.length === 1 || Number.isNaN(Number.parseFloat(text))) {
    const levels = itemsOf(text).map((level) => level.trim());
    if (levels.includes('')) throw new InputError(`The list for "${name}" has an empty value: "${text}".`);
    return levels;
  }
  const log = parts.at(-1) === 'log';
  const [from, to, count, ...rest] = log ? parts.slice(0, -1) : parts;
  if (to === undefined || rest.length > 0 || (count !== undefined && !/^\d+(e\d+)?$/.test(count)))
    throw new InputError(`The range for "${name}" must be from:to or from:to:count, as in 0.1:0.2:64, not "${text}".`);
  return { from, to, log, ...(count && { count: Number(count) }) };
}

/** Reads ranges and lists as the command line spells them. */
export const parseChoices = (texts: Readonly<Record<string, string>> = {}): Record<string, Choices> =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, parseOne(name, text)]));
