import { parseNumber } from '../../engine/units.ts';
import type { Channel } from '../device.ts';

/** What Arduino's `print` gives in place of a number. */
const NO_NUMBER = /^[-+]?(nan|inf|ovf)$/i;
const PAIR = /([\p{L}_][\p{L}\d_.[\]-]*)\s*[:=]\s*([^\s,;]+)[\s,;]*/uy;

export type Line =
  /** NaN stands for `nan`, `inf` and `ovf`. Only the plotter's form has `names`. */
  { values: number[]; names?: string[] } | { header: Channel[] };

function numbersOf(fields: readonly string[]): number[] | undefined {
  const values = fields.map((field) => (NO_NUMBER.test(field) ? Number.NaN : parseNumber(field)));
  return values.includes(undefined) ? undefined : (values as number[]);
}

/** `name`, `name (unit)` or `name [unit]`. */
export function channelOf(label: string): Channel {
  const [, name, round, square] = /^(.+?)\s*(?:\((.+)\)|\[(\D+)\])$/.exec(label.trim()) ?? [];
  return name ? { name, unit: (round ?? square).trim() } : { name: label.trim() };
}

function plotterLine(text: string): Line | undefined {
  const pairs: RegExpExecArray[] = [];
  PAIR.lastIndex = text.startsWith('>') ? 1 : 0;
  while (PAIR.lastIndex < text.length) {
    const pair = PAIR.exec(text);
    if (!pair) return undefined;
    pairs.push(pair);
  }
  const values = numbersOf(pairs.map((pair) => pair[2]));
  return values && { values, names: pairs.map((pair) => pair[1]) };
}

/** Reads one line that a sketch printed, or gives undefined. An empty field is never 0. */
export function parseLine(line: string): Line | undefined {
  const text = line.trim().replace(/[,;]$/, '').trimEnd();
  if (/[:=]/.test(text)) return plotterLine(text);
  const values = numbersOf(text.split(/\s*[,;]\s*|\s+/));
  if (values) return { values };
  const labels = text.replace(/^#\s*/, '').split(/[,;\t]/.test(text) ? /\s*[,;\t]\s*/ : /\s+(?![\s([])/);
  const header = labels.map((label) => channelOf(label.replace(/^"(.*)"$/, '$1')));
  return header.every(({ name }) => /^[\p{L}_][^\p{C}]*$/u.test(name) && !NO_NUMBER.test(name))
    ? { header }
    : undefined;
}
