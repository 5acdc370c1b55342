// npm run images makes the pictures in this folder. It needs Chromium.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadScenario } from 'tickwire';
import { draw, reportRun } from 'tickwire/view';
import { launchChromium } from '../../test/chromium.mjs';

const search = await loadScenario('scenarios/rover-search.ts');
draw(search, { out: 'docs/images/search.svg' });
draw(await loadScenario('scenarios/fig31.ts'), { out: 'docs/images/fig31.svg' });

const folder = mkdtempSync(join(tmpdir(), 'tickwire-images-'));
const report = join(folder, 'search.html');
await reportRun(search, { seed: 3, report });
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1.5 });
await page.goto(pathToFileURL(report).href);
const slider = page.getByLabel('Time', { exact: true });
await slider.fill('3000');
await slider.blur();
await page.screenshot({ path: 'docs/images/report.png', fullPage: true });
await browser.close();
rmSync(folder, { recursive: true });
