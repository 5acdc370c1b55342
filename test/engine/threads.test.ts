import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { startThreads } from '../../engine/threads.ts';
import { folderWith } from '../support.ts';

test('closing lets a thread leave native code, and drops every other request', async () => {
  const module = join(folderWith(), 'worker.mjs');
  writeFileSync(
    module,
    `import { createRequire } from 'node:module';
    export default function work(hasBegun) {
      Atomics.store(hasBegun, 0, 1);
      Atomics.notify(hasBegun, 0);
      const koffi = createRequire(${JSON.stringify(resolve('package.json'))})('koffi');
      for (let count = 0; count < 2000; count++) koffi.struct({ value: 'double' });
      return { isWhole: true };
    }`,
  );
  const threads = await startThreads(pathToFileURL(module), 1);
  const hasBegun = new Int32Array(new SharedArrayBuffer(4));
  const replies = Promise.allSettled([threads.run(hasBegun), threads.run(hasBegun)]);
  await Atomics.waitAsync(hasBegun, 0, 0).value;
  await threads.close();
  const [[held, waiting], [late]] = [await replies, await Promise.allSettled([threads.run(hasBegun)])];
  assert.equal(held.value, { isWhole: true });
  assert.equal([waiting.status, late.status], ['rejected', 'rejected']);
});

test.run();
