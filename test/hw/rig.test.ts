import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { concatMap, defer, map, of, Subject, take, timer } from 'rxjs';
import { actuator, always, fromFunction, fromObservable, scenario, sensor, subsystem } from 'tickwire';
import { battery, clock, constant, divide, gain, lessThan, noise, subtract, sum } from 'tickwire/blocks';
import { lines, pace, replay, rig, splitLines } from 'tickwire/hw';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertNear, assertRefused, folderWith } from '../support.ts';
import { logging, scripted, virtualTime } from './support.ts';

const bench = scenario({
  params: { k: 2 },
  diagram({ params }) {
    const current = sensor('current', 0.5);
    const { used } = current.pipe(battery({ capacity: '100 mAh' }));
    return { current, used, drive: actuator('drive', sum(current.pipe(gain(params.k)), noise())) };
  },
});
const device = lines({ columns: ['current'] });

async function benched(speak, { time = virtualTime(), subject = bench, ...options } = {}) {
  const port = scripted(time, 10, speak);
  const [record, out] = ['run.rec', 'live.csv'].map((name) => join(folderWith(), name));
  const result = await time.rig(subject, { devices: [{ device, port }], ticks: 100, record, out, ...options });
  return { ...result, port, record, csv: readFileSync(out, 'utf8') };
}

async function assertReplays({ frames, port, record, csv, ...live }, subject = bench) {
  const [out, again] = [join(folderWith(), 'replay.csv'), []];
  assert.equal(await replay(subject, record, { out, onTick: (frame) => again.push(frame) }), {
    ...live,
    asRecorded: true,
  });
  assert.equal(again, frames);
  assert.is(readFileSync(out, 'utf8'), csv);
}

const assertHalted = ({ port }) => assert.is(String(port.sent.at(-1).bytes), '0\n');

test('deadlines are absolute, so wake-ups that are always late add up to nothing', () => {
  const { scheduler, steady } = virtualTime();
  const beats = [];
  pace(26, { now: steady.now, at: (time) => steady.at(time + 3) })
    .pipe(take(10_000))
    .subscribe((beat) => beats.push(beat));
  scheduler.flush();
  assert.equal(beats.at(-1), { due: 9999 * 26, lateness: 3, missed: false });
});

test('after a stall no commands are bunched, late ticks are counted, and the charge covers the gap', async () => {
  const speak = (_n, time) => `${time > 700 && time <= 1100 ? 3 : 1}\n`;
  const steady = await benched(speak);
  const stalled = await benched(speak, { time: virtualTime({ from: 600, to: 1400 }) });
  assert.equal([steady.late, stalled.late, stalled.ticks, stalled.stale], [0, 30, 100, 0]);
  const column = ({ frames }, name) => frames.map(({ values }) => values[name]);
  assert.equal(column(stalled, 'used'), column(steady, 'used'));
  // The log shows what the motors got: the last command, then the stop that the link sends after 250 ms.
  const sent = column(steady, 'drive');
  assert.equal(column(stalled, 'drive'), [
    ...sent.slice(0, 23),
    ...Array(9).fill(sent[22]),
    ...Array(21).fill(0),
    ...sent.slice(53),
  ]);
  assertNear(stalled.final.used, (99 * 0.026 + 2 * 0.4) / 3.6, 0.026 / 3.6);
  const times = stalled.port.sent.slice(0, -1).map(({ at }) => at);
  assert.is(times.length, 70);
  assert.ok(times.slice(1).every((at, index) => at - times[index] >= 26));
  await assertReplays(stalled);
});

test('missed ticks wait for the readings that queued during the stall, but not for ever', async () => {
  const speak = (_n, time) => `${time > 700 && time <= 1100 ? 3 : 1}\n`;
  const queuedUntil = (drained) => {
    const time = virtualTime({ from: 600, to: 1400 });
    const wire = scripted(time, 10, speak);
    const passable = () => (time.clock.now() < 600 || time.clock.now() > drained ? of(0) : time.steady.at(drained));
    const received = wire.received.pipe(concatMap((arrival) => passable().pipe(map(() => arrival))));
    const port = { ...wire, received, caughtUp: defer(() => time.steady.at(drained + 1)) };
    return time.rig(bench, { devices: [{ device, port }], ticks: 100 });
  };
  const { stopped, stale, final } = await queuedUntil(1555);
  assert.equal([stopped, stale], ['duration', 0]);
  assertNear(final.used, (99 * 0.026 + 2 * 0.4) / 3.6, 0.026 / 3.6);
  assert.is((await queuedUntil(60_000)).stopped, 'stale sensor');
});

