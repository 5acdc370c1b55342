import type { MathNode } from 'mathjs';
import { InputError, messageOf } from '../errors.ts';
import { parser } from '../lazy.ts';

/** Reading and compiling a formula both recurse, so its length is bounded. */
const LONGEST = 4000;

/** The syntax tree of a formula in mathjs's language. */
export function parseFormula(text: string): MathNode {
  if (typeof text !== 'string' || text.trim() === '') throw new InputError("A formula must be text, such as 'a * b'.");
  if (text.length > LONGEST)
    throw new InputError(`A formula has ${text.length} characters, and the limit is ${LONGEST}. Split it in parts.`);
  const { parse } = parser();
  try {
    // mathjs would read a line break as the end of a statement.
    return parse(text.replace(/\s/g, ' '));
  } catch (error) {
    const cure = /&&|\|\||\*\*/.test(text) ? ' Write and, or and ^ in place of &&, || and **.' : '';
    throw new InputError(`The formula "${text}" cannot be read: ${messageOf(error)}.${cure}`);
  }
}
