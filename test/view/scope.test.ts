import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadScenario, scenario, start } from 'tickwire';
import { gain } from 'tickwire/blocks';
import { create2, replay } from 'tickwire/hw';
import { watchRig, watchRun } from 'tickwire/view';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefused, folderWith, testWith } from '../support.ts';
import { AWKWARD, closeBrowser, visit } from './pages.ts';

const inBrowser = testWith('chromium');
const doubler = scenario({ params: { level: '1 V' }, diagram: ({ params }) => ({ y: params.level.pipe(gain(2)) }) });

/** Serves a scope for as long as `use` takes, and returns the run's result. */
async function watching(watch, source, options, use) {
  const closing = new AbortController();
  let result;
  const url = await new Promise((onServing, reject) => {
    result = watch(source, { ...options, onServing, signal: closing.signal });
    result.catch(reject);
  });
  try {
    await use(url);
  } finally {
    closing.abort();
  }
  return result;
}

const command = (url, body, headers = {}) =>
  fetch(`${url}command`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
const statusOf = async (url) => (await fetch(`${url}rows`)).json();
async function until(url, isSo) {
  for (let status = await statusOf(url); ; status = await statusOf(url)) {
    if (isSo(status)) return status;
    await sleep(10);
  }
}
const shows = (page, value) => page.locator('.time-plot b', { hasText: new RegExp(`^${value}$`) }).waitFor();

inBrowser('a parameter is retuned on the page, and a saved file restarts the run', async () => {
  const folder = folderWith({
    'factor.ts': 'export const factor = 2;',
    'live.ts': `import { scenario } from 'tickwire'; import { gain } from 'tickwire/blocks'; import { factor } from './factor.ts';
      export default scenario({ params: { '${AWKWARD}': '1 V' }, diagram: ({ params }) => ({ '${AWKWARD}': params['${AWKWARD}'].pipe(gain(factor)) }) });`,
  });
  // As editors do it.
  const save = (text) => {
    writeFileSync(join(folder, 'draft'), text);
    renameSync(join(folder, 'draft'), join(folder, 'factor.ts'));
  };
  const look = async (page) => {
    await shows(page, 2);
    assert.match(await page.locator('.time-plot h3').innerText(), AWKWARD);
    const box = page.getByLabel(`${AWKWARD} V`);
    const enter = async (text) => {
      await box.fill(text);
      await box.press('Enter');
    };
    await enter('3500 mV');
    await shows(page, 7);
    await enter('3 kg');
    await page.getByText(`Parameter "${AWKWARD}" is "3 kg", which cannot be given in V.`).waitFor();
    save('export const factor = ;');
    await page.getByText('Cannot load factor.ts:1').waitFor();
    save('export const factor = 10;');
    await shows(page, 35);
    await page.locator('#problem').waitFor({ state: 'hidden' });
    await page.getByRole('slider').fill('1.5');
    await shows(page, 15);
  };
  const result = await watching(watchRun, join(folder, 'live.ts'), {}, (url) =>
    visit(url, look, { expectedErrors: /400/ }),
  );
  assert.equal([result.stopped, result.final], ['interrupted', { [AWKWARD]: 15 }]);
});

test('an ended run waits, and runs again with a new value', async () => {
  const finals = [];
  await watching(
    watchRun,
    doubler,
    { ticks: 3, speed: 100, onResult: ({ final }) => finals.push(final.y) },
    async (url) => {
      await until(url, ({ state }) => state === 'ended');
      await command(url, { param: 'level', value: '4' });
      const { rows } = await until(url, ({ state, run }) => state === 'ended' && run === 2);
      assert.equal([...new Float64Array(new Uint8Array(Buffer.from(rows, 'base64')).buffer)], [8, 8, 8]);
    },
  );
  assert.equal(finals, [2, 8]);
});

test('a charge is retuned in the unit that the page shows, and outlasts the restart', async () => {
  const charged = scenario({ params: { charge: '100 mAh' }, diagram: ({ params }) => ({ y: params.charge }) });
  const finals = [];
  await watching(watchRun, charged, { ticks: 1, onResult: ({ final }) => finals.push(final.y) }, async (url) => {
    await until(url, ({ state }) => state === 'ended');
    for (const [index, value] of ['2 Ah', '150'].entries()) {
      assert.is((await command(url, { param: 'charge', value })).status, 200);
      await until(url, ({ state, run }) => state === 'failed' || (state === 'ended' && run === index + 2));
    }
  });
  assert.equal(finals, [100, 2000, 150]);
});

test('a watched run from a snapshot takes set', async () => {
  const options = { from: start(doubler).snapshot(), set: { level: 4 }, ticks: 1 };
  const { final } = await watching(watchRun, doubler, options, (url) => until(url, ({ state }) => state === 'ended'));
  assert.is(final.y, 8);
});

test('mending a newly imported file starts the run again', async () => {
  const ending = `import { scenario } from 'tickwire'; export default scenario({ params: { level }, diagram: ({ params }) => params });`;
  const folder = folderWith({ 'live.ts': `const level = 1; ${ending}` });
  const save = (name, text) => {
    writeFileSync(join(folder, 'draft'), text);
    renameSync(join(folder, 'draft'), join(folder, name));
  };
  const { final } = await watching(watchRun, join(folder, 'live.ts'), { ticks: 1 }, async (url) => {
    await until(url, ({ state }) => state === 'ended');
    save('live.ts', `import { level } from './new.ts'; ${ending}`);
    await until(url, ({ problem }) => problem?.includes('Could not resolve'));
    save('new.ts', 'export const level = misspelt;');
    await until(url, ({ problem }) => problem?.includes('misspelt is not defined'));
    save('new.ts', 'export const level = 7;');
    await until(url, ({ state, params }) => state === 'ended' && params[0] === 7);
  });
  assert.is(final.level, 7);
});

test('only the holder of the address, on its own origin, gets in', async () => {
  const retune = { param: 'level', value: '9' };
  const { final } = await watching(watchRun, doubler, {}, async (url) => {
    const { origin, hostname, port } = new URL(url);
    assert.is(hostname, '127.0.0.1');
    const guess = `${origin}/${'0'.repeat(32)}/`;
    for (const place of [origin, `${origin}/rows`, guess, `${guess}rows`]) assert.is((await fetch(place)).status, 403);
    assert.is((await command(guess, retune)).status, 403);
    assert.is((await command(url, retune, { Origin: 'http://127.0.0.1:1' })).status, 403);
    assert.is((await command(url, retune, { 'Content-Type': 'text/plain' })).status, 400);
    const [rebound] = await once(request(url, { headers: { Host: `example.test:${port}` } }).end(), 'response');
    assert.is(rebound.resume().statusCode, 403);
    for (const bad of [
      { param: 'lever', value: '1' },
      { param: 'level', value: 'Infinity' },
      { param: 'level', value: '' },
      { speed: -1 },
      null,
      'x'.repeat(5000),
    ])
      assert.is((await command(url, bad)).status, 400);
    await assertRefused(() => watchRun(doubler, { scopePort: Number(port) }), /EADDRINUSE.*another port/);
  });
  assert.is(final.y, 2);
});

inBrowser('another page cannot read or retune the scope, even with its address', async () => {
  const other = createServer((_request, response) => response.end('<link rel="icon" href="data:,">')).listen(
    0,
    '127.0.0.1',
  );
  other.prependListener('request', (_request, response) => response.setHeader('Content-Type', 'text/html'));
  await once(other, 'listening');
  const attempt = (page, url) =>
    page.evaluate(async (url) => {
      const post = { method: 'POST', body: '{"param":"level","value":"9"}' };
      const tries = [
        fetch(`${url}rows`),
        fetch(`${url}command`, { ...post, headers: { 'Content-Type': 'application/json' } }),
        fetch(`${url}command`, { ...post, mode: 'no-cors' }),
      ];
      return (await Promise.allSettled(tries)).map(({ value }) => value?.ok ?? false);
    }, url);
  try {
    await watching(watchRun, doubler, {}, async (url) => {
      const look = async (page) => assert.equal(await attempt(page, url), [false, false, false]);
      await visit(`http://127.0.0.1:${other.address().port}/`, look, { expectedErrors: /./, alsoAsks: url });
      assert.equal((await statusOf(url)).params, [1]);
    });
  } finally {
    other.close();
  }
});

test("the page is served while the run's own thread is held up", async () => {
  await watching(watchRun, doubler, {}, async (url) => {
    const script = `fetch(process.argv[1]).then((response) => response.json()).then(({ params }) => console.log(params[0]))`;
    assert.is(
      execFileSync(process.execPath, ['-e', script, `${url}rows`], { encoding: 'utf8', timeout: 60_000, env: {} }),
      '1\n',
    );
  });
});

inBrowser("a rig's retune is recorded, so that its replay agrees", async () => {
  const [search, folder] = [await loadScenario('scenarios/create2-search.ts'), folderWith()];
  const [record, out, again] = ['search.rec', 'live.csv', 'again.csv'].map((name) => join(folder, name));
  const options = { devices: [{ device: create2() }], emulate: true, hold: '5 s', set: { speed: 0.01 }, record, out };
  await watching(watchRig, search, options, (url) =>
    visit(url, async (page) => {
      assert.is(await page.getByRole('slider').count(), 0);
      await page.getByLabel('speed m/s').fill('0.2');
      await page.getByLabel('speed m/s').press('Enter');
      const { rows } = await until(url, ({ params }) => params[0] === 0.2);
      await until(url, (status) => status.rows.length > rows.length + 200);
      assert.is((await command(url, { restart: true })).status, 400);
    }),
  );
  assert.match(readFileSync(record, 'utf8'), '"speed",0.2');
  await replay(search, record, { out: again });
  assert.is(readFileSync(again, 'utf8'), readFileSync(out, 'utf8'));
});

test.after(closeBrowser);
test.run();
