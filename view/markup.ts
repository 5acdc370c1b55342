import { xmlText } from '../engine/format.ts';

/** HTML or SVG that is safe to put in a page as it is. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false || content === undefined) return '';
  return xmlText(String(content));
}

/** A template in which every value is text, unless it is itself markup. `false` and `undefined` leave nothing. */
export const markup = (template: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(String.raw({ raw: template }, ...values.map(render)));

export const base64 = ({ buffer, byteOffset, byteLength }: ArrayBufferView): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');
