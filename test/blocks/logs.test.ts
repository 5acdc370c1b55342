import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { run, scenario } from 'tickwire';
import { battery, fromLog, readLog } from 'tickwire/blocks';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { inputCalled } from '../../blocks/derived-inputs.ts';
import { assertNear, assertRefused, dataFolder, firstTicks, folderWith, testWithData } from '../support.ts';

const saved = (text) => join(folderWith({ 'log.csv': text }), 'log.csv');
function read(text, options) {
  const log = readLog(saved(text), options);
  return [[...log.seconds()], [...log.column('current').values]];
}

const SPELLINGS = {
  plain: 'time,current\n0,1.25\n1.5,0.5\n3,2\n',
  'semicolons and decimal commas': 'time;current\n0;1,25\n1,5;0,5\n3;2',
  'quoted decimal commas': 'time,current\n0,"1,250"\n"1,5","0,500"\n3,2',
  'tabs, BOM and CRLF': '\ufeffTIME\tCurrent\r\n0\t1.25\r\n1.5\t0.5\r\n3\t2\r\n',
  'padding and blank lines': '\n time ,  "current" \n\n0,\t1.25\n,\n1.5,\t.5\n3,\t2e0\n\n',
  titles: 'Bench test; day 2,\nRobot,Husky\nRate,100\n\ntime,current\n0,1.25\n1.5,0.5\n3,2',
  totals: 'time,current\n0,1.25\n1.5,0.5\nSubtotal,1.75\n3,2\n\nTOTAL:,3.75\nAverage,1.25\nMax,2\nStd dev,0.75',
  'totals under words': 'mode,time,current\nmin,0,1.25\naverage,1.5,0.5\nmax,3,2\nTotal,4.5,3.75',
  comments: '# time,current\n0,1.25\n# pause, 2\n1.5,0.5\n3,2',
  'units in the header': 'Time [ms],Current (mA)\n500,1250\n2000,500\n3500,2000',
  capitals: 'TIME (MS),CURRENT (MA)\n0,1250\n1500,500\n3000,2000',
  'a row of units': 'time,current\nms,mA\n0,1250\n1500,500\n3000,2000',
  thousands: 'time_ms;Current (mA)\n0;1.250,0\n1.500;500,0\n3.000;2.000',
  'notes and an index': ',millis,current,note\n0,0,1.25,"two\nlines"\n1,1500,0.5\n2,3000,2,',
  'date-times': 'when,current\n2024-02-29 23:59:59,1.25\n2024-03-01T00:00:00.5,0.5\n2024-03-01T01:00:02+01:00,2',
  'month first': 'Timestamp,current\n3/22/2024 11:59:59 AM,1.25\n3/22/2024 12:00:00.5 PM,0.5\n3/22/2024 12:00:02 PM,2',
  'month names': 'when,current\n31-Mar-2024 23:59:59,1.25\n1-APR-24 00:00:00.5,0.5\n2024-Apr-01 00:00:02,2',
  'long dates':
    'when;current\nSept. 30, 2024 11:59:59 PM;1.25\nTue, 1 October 2024 00:00:00.5;0.5\n01Oct2024 00:00:02;2',
  'Windows-1252 where it does no harm': Buffer.from(
    'Prüfstand\ntime,current,Temp (°C)\n0,1.25,20\n1.5,0.5,20\n3,2,21',
    'latin1',
  ),
  'Unicode Text from Excel': Buffer.from('\ufefftime\tcurrent (µA)\r\n0\t1.25e6\r\n1.5\t5e5\r\n3\t2e6\r\n', 'utf16le'),
  'big-endian UTF-16': Buffer.from('\ufefftime,current\n0,1.25\n1.5,0.5\n3,2', 'utf16le').swap16(),
  'times of day': 'date;time;current\n22.03.2024;23:59:59;1,25\n23.03.2024;00:00:00,5;0,5\n23.03.2024;00:00:02;2',
  'milliseconds since 1970': 'timestamp,current\n1711073701000,1.25\n1711073702500,0.5\n1711073704000,2',
};

test('a log reads the same however it was saved', () => {
  const clean = [
    [0, 1.5, 3],
    [1.25, 0.5, 2],
  ];
  for (const [kind, text] of Object.entries(SPELLINGS)) assert.equal(read(text), clean, kind);
  assert.equal(read('7,1250\n8,500\n9,2000', { columns: ['count', 'current (mA)'], period: '1.5 s' }), clean);
  assert.equal(read('up,current\n0,1.25\n1500,0.5\n3000,2', { time: 'up', timeUnit: 'ms' }), clean);
  assert.equal(read('time\tcurrent\n0\t1,250', { decimal: ',' }), [[0], [1.25]]);
});

test('any numbers survive any delimiter and decimal mark', () => {
  const numbers = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: 1, maxLength: 20 });
  fc.assert(
    fc.property(numbers, fc.constantFrom(',.', ';,', ';.', '\t,', '\t.'), (values, [delimiter, mark]) => {
      const lines = values.map((value, row) => `${row}.5${delimiter}${value}`.replaceAll('.', mark));
      assertNear(read(`time${delimiter}current\n${lines.join('\n')}`)[1], values, 0);
    }),
    { numRuns: 60, seed: 1 },
  );
});

