import { count, shortNumber } from '../../engine/format.ts';
import type { HeatMap } from './budget.ts';
import { BLOCKED, type Colour, colourAt, figureOf, MOST_LABELLED, tilesOf, UNREACHABLE } from './heat-map.ts';

const css = (colour: Colour): string => `rgb(${colour})`;
const MEANINGS = { '#': 'blocked', '?': 'cannot be reached', S: 'the start' };

/** A heat map as an SVG picture. Its captions take the colour of the page's text. */
export function heatMapSvg(heatMap: HeatMap): string {
  const { tiles, least, most } = tilesOf(heatMap);
  const [{ x: firstX, y: firstY }, wide, high] = [tiles[0][0], tiles[0].length, tiles.length];
  const hasFigures = Math.max(wide, high) <= MOST_LABELLED;
  const side = hasFigures ? 52 : Math.max(6, Math.floor(900 / Math.max(wide, high)));
  const [margin, every] = [36, hasFigures ? 1 : 5 * Math.ceil(8 / side)];
  const [width, keyTop] = [Math.max(480, wide * side + 2 * margin), high * side + margin + 14];
  const text = (x: number, y: number, words: string | number, more = ''): string =>
    `<text x="${x}" y="${y}" dy="0.35em"${more}>${words}</text>`;
  const box = (x: number, y: number, across: number, down: number, fill: Colour, title = ''): string =>
    `<rect x="${x}" y="${y}" width="${across}" height="${down}" fill="${css(fill)}">${title && `<title>${title}</title>`}</rect>`;
  const [leftOf, topOf] = [(x: number) => margin + (x - firstX) * side, (y: number) => margin + (y - firstY) * side];
  const cells = tiles.flat().flatMap((tile) => {
    const { x, y, mark, mAh, fill, ink } = tile;
    if (mark === '#') return [];
    const meaning =
      mark && mark !== 'W'
        ? MEANINGS[mark]
        : `${count(Math.ceil(mAh ?? 0))} mAh, ${count(heatMap.steps[y][x] ?? 0, 'step')}`;
    const label = hasFigures ? figureOf(tile) : mark;
    const style = ` fill="${css(ink)}" font-size="${Math.min(12, side)}" pointer-events="none"${mark ? ' font-weight="bold"' : ''}`;
    return [
      box(leftOf(x), topOf(y), side, side, fill, `${x},${y}: ${meaning}`),
      label ? text(leftOf(x) + side / 2, topOf(y) + side / 2, label, style) : '',
    ].join('');
  });
  const [atStart, atEnd] = [' text-anchor="start"', ' text-anchor="end"'];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${keyTop + 66}" width="${width}" role="img" font-family="system-ui, sans-serif" font-size="12" text-anchor="middle" fill="currentColor" shape-rendering="crispEdges">`,
    '<title>The charge that is enough for a target on each cell, in mAh</title>',
    box(margin, margin, wide * side, high * side, BLOCKED),
    ...cells,
    ...tiles[0].flatMap(({ x }) => (x % every === 0 ? text(leftOf(x) + side / 2, margin - 12, x) : [])),
    ...tiles.flatMap(([{ y }]) => (y % every === 0 ? text(margin - 6, topOf(y) + side / 2, y, atEnd) : [])),
    ...Array.from({ length: 50 }, (_, index) => box(margin + index * 6, keyTop, 6, 12, colourAt(index / 49))),
    text(margin, keyTop + 24, `${count(Math.ceil(least))} mAh`, atStart),
    text(margin + 300, keyTop + 24, `${count(Math.ceil(most))} mAh at ${heatMap.worst}`, atEnd),
    box(margin, keyTop + 42, 12, 12, BLOCKED) + text(margin + 18, keyTop + 48, MEANINGS['#'], atStart),
    box(margin + 90, keyTop + 42, 12, 12, UNREACHABLE) + text(margin + 108, keyTop + 48, MEANINGS['?'], atStart),
    text(margin + 250, keyTop + 48, `S start; ${shortNumber(100 * heatMap.confidence)}% confidence`, atStart),
    '</svg>\n',
  ].join('\n');
}