test('input gets its turn after a stall that follows another', () => {
  const { scheduler, steady } = virtualTime();
  const delays = [0, 100, 700];
  const emitted = [];
  pace(26, { now: steady.now, at: (time) => steady.at(time + (delays.shift() ?? 0)) })
    .pipe(take(2))
    .subscribe(() => emitted.push(steady.now()));
  scheduler.flush();
  assert.equal(emitted, [0, 832]);
});

test('a stall of over five seconds ends the run', async () => {
  const result = await benched(() => '1\n', { time: virtualTime({ from: 600, to: 7000 }) });
  assert.equal([result.stopped, result.failed], ['stalled', true]);
  assertHalted(result);
});

test('silence is borne for the hold limit and no longer', async () => {
  for (const [hold, limit] of [
    [undefined, 500],
    ['100 ms', 100],
  ]) {
    const result = await benched((_n, time) => time <= 300 && '1\n', { hold });
    assert.is(result.stopped, 'stale sensor');
    assert.match(result.message, new RegExp(`"current" for ${limit} ms`));
    assertNear(result.port.sent.at(-2).at, 300 + limit - 13, 13);
    assert.is(result.csv.split('\n').length, result.ticks + 2);
    assertHalted(result);
    await assertReplays(result);
  }
  await assertRefused(() => benched(() => '1\n', { hold: 500 }), /at most 5 s/);
});

test('a lost port and an interruption stop the motors, keep the log, and replay', async () => {
  const lost = await benched((n) => (n < 50 ? `${n}\n` : new Error('i/o error')));
  const stop = new AbortController();
  const interrupted = await benched((n) => (n < 50 ? `${n}\n` : stop.abort()), { signal: stop.signal });
  assert.equal([lost.stopped, interrupted.stopped], ['port lost', 'interrupted']);
  for (const result of [lost, interrupted]) {
    assert.equal([result.failed, result.ticks, result.csv.split('\n').length], [true, 19, 21]);
    assertHalted(result);
    await assertReplays(result);
  }
});

test('a fault stops the motors, and its tick sends no command', async () => {
  const subject = scenario({ diagram: () => ({ u: actuator('u', divide(1, subtract(sensor('current', 0), 2))) }) });
  const result = await benched((n) => (n < 30 ? '1\n' : '2\n'), { subject });
  assert.is(result.stopped, 'fault');
  assert.equal([...new Set(result.port.sent.map(({ bytes }) => String(bytes)))], ['-1\n', '0\n']);
});

