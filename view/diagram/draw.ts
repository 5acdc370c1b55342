import { extname } from 'node:path';
import { checkSettings, choose, InputError, wholeNumber } from '../../engine/errors.ts';
import { writeWhole } from '../../engine/files.ts';
import { compile, type Scenario } from '../../engine/index.ts';
import { comfortableDepth, layOut } from './layout.ts';
import { mermaidOf } from './mermaid.ts';
import { type Box, openTo, outline } from './outline.ts';
import { svgOf } from './svg.ts';

export interface DrawOptions {
  /** Default: what the ending of `out` says, and otherwise `svg`. */
  format?: 'svg' | 'mermaid';
  /** How many levels of subsystems to open. Default: as many as keep the drawing readable. */
  depth?: number;
  /** A file for the drawing: `.svg` or `.mmd`. */
  out?: string;
}

const FORMATS = { svg: (root: Box) => svgOf(layOut(root)).text, mermaid: mermaidOf };
const ENDINGS: Record<string, keyof typeof FORMATS> = { '.svg': 'svg', '.mmd': 'mermaid', '.mermaid': 'mermaid' };

/** The format that the options ask for. A file must have an ending of that format, so a slip overwrites no scenario. */
export function formatOf({ format, out }: DrawOptions): keyof typeof FORMATS {
  if (format !== undefined) choose('format', format, FORMATS);
  if (out === undefined) return format ?? 'svg';
  const implied = ENDINGS[extname(out).toLowerCase()];
  if (implied && implied === (format ?? implied)) return implied;
  throw new InputError(`Cannot draw to ${out}: an SVG file ends in .svg, and a Mermaid file in .mmd.`);
}

/**
 * A scenario's block diagram, as SVG or Mermaid text.
 *
 * @example
 * draw(cruise, { out: 'cruise.svg' });
 */
export function draw(scenario: Scenario, options: DrawOptions = {}): string {
  checkSettings('draw', options, 'format depth out');
  const [write, root] = [FORMATS[formatOf(options)], outline(compile(scenario))];
  openTo(root, wholeNumber('The depth', options.depth ?? comfortableDepth(root), 0));
  const drawing = write(root);
  if (options.out !== undefined) writeWhole(options.out, drawing);
  return drawing;
}
