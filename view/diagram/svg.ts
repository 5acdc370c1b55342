import { type Content, Markup, markup } from '../markup.ts';
import type { Figure, Point, Route } from './layout.ts';
import { clipped, FONT, HEADER, isMark, isTag, listsPins, sizeOf, tagText, textWidth } from './measure.ts';
import { type Pin, type Role, shapeOf } from './outline.ts';

const STYLE = new Markup(`
.diagram{--paper:#fff;--ink:#1b2433;--soft:#5b677a;--wire:#66748a;--box:#fff;--edge:#9aa7ba;--loop:#b4479b;
--parameter:#7a55d6;--sensor:#0c8a6a;--actuator:#c96a08;--log:#2563d9;--stop:#5b677a;--fail:#d23b3b;--subsystem:#6b7f9e;
font-family:Inter,system-ui,-apple-system,"Segoe UI",sans-serif;font-size:${FONT.small}px}
@media (prefers-color-scheme:dark){.diagram{--paper:#161b24;--ink:#e6ebf3;--soft:#9aa7ba;--wire:#8b99af;--box:#222a38;--edge:#566378;
--loop:#e58bd0;--parameter:#b197fc;--sensor:#3fd0a6;--actuator:#f5a94b;--log:#6ea8ff;--stop:#9aa7ba;--fail:#ff7b7b;--subsystem:#8298bb}}
.diagram text{fill:var(--soft);white-space:pre}
.diagram .paper{fill:var(--paper)}
.diagram .title{fill:var(--ink);font-size:${FONT.title}px;font-weight:600}
.diagram .tag{fill:var(--ink);font-size:${FONT.tag}px}
.diagram .caption{fill:var(--tint);font-size:8.5px;font-weight:700;letter-spacing:.07em}
.diagram .body{fill:var(--tint);fill-opacity:.11;stroke:var(--tint)}
.diagram .block>.body{fill:var(--box);fill-opacity:1;stroke:var(--edge)}
.diagram .log>.body{stroke:none}
.diagram .sensor>.body,.diagram .actuator>.body{stroke-width:1.6}
.diagram .open>.body{fill-opacity:.07;stroke-opacity:.55}
.diagram .rule{stroke:var(--edge);stroke-opacity:.45}
.diagram .icon{fill:none;stroke:var(--tint);stroke-width:1.3;stroke-linejoin:round}
.diagram .wire{fill:none;stroke:var(--wire);stroke-width:1.2}
.diagram .vector{stroke-width:2.6}
.diagram .end{fill:var(--wire)}
.diagram .feedback{--wire:var(--loop)}
.diagram .feedback .wire{stroke-dasharray:6 3}
${['parameter', 'sensor', 'actuator', 'log', 'stop', 'fail', 'subsystem'].map((role) => `.diagram .${role}{--tint:var(--${role})}`).join('')}
`);

const [CORNER, ARROW] = [6, 7];

function pathOf(points: readonly Point[]): string {
  return points
    .map(([x, y], index) => {
      const [before, after] = [points[index - 1], points[index + 1]];
      if (!before || !after) return `${before ? 'L' : 'M'}${x} ${y}`;
      const reach = ([toX, toY]: Point): number => Math.abs(toX - x) + Math.abs(toY - y);
      const radius = Math.min(CORNER, reach(before) / 2, reach(after) / 2);
      const towards = ([toX, toY]: Point): string =>
        `${x + Math.sign(toX - x) * radius} ${y + Math.sign(toY - y) * radius}`;
      return `L${towards(before)}Q${x} ${y} ${towards(after)}`;
    })
    .join('');
}

function wire({ signal, points, isFeedback, hasArrow }: Route): Markup {
  const [x, y] = points[points.length - 1];
  const line = hasArrow ? points.with(-1, [x - ARROW + 1, y]) : points;
  return markup`<g${isFeedback && markup` class="feedback"`}><path class="wire${signal.width > 1 && ' vector'}" d="${pathOf(line)}"/>${
    hasArrow && markup`<path class="end" d="M${x} ${y}l-${ARROW} -4v8z"/>`
  }</g>\n`;
}

const text = (x: number, y: number, content: string, anchor = 'start', style = ''): Content =>
  content &&
  markup`<text x="${x}" y="${y}" text-anchor="${anchor}"${style && markup` class="${style}"`}>${content}</text>`;

