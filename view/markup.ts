/** HTML or SVG that is safe to put in a page as it is. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false || content === undefined) return '';
  // XML has no way to write a control character.
  return String(content)
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[^\P{Cc}\t\n]/gu, '\ufffd');
}

/** A template in which every value is text, unless it is itself markup. `false` and `undefined` leave nothing. */
export const markup = (template: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(String.raw({ raw: template }, ...values.map(render)));

export const base64 = ({ buffer, byteOffset, byteLength }: ArrayBufferView): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');