test('a subsystem drives nothing between its turns', async () => {
  const driving = (drive) => ({ subject: scenario({ tick: '100 ms', diagram: () => ({ u: drive() }) }), ticks: 5 });
  for (const execution of [() => ({ period: '200 ms' }), () => ({ enabled: lessThan(sensor('current', 0), 0) })]) {
    const inside = driving(() => subsystem('Motor', () => actuator('u', 5), execution()));
    await assertRefused(() => benched(() => '1\n', inside), /some ticks only.*actuator\('u', subsystem/);
  }
  const outside = driving(() =>
    actuator(
      'u',
      subsystem('Motor', () => clock(), { period: '200 ms' }),
    ),
  );
  const { port } = await benched(() => '1\n', outside);
  assert.equal(
    port.sent.map(({ bytes }) => Number(bytes)),
    [0, 0, 0.2, 0.2, 0.4, 0],
  );
});

test('an error in a listener stops the motors too', async () => {
  const time = virtualTime();
  const port = scripted(time, 10, () => '1\n');
  const onTick = () => assert.unreachable('from the listener');
  const error = await time.rig(bench, { devices: [{ device, port }], onTick }).catch((thrown) => thrown);
  assert.match(error.message, /from the listener/);
  assertHalted({ port });
});

test('the seed, settings, retunes and Observable sources are all recorded', async () => {
  const [time, stick] = [virtualTime(), new Subject()];
  const subject = scenario({
    params: { k: 2 },
    diagram: (context) => ({
      ...bench.diagram(context),
      k: context.params.k,
      stick: fromObservable(stick, { take: 'latest', initial: 0 }),
    }),
  });
  time.scheduler.schedule(() => stick.next(0.1), 900);
  const retune = timer(500, time.scheduler).pipe(map(() => ({ k: 1 / 3 })));
  const result = await benched((n) => `${Math.sin(n)}\n`, { time, subject, retune, seed: 9, set: { k: '5' } });
  assert.equal([result.frames[18].values.k, result.frames[19].values.k, result.final.stick], [5, 1 / 3, 0.1]);
  await assertReplays(result, subject);
  const changed = await replay(subject, result.record, { set: { k: 7 }, ticks: 3 });
  assert.equal([changed.final.k, changed.ticks, changed.asRecorded], [7, 3, false]);
});

test('a replay knows an edit that a plain simulation would not show', async () => {
  const edition = ({ name = 'current', unit = 'A', limit = 2, model = 0.5 }) =>
    scenario({
      diagram: () => ({ isSafe: lessThan(sensor(name, constant(model, { unit })), limit), u: actuator('u', 0) }),
    });
  const { record } = await benched(() => '1.5\n', { subject: edition({}), ticks: 2 });
  const edits = [{}, { limit: 1 }, { name: 'other' }, { unit: 'mA' }, { model: 0.6 }];
  const replays = await Promise.all(edits.map((edit) => replay(edition(edit), record)));
  assert.equal(
    replays.map(({ asRecorded }) => asRecorded),
    [true, false, false, false, false],
  );
});

test('frames set the model beside the measurement, when asked', async () => {
  const subject = scenario({ diagram: () => ({ current: sensor('current', clock()), u: actuator('u', 4) }) });
  const { frames } = await benched(() => '7\n', { subject, compare: true });
  const { measured, modelled, commands } = frames[10];
  assert.equal([measured, modelled, commands], [{ current: 7 }, { current: 0.26 }, { u: 4 }]);
});

test('a fault in the model ends the model, and changes nothing in the run', async () => {
  const subject = scenario({
    tick: '25 ms',
    diagram: () => ({ u: actuator('u', sensor('current', divide(1, subtract(0.5, clock()))).pipe(gain(2))) }),
  });
  const [plain, compared] = [
    await benched(() => '7\n', { subject }),
    await benched(() => '7\n', { subject, compare: true }),
  ];
  assert.equal(
    [compared.ticks, compared.failed, compared.csv, compared.port.sent],
    [100, false, plain.csv, plain.port.sent],
  );
  assert.equal(
    [10, 20, 21].map((tick) => compared.frames[tick].modelled),
    [{ current: 4 }, {}, {}],
  );
  assert.equal([compared.modelFault.block, compared.modelFault.tick, plain.modelFault], ['Divide', 20, undefined]);
  await assertReplays(compared, subject);
});

test('the model follows retunes and what the motors really got, and calls no JavaScript block again', async () => {
  let calls = 0;
  const subject = scenario({
    params: { k: 2 },
    diagram({ params }) {
      const drive = actuator('drive', clock().pipe(fromFunction(() => ++calls)));
      return {
        current: sensor(
          'current',
          drive.pipe(
            fromFunction((u) => u + 0.5),
            gain(params.k),
          ),
        ),
      };
    },
  });
  const time = virtualTime({ from: 600, to: 1400 });
  const retune = timer(500, time.scheduler).pipe(map(() => ({ k: 3 })));
  const { frames } = await benched(() => '7\n', { subject, time, retune, compare: true });
  assert.equal([calls, frames[25].commands.drive, frames[40].commands.drive], [100, 23, 0]);
  assert.equal(
    frames.map(({ modelled }) => modelled.current),
    frames.map(({ tick, commands }) => (commands.drive + 0.5) * (tick < 19 ? 2 : 3)),
  );
});

test('a recording cut at any byte replays the ticks before the cut', async () => {
  const { record, frames } = await benched((n) => `${n}\n`, { ticks: 4 });
  const [text, cut] = [readFileSync(record, 'utf8'), join(folderWith(), 'cut.rec')];
  for (let length = text.indexOf('\n'); length < text.length; length += 7) {
    writeFileSync(`${cut}.partial`, text.slice(0, length));
    const { ticks, final, failed } = await replay(bench, cut);
    assert.is(ticks, text.slice(0, length).match(/\["tick".*\]/g)?.length ?? 0);
    assert.equal([final, failed], [frames[ticks - 1]?.values ?? {}, false]);
  }
});

test('a recording that a crash cut short passes no check that was to hold to the end', async () => {
  const subject = scenario({
    diagram() {
      always(lessThan(sensor('current', 0), 2), 'no overload');
      return { one: 1 };
    },
  });
  const { record } = await benched((n) => (n < 100 ? '1\n' : '3\n'), { subject });
  const cut = join(
    folderWith({ 'cut.rec': readFileSync(record, 'utf8').split('\n').slice(0, 50).join('\n') }),
    'cut.rec',
  );
  const judged = async (file, options) => (await replay(subject, file, options)).checks[0].status;
  assert.equal(
    [await judged(record), await judged(cut), await judged(cut, { ticks: 2 })],
    ['failed', 'undecided', 'passed'],
  );
});

test('damaged, foreign and newer files are refused, and a recording is never overwritten', async () => {
  const { record } = await benched(() => '1\n');
  const text = readFileSync(record, 'utf8');
  const replayed = (content) => () => replay(bench, join(folderWith({ 'x.rec': content }), 'x.rec'));
  await assertRefused(replayed(text.replace('["tick"', '["tock"')), /Line \d+ .* is damaged/);
  await assertRefused(replayed(text.replace('"version":1', '"version":2')), /version 2/);
  await assertRefused(replayed('time,a\n0,1\n'), /not a recording/);
  await assertRefused(() => replay(bench, record, { out: record }), /would overwrite/);
  await assertRefused(() => rig(bench, { devices: [{ device }], emulate: true, record }), /never overwrites/);
  assert.is(readFileSync(record, 'utf8'), text);
});

test('a recording of version 1 still opens', async () => {
  const { ticks, final } = await replay(logging({ a: undefined, b: undefined }), 'test/fixtures/recording-v1.rec');
  assert.equal([ticks, final], [2, { a: 5, b: -6.5 }]);
});

test('a device that never answers leaves an earlier log alone', async () => {
  const [time, out] = [virtualTime(), join(folderWith({ 'old.csv': 'kept' }), 'old.csv')];
  await time.rig(bench, { devices: [{ device, port: scripted(time, 10, () => undefined) }], out });
  assert.equal([readFileSync(out, 'utf8'), existsSync(`${out}.partial`)], ['kept', false]);
});

test("a user's own device runs and replays", async () => {
  const meter = {
    name: 'meter',
    baud: 9600,
    open(host) {
      host.offer([{ name: 'current', unit: 'A' }]);
      return { receive: splitLines((line) => host.report({ current: Number.parseInt(line, 16) })) };
    },
  };
  const time = virtualTime();
  const { final, record } = await benched(() => '', {
    time,
    devices: [{ device: meter, port: scripted(time, 10, () => 'ff\n') }],
  });
  assert.is(final.current, 255);
  assert.equal((await replay(bench, record, { devices: [meter] })).final, final);
});

test('two devices of one name each replay their own port', async () => {
  const meter = (channel) => ({
    name: 'meter',
    baud: 9600,
    open(host) {
      host.offer([{ name: channel }]);
      return { receive: splitLines((line) => host.report({ [channel]: Number(line) })) };
    },
  });
  const [time, subject, meters] = [virtualTime(), logging({ a: undefined, b: undefined }), [meter('a'), meter('b')]];
  const devices = meters.map((device, index) => ({ device, port: scripted(time, 10, () => `${index + 1}\n`) }));
  const { record } = await benched(() => '', { time, subject, devices });
  assert.equal((await replay(subject, record, { devices: meters })).final, { a: 1, b: 2 });
});

test.run();
