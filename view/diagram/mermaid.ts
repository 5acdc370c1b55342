import { isMark, isTag, tagText } from './measure.ts';
import { type Box, isFeedback, type Pin, type Role, shapeOf, type Wire } from './outline.ts';

const BRACKETS: Record<Role, [string, string]> = {
  block: ['[', ']'],
  subsystem: ['[[', ']]'],
  parameter: ['([', '])'],
  sensor: ['[/', '/]'],
  actuator: ['[\\', '\\]'],
  log: ['>', ']'],
  stop: ['{{', '}}'],
  fail: ['{{', '}}'],
};
const TINTS: Partial<Record<Role, string>> = {
  parameter: '#7a55d6',
  sensor: '#0c8a6a',
  actuator: '#c96a08',
  log: '#2563d9',
  fail: '#d23b3b',
};

/** Mermaid reads HTML and Markdown in a label, so all but plain characters become its entity codes. */
const quoted = (text: string): string =>
  `"${text.replace(/[^\p{L}\p{N} ,./=×→]/gu, (character) => `#${character.codePointAt(0)};`)}"`;

function declare(box: Box, indent: string): string[] {
  if (box.isOpen) {
    const inside = box.boxes.flatMap((each) => declare(each, `${indent}  `));
    return box.parent ? [`${indent}subgraph b${box.id}[${quoted(box.label)}]`, ...inside, `${indent}end`] : inside;
  }
  const label = isTag(box) ? tagText(box) : isMark(box) ? `${box.role}: ${box.label}` : box.label;
  const [before, after] = BRACKETS[box.role];
  return [`${indent}b${box.id}${before}${quoted(label)}${after}${box.role in TINTS ? `:::${box.role}` : ''}`];
}

/** Mermaid has no ports, so each wire is followed through the borders of open subsystems to the boxes at its ends. */
export function mermaidOf(root: Box): string {
  const [sheets, leaving] = [[root], new Map<Pin, Wire[]>()];
  for (const { boxes, wires } of sheets) {
    for (const box of boxes) if (box.isOpen) sheets.push(box);
    for (const wire of wires) leaving.get(wire.out)?.push(wire) ?? leaving.set(wire.out, [wire]);
  }
  const follow = (from: Box, signal: Pin, pin: Pin, loops: boolean): string[] =>
    (leaving.get(pin) ?? []).flatMap((wire) => {
      const isLoop = loops || isFeedback(wire);
      if (wire.to.isOpen) return follow(from, signal, wire.in, isLoop);
      const ports = [...new Set([signal.name, wire.in.name])].filter(Boolean).join(' → ');
      const label = ports && shapeOf(signal) ? `${ports} (${shapeOf(signal)})` : ports || shapeOf(signal);
      return `  b${from.id} ${isLoop ? '-.->' : signal.width > 1 ? '==>' : '-->'}${label && `|${quoted(label)}|`} b${wire.to.id}`;
    });
  const shown = sheets.flatMap(({ boxes }) => boxes.filter(({ isOpen }) => !isOpen));
  const roles = new Set<string>(shown.map(({ role }) => role));
  return `${[
    'flowchart LR',
    ...declare(root, ''),
    ...shown.flatMap((box) => box.outputs.flatMap((pin) => follow(box, pin, pin, false))),
    ...Object.entries(TINTS)
      .filter(([role]) => roles.has(role))
      .map(([role, tint]) => `  classDef ${role} fill:${tint}22,stroke:${tint}`),
  ].join('\n')}\n`;
}
