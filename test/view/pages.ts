import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import * as assert from 'uvu/assert';
import { launchChromium } from '../chromium.mjs';

export const AWKWARD = '</script><b>';

/** For a machine that is slow and busy. */
const PATIENCE_MILLISECONDS = 180_000;

let browser;
export const closeBrowser = () => browser?.close();

/** Opens a page, lets `look` use it, and insists that it logged no error and asked for nothing but itself. */
export async function visit(place, look, { expectedErrors = /^$/, alsoAsks, ...options } = {}) {
  browser ??= await launchChromium();
  const url = place.startsWith('http') ? place : pathToFileURL(place).href;
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const troubles = [];
  page.on('console', (message) => expectedErrors.test(message.text()) || troubles.push(message.text()));
  page.on('pageerror', (error) => troubles.push(error.stack));
  page.on(
    'request',
    (request) =>
      [url, alsoAsks].some((own) => request.url().startsWith(own)) || troubles.push(`It asked for ${request.url()}`),
  );
  try {
    await page.goto(url);
    await look(page);
    assert.equal(troubles, []);
  } finally {
    await page.close();
  }
}

/** The stretch of the x axis that each plot shows. */
export const rangesOf = (page, selector) =>
  page
    .locator(selector)
    .evaluateAll((figures) => figures.map(({ dataset }) => [Number(dataset.from), Number(dataset.to)]));

/** Drags across a plot, between two shares of its width. */
export async function dragAcross(page, figure, from, to) {
  const area = figure.locator('.u-over');
  await area.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await area.boundingBox();
  await page.mouse.move(x + from * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + height / 2, { steps: 3 });
  await page.mouse.up();
}

/** Where a plot's canvas is strongly coloured, as shares of its plotting area from the lower left. */
export const inkOf = (figure) =>
  figure.evaluate((own) => {
    const [canvas, over] = [own.querySelector('canvas'), own.querySelector('.u-over')];
    const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const ink = [];
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] < 60 || Math.abs(data[at + 2] - data[at]) < 90) continue;
      const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
      ink.push([(x - over.offsetLeft) / over.offsetWidth, 1 - (y - over.offsetTop) / over.offsetHeight]);
    }
    return ink;
  });

/** Checks what every report must do: draw each plot, zoom, and fit a phone. Returns its headings and text. */
export async function readReport(file) {
  let found;
  await visit(file, async (page) => {
    const figures = await page.locator('.chart, .time-plot').all();
    for (const figure of figures) assert.ok((await inkOf(figure)).length > 10, `${await figure.innerText()} is blank`);
    const [[from, to]] = await rangesOf(page, '.chart, .time-plot');
    await dragAcross(page, figures[0], 0.3, 0.6);
    const [[zoomedFrom, zoomedTo]] = await rangesOf(page, '.chart, .time-plot');
    assert.ok(
      Math.abs((zoomedTo - zoomedFrom) / (to - from) - 0.3) < 0.02,
      `${zoomedFrom} to ${zoomedTo} of ${from} to ${to}`,
    );
    await page.setViewportSize({ width: 375, height: 700 });
    await page.waitForFunction(() => document.documentElement.scrollWidth <= 375);
    found = { headings: await page.locator('h2').allInnerTexts(), text: await page.locator('body').innerText() };
  });
  return found;
}

/** The charts of a report, by title. */
export const chartsOf = (file) =>
  [
    ...readFileSync(file, 'utf8').matchAll(/<figure class="chart"><figcaption><h3>([^<]*).*?json">(.*?)<\/script>/g),
  ].map(([, title, json]) => ({ title: title.trim(), ...JSON.parse(json) }));
