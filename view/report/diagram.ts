import type { Compiled } from '../../engine/index.ts';
import { comfortableDepth, layOut } from '../diagram/layout.ts';
import { openTo, outline } from '../diagram/outline.ts';
import { TooLargeToDraw } from '../diagram/rank.ts';
import { svgOf } from '../diagram/svg.ts';
import { type Markup, markup } from '../markup.ts';
import { section } from './parts.ts';

const MOST_BOXES_OPENED = 120;

const toggle = (style: string, label: string): Markup =>
  markup`<button type="button" data-toggle="${style}" aria-pressed="false">${label}</button>`;

/** The diagram and, where subsystems are closed in it, a second drawing that opens them all. */
export function diagramSection(compiled: Compiled): Markup {
  const root = outline(compiled);
  try {
    const { hasClosed } = openTo(root, comfortableDepth(root));
    const drawings = [svgOf(layOut(root))];
    if (hasClosed && openTo(root, Infinity).shown <= MOST_BOXES_OPENED) drawings.push(svgOf(layOut(root)));
    const tools = [drawings.length > 1 && toggle('opened', 'Open subsystems'), toggle('full', 'Full size')];
    return section(
      'Diagram',
      '',
      markup`<div class="scroll drawing">${drawings}</div>`,
      markup`<div class="tools">${tools}</div>`,
    );
  } catch (error) {
    if (error instanceof TooLargeToDraw) return section('Diagram', error.message, '');
    throw error;
  }
}