function face({ box, width, height, ports }: Figure): Content {
  const [label, middle] = [clipped(box.label), height / 2];
  if (box.role === 'log')
    return [
      markup`<path class="icon" d="M7 ${middle + 1}h2l2-5 3 8 2-4h2"/>`,
      text(23, middle + 4, label, 'start', 'tag'),
    ];
  if (isTag(box)) return text(width / 2, middle + 4, tagText(box), 'middle', 'tag');
  if (isMark(box)) {
    const caption = text(width / 2, middle - 5, box.role.toUpperCase(), 'middle', 'caption');
    return [caption, text(width / 2, middle + 10, label, 'middle', 'title')];
  }
  const heading = (y: number): Content => [
    text(width / 2, y, label, 'middle', 'title'),
    text(width / 2, y + 13, clipped(box.detail ?? ''), 'middle'),
  ];
  // In an open subsystem a port's name stands above its wire.
  const names = (pins: Pin[], x: number, anchor: string): Content =>
    pins.map((pin) => text(x, (ports.get(pin) as number) + (box.isOpen ? -5 : 3.5), clipped(pin.name), anchor));
  return [
    box.isOpen
      ? text(12, HEADER - 8, label, 'start', 'title')
      : listsPins(box)
        ? [heading(18), markup`<path class="rule" d="M0 ${sizeOf(box).top - 1}h${width}"/>`]
        : heading(middle + (box.detail ? -2 : 4.5)),
    names(box.inputs, 7, 'start'),
    names(box.outputs, width - 7, 'end'),
  ];
}

function contents({ children, routes }: Figure): Content {
  return [
    routes.map(wire),
    children.map(({ at, figure }) => {
      const { box, width, height, ports } = figure;
      const radius = box.role === 'parameter' ? 10 : isTag(box) ? 4 : box.isOpen ? 10 : 7;
      const outputs = box.outputs.map((pin) => {
        const y = ports.get(pin) as number;
        return [
          markup`<circle class="end" cx="${width}" cy="${y}" r="2.6"/>`,
          text(width + 6, y - 5, clipped(shapeOf(pin))),
        ];
      });
      return markup`<g class="${box.role}${box.isOpen && ' open'}" transform="translate(${at.join(' ')})"><title>${box.path}</title><rect class="body" width="${width}" height="${height}" rx="${radius}"/>${face(figure)}${contents(figure)}${outputs}</g>\n`;
    }),
  ];
}

const KEY: [Role | 'vector' | 'feedback', string][] = [
  ['parameter', 'parameter'],
  ['sensor', 'sensor'],
  ['actuator', 'actuator'],
  ['log', 'logged'],
  ['vector', 'vector'],
  ['feedback', 'feedback'],
];

/** A key to what this drawing uses, and its width. */
function key(root: Figure): [Content, number] {
  const [figures, present] = [[root], new Set<string>()];
  for (const { box, children, routes } of figures) {
    figures.push(...children.map(({ figure }) => figure));
    present.add(box.role);
    for (const { signal, isFeedback } of routes)
      present.add(isFeedback ? 'feedback' : signal.width > 1 ? 'vector' : '');
  }
  let x = 14;
  const entries = KEY.filter(([kind]) => present.has(kind)).map(([kind, label]) => {
    const sample =
      kind === 'vector' || kind === 'feedback'
        ? markup`<path class="wire ${kind}" d="M0 6h16"/>`
        : markup`<rect class="body" width="16" height="12" rx="${kind === 'parameter' ? 6 : 3}"/>`;
    const entry = markup`<g class="${kind}" transform="translate(${x} ${root.height + 6})">${sample}${text(22, 10, label)}</g>`;
    x += textWidth(label, FONT.small) + 38;
    return entry;
  });
  return [entries, x];
}

/** A laid-out diagram as an SVG that stands alone, and follows its reader's light or dark setting. */
export function svgOf(root: Figure): Markup {
  const [legend, keyWidth] = key(root);
  const [width, height] = [Math.max(root.width, keyWidth), root.height + 30];
  return markup`<svg xmlns="http://www.w3.org/2000/svg" class="diagram" role="img" aria-label="Block diagram" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<style>${STYLE}</style>
<rect class="paper" width="${width}" height="${height}" rx="10"/>
${contents(root)}${legend}
</svg>\n`;
}