test('units in a header may be written with their symbols', () => {
  const log = readLog(saved('time,load (kΩ),drain [µA],turn (°/s),tank (cm³)\n0,2,3,180,4'));
  const first = (name) => [log.column(name).values[0], log.column(name).unit];
  assert.equal(
    [first('load'), first('drain'), first('tank')],
    [
      [2000, 'ohm'],
      [3e-6, 'A'],
      [4e-6, 'm^3'],
    ],
  );
  assertNear(first('turn')[0], Math.PI);
});

test('what cannot be read, or could be read two ways, is refused with its line', async () => {
  const faults = [
    ['Title\n\ntime,current,note\n0,1,"a\nb"\n1,n/a,c', /line 6: "current" is "n\/a"/],
    ['time,current\n0,1\n1,\n2,3', /line 3: "current" is empty/],
    ['time,current\n0,ERR\n1,2', /line 2: "current" is "ERR"/],
    ['time,current\n0,1\ntime,current\n0,3', /line 3: "time" is "time"/],
    ['time,current\n0,1e999', /line 2.*not a number/],
    ['time,current,volts\n0,1,7\n1,2,7\n2,3', /line 4: there are 2 cells for 3 columns/],
    ['time,current\n0,1,25\n1,0,5', /line 2: there are 3 cells.*decimal commas/],
    ['time,current\n0,"1\n1,2', /line 2: a quote/],
    ['time\tcurrent\n0\t1,250', /line 2.*decimals or thousands/],
    ['time,current\n53370,1\n53375,1', /seconds or milliseconds/],
    ['time,current\n45355.99988,1\n45355.99989,1', /seconds or days/],
    ['time,current\n03/04/2024 23:59:59,1\n04/04/2024 00:00:01,1', /line 3.*day or the month/],
    ['time,current\n2024-02-28 10:00,1\n2024-02-30 10:00,1', /line 3.*not a time/],
    ['time,current\n0,1\n2,1\n1,1', /line 4: "time" goes back from 2 to 1/],
    ['time,curent\n0,1', /Did you mean "curent"/],
    ['time,current,current\n0,1,2', /two columns/],
    ['time,current\n28-Feb-2024 10:00,1\n30-Feb-2024 10:00,1', /line 3.*not a time/],
    [Buffer.from('time,current (µA)\n0,1', 'latin1'), /Save it again as UTF-8/],
    [Buffer.from('time (µs),current\n0,1', 'latin1'), /Save it again as UTF-8/],
    [Buffer.from('time,current\n0,1', 'utf16le'), /Save it again as UTF-8/],
    ['time current\n0.5  1.25\n1.0  2', /line 2.*set apart by spaces/],
    ['0,1\n1,2', /no header/],
    ['current,volts\n1,2', /no time column/],
    ['time,current\n', /no rows/],
  ];
  for (const [text, message] of faults) await assertRefused(() => read(text), message);
});

test('a last row with no time is refused, even where the time is not asked for', async () => {
  for (const label of ['', 'Summe']) {
    const file = saved(`time,current\n0,1\n1,2\n${label},3`);
    await assertRefused(() => readLog(file).column('current'), /line 4.*holds totals/);
  }
});

test('a replay is linear or held, however unevenly the log was sampled', () => {
  const gaps = fc.array(fc.oneof(fc.integer({ min: 0, max: 3 }), fc.integer({ min: 0, max: 200 })), {
    minLength: 1,
    maxLength: 40,
  });
  fc.assert(
    fc.property(gaps, fc.constantFrom('linear', 'hold'), (steps, interpolation) => {
      let time = 0;
      const times = [0, ...steps.map((gap) => (time += gap))];
      const file = saved(`time (ms),y\n${times.map((at, row) => `${at + 50},${Math.sin(row)}`).join('\n')}`);
      const expected = Array.from({ length: Math.floor(time / 13) + 1 }, (_, tick) => {
        const row = times.findLastIndex((at) => at <= 13 * tick);
        const share = interpolation === 'hold' ? 0 : (13 * tick - times[row]) / (times[row + 1] - times[row]) || 0;
        return Math.sin(row) + share * (Math.sin(row + 1) - Math.sin(row));
      });
      assertNear(
        firstTicks(expected.length, () => fromLog(file, { interpolation }).y, { tick: '13 ms' }),
        expected,
      );
    }),
    { numRuns: 40, seed: 2 },
  );
});

