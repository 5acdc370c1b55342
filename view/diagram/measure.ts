import type { Box, Pin } from './outline.ts';

export const FONT = { title: 12.5, tag: 11.5, small: 10.5 };
export const PIN_PITCH = 24;
export const HEADER = 28;
const LONGEST_LABEL = 36;

export const clipped = (text: string): string =>
  [...text].length > LONGEST_LABEL ? `${[...text].slice(0, LONGEST_LABEL - 1).join('')}…` : text;

/** An SVG file cannot know its reader's font, so this errs on the wide side. */
export function textWidth(text: string, size: number): number {
  const ems = (character: string): number =>
    /[ijlI .,:;'|!]/.test(character)
      ? 0.32
      : /[ftr()[\]/-]/.test(character)
        ? 0.42
        : /[mwMW@\u2e80-\u{10ffff}]/u.test(character)
          ? 1
          : /[A-Z<>=×]/.test(character)
            ? 0.76
            : 0.63;
  return Math.ceil([...clipped(text)].reduce((sum, character) => sum + ems(character), 0) * size);
}

const widestName = (pins: readonly Pin[]): number =>
  pins.reduce((widest, { name }) => Math.max(widest, textWidth(name, FONT.small)), 0);

export const isTag = ({ role }: Box): boolean => ['parameter', 'log', 'stop', 'fail'].includes(role);
export const isMark = ({ role }: Box): boolean => role === 'sensor' || role === 'actuator';

/** Whether a closed box lists its ports by name, under a header. A sign or a digit fits beside its title. */
export const listsPins = (box: Box): boolean =>
  !isTag(box) && !isMark(box) && [...box.inputs, ...box.outputs].some(({ name }) => name.length > 1);

export function tagText({ role, label, detail }: Box): string {
  if (role === 'parameter') return `${clipped(label)} = ${detail}`;
  return role === 'log' ? clipped(label) : `${role}: ${clipped(label)}`;
}

/** The size of a closed box, and the height at which its ports begin. */
export function sizeOf(box: Box): { width: number; height: number; top: number } {
  const rows = Math.max(1, box.inputs.length, box.outputs.length);
  if (isTag(box)) {
    const text = [...tagText(box)].reduce((sum, character) => sum + textWidth(character, FONT.tag * 10), 0) / 10;
    return { width: Math.ceil(text) + (box.role === 'log' ? 34 : 20), height: Math.max(20, rows * 12), top: 0 };
  }
  const title = textWidth(box.label, FONT.title * 1.08);
  const detail = textWidth(isMark(box) ? box.role.toUpperCase() : (box.detail ?? ''), FONT.small);
  if (!listsPins(box))
    return {
      width: Math.max(title, detail, 30) + 22 + 2 * widestName([...box.inputs, ...box.outputs]),
      height: Math.max(38, rows * PIN_PITCH),
      top: 0,
    };
  const top = HEADER + (box.detail ? 12 : 0);
  const width = Math.max(title, detail, widestName(box.inputs) + widestName(box.outputs) + 10) + 22;
  return { width, height: top + rows * PIN_PITCH + 2, top };
}
