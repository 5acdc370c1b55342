export const all = <Found extends HTMLElement = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): Found[] => [...within.querySelectorAll<Found>(selector)];

/** An element that the page is known to have. */
export const one = <Found extends HTMLElement = HTMLElement>(selector: string, within: ParentNode = document): Found =>
  within.querySelector(selector) as Found;

export function append<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  className = '',
  textContent = '',
) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

/** The data that a part carries. */
export const dataOf = <Data>(part: Element): Data => JSON.parse(one('script', part).textContent ?? '');

export function bytesOf(base64: string): ArrayBuffer {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}

/** A colour of the style sheet, for a canvas. */
export const colour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Draws again whenever the element's size or the reader's colour scheme changes. */
export function keepDrawn(element: Element, draw: () => void): void {
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(element);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
}