test('a replay ends with its log, carries units, and sees the file change', async () => {
  const file = saved('Time (s),Current (mA),Volts,Note\n0,1800,7,a\n2.6,1800,oops,b');
  const replay = (pick) => run(scenario({ diagram: () => pick(fromLog(file)) }));
  const charge = (log) => ({ used: log.current.pipe(battery({ capacity: '1 Ah' })).used });
  const { ticks, stopped, failed, final } = await replay(charge);
  assert.equal([ticks, stopped, failed], [101, 'log ended', false]);
  assertNear(final.used, 1.3);
  await assertRefused(() => replay((log) => ({ y: log.curent })), /Did you mean "Current"/);
  await assertRefused(() => replay((log) => log), /line 3: "Volts" is "oops"/);
  writeFileSync(file, 'time,current_mA,note\n0,1,a\n1,1,b');
  assert.equal((await replay((log) => log)).final, { current_mA: 1 });
  await assertRefused(() => replay((log) => charge({ current: log.current_mA })), /gets mA/);
});

test("a time column's name gives its unit, and a plural gives none", async () => {
  const secondsTo = (name, last, options = { time: name }, first = 0) =>
    readLog(saved(`y,${name}\n1,${first}\n1,${first + last}`), options).seconds()[1];
  const units = { time_s: 1, TimeSec: 1, uptimeMs: 1e-3, CLOCKMS: 1e-3, time_mS: 1e-3, nanosec: 1e-9, time_min: 60 };
  for (const [name, unit] of Object.entries(units)) assertNear(secondsTo(name, 20) / unit, 20);
  const found = { milliseconds: 1e-3, time_msec: 1e-3, 'Time/ms': 1e-3, time_usec: 1e-6, TimeUS: 1e-6, seconds: 1 };
  for (const [name, unit] of Object.entries(found)) assertNear(secondsTo(name, 20, {}) / unit, 20);
  assertNear(secondsTo('timestamps', 20, {}, 1.7e12), 0.02);
  await assertRefused(() => secondsTo('ticks', 20), /seconds or milliseconds/);
});

test('a small unit in a name stays with its column', () => {
  const log = readLog(saved('Current/mA,idle_uA,speed_mm_s,v cm/s,left_mmps,Top (mph),motor_A\n1,1,1,1,1,1,1'));
  const columns = log.names.map((name) => log.column(name));
  assert.equal(
    columns.map(({ unit }) => unit),
    ['mA', 'uA', 'mm/s', 'cm/s', 'mm/s', 'm/s', undefined],
  );
  assertNear(
    columns.map(({ values }) => values[0]),
    [1, 1, 1, 1, 1, 0.44704, 1],
  );
});

test('ten rows a second that are stamped in whole seconds all count', async () => {
  const logOf = (tenths) =>
    saved(`time,speed,current\n${tenths.map((k) => [Math.floor(k / 10), k / 100, k % 10 === 5 ? 11 : 1]).join('\n')}`);
  const tenths = Array.from({ length: 361 }, (_, k) => k + 7);
  const file = logOf(tenths);
  assertNear([...readLog(file).column('rate(speed)').values.slice(1)], Array(360).fill(0.1));
  const diagram = () => ({ used: fromLog(file).current.pipe(battery({ capacity: '1 Ah' })).used });
  // 36 s at a mean of 2 A.
  assertNear((await run(scenario({ diagram }))).final.used, 20, 0.03);
  const paused = tenths.filter((k) => k < 100 || k >= 200);
  assertNear(
    [...readLog(logOf(paused)).seconds()],
    paused.map((k) => (k - 7) / 10),
  );
  assert.equal([...readLog(saved('time,y\n0,0\n1,0\n1,5\n2,5\n2,0\n3,0')).seconds()], [0, 1, 1, 2, 2, 3]);
});

test('a derived input is the same in training and in a diagram', () => {
  const file = saved('time,Speed (mm/s)\n0,100\n0.5,-300\n1,-100\n1.5,400');
  const { name, unit, values } = readLog(file).column('rate(abs(speed))');
  assert.equal([name, unit], ['rate(abs(Speed))', 'm/s^2']);
  const replayed = firstTicks(4, () => inputCalled(name, (plain) => fromLog(file)[plain]), { tick: 0.5 });
  assertNear([[...values], replayed], [0, 0.4, -0.4, 0.6, 0, 0.4, -0.4, 0.6]);
});

testWithData('every public log replays to its end', async () => {
  const options = {
    micromouse: { timeUnit: 'ms' },
    turtlebot3_ina219: {
      columns: ['count', 'shunt (mV)', 'bus (V)', 'current (mA)', 'power (mW)', 'load (V)'],
      period: '5 ms',
    },
  };
  const files = readdirSync(join(dataFolder, 'logs'), { recursive: true }).filter((file) => /\.(csv|txt)$/i.test(file));
  const ends = {};
  for (const file of files) {
    const [source] = file.split('/');
    ends[source] = await run(scenario({ diagram: () => fromLog(join(dataFolder, 'logs', file), options[source]) }));
    assert.is(ends[source].stopped, 'log ended', file);
  }
  assert.is(files.length, 24);
  assertNear([ends.gopigo.time, ends.micromouse.time, ends.turtlebot3_ina219.time], [13_728, 3.995, 126.33], 0.026);
  assertNear([Object.values(ends.gopigo.final), ends.turtlebot3_ina219.final.current], [8.21, 0.68], 0.04);
});

test.run();
