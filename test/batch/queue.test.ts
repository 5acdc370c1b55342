import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Redis } from 'ioredis';
import { fromFunction, scenario } from 'tickwire';
import { optimize, serveQueue, sweep } from 'tickwire/batch';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import search from '../../scenarios/create2-search.ts';
import { assertRefused, folderWith, testWith } from '../support.ts';
import { freePort, launch, launchTickwire, until } from './processes.ts';

const withRedis = testWith('redis-server');
const PASSWORD = 'open-sesame';
const cwd = folderWith();

/** It saves nothing, so a restart loses every task and program. */
async function startRedis(port) {
  const server = launch(
    'redis-server',
    ['--bind', '127.0.0.1', '--port', `${port}`, '--requirepass', PASSWORD, '--save', ''],
    { cwd },
  );
  await until(() => /Ready to accept/.test(server.stdout));
  return server;
}

const withServer = (body) => async () => {
  const port = await freePort();
  const setting = { port, url: `redis://:${PASSWORD}@127.0.0.1:${port}`, server: await startRedis(port), workers: [] };
  try {
    await body(setting);
  } finally {
    await Promise.all([setting.server, ...setting.workers].map((each) => each.kill()));
  }
};

withRedis(
  'with a worker killed in mid-task and the server restarted, every row arrives once and equals the local one',
  withServer(async (setting) => {
    const { url, port, workers } = setting;
    workers.push(...[0, 1, 2].map(() => launchTickwire(['worker', '--queue', url, '--workers', '1'])));
    await until(() => workers.every(({ stderr }) => /Serving/.test(stderr)));
    const command = [
      'sweep',
      resolve('scenarios/create2-search.ts'),
      '--vary',
      'policy=random-walk,no-step-back',
      '--seeds',
      '4000',
      '--json',
    ];
    const queued = launchTickwire([...command, '--backend', 'js', '--queue', url, '--out', 'queued.csv'], { cwd });
    const written = () => statSync(join(cwd, 'queued.csv.partial'), { throwIfNoEntry: false })?.size ?? 0;

    // Each worker holds two tasks at most, so with five active all three are busy.
    const redis = new Redis(url);
    await until(async () => written() > 1000 && (await redis.llen('bull:tickwire:active')) >= 5);
    // While the sweep is paused it cannot end early, and the replies that wait for it are lost with the server.
    queued.child.kill('SIGSTOP');
    await workers[0].kill();
    const held = await redis.lrange('bull:tickwire:active', 0, -1);
    await until(async () => !(await redis.lrange('bull:tickwire:active', 0, -1)).some((id) => held.includes(id)));
    redis.disconnect();
    await setting.server.kill();
    queued.child.kill('SIGCONT');
    await until(() => /does not answer/.test(queued.stderr));
    setting.server = await startRedis(port);

    assert.is(await queued.status, 0, queued.stderr);
    const local = launchTickwire([...command, '--out', 'local.csv'], { cwd });
    await local.status;
    assert.is(queued.stdout, local.stdout);
    assert.ok(readFileSync(join(cwd, 'queued.csv')).equals(readFileSync(join(cwd, 'local.csv'))));
    assert.is(await workers[1].kill('SIGTERM'), 0);
    for (const { stdout, stderr } of [queued, ...workers]) assert.not.match(stdout + stderr, PASSWORD);
  }),
);

withRedis(
  'a search gives the local result, and no name or label reaches the server',
  withServer(async ({ url: queue }) => {
    const [worker, redis] = [await serveQueue(queue, { workers: 1 }), new Redis(queue)];
    const [monitor, seen] = [await redis.monitor(), []];
    monitor.on('monitor', (_time, args) => seen.push(args.join(' ')));
    const over = { speed: { from: 0.1, to: 0.2 }, policy: ['random-walk', 'no-step-back'] };
    const options = { minimize: 'used', over, seeds: 2, population: 8, evaluations: 24, backend: 'js' };
    const queued = await optimize(search, { ...options, queue }).finally(() => worker.close());
    for (const connection of [monitor, redis]) connection.disconnect();
    assert.equal(queued, await optimize(search, options));
    assert.match(seen.join(), /"nodes"/);
    assert.not.match(seen.join(), /speed|no-step-back|battery empty|Explorer/);
  }),
);

withRedis(
  'a missing worker, a wrong password and a missing server are each named, without the password',
  withServer(async ({ url, port, server }) => {
    const refusal = (queue) => sweep(search, { queue }).then(assert.unreachable, ({ message }) => message);
    const messages = [
      await refusal(url),
      await refusal(`redis://:${PASSWORD}x@127.0.0.1:${port}`),
      await refusal(`redis:/${PASSWORD}`),
    ];
    await server.kill();
    messages.push(await refusal(url));
    for (const [index, pattern] of [
      /No worker serves/,
      /did not accept the password/,
      /must be given as/,
      /Cannot reach/,
    ].entries())
      assert.match(messages[index], pattern);
    assert.not.match(messages.join(), PASSWORD);
  }),
);

test('a JavaScript block is refused by name', async () => {
  const hosted = scenario({
    params: { x: 1 },
    diagram: ({ params }) => ({ y: params.x.pipe(fromFunction((x) => x)) }),
  });
  await assertRefused(() => sweep(hosted, { ticks: 1, queue: 'never read' }), /The queue cannot take/);
});

test.run();
