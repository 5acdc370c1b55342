import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unzipSync } from 'fflate';
import koffi from 'koffi';
import { failWhen, feedback, loadScenario, scenario, sensor, stopWhen } from 'tickwire';
import * as b from 'tickwire/blocks';
import { exportScenario } from 'tickwire/export';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith, testWith, tickwire } from '../support.ts';
import { AWKWARD_NAMES, awkward, engineRows, STRICT } from './support.ts';

const withCc = testWith('cc');
const [OK, WARNING, DISCARD, ERROR] = [0, 1, 2, 3];
const [LAST_SUCCESSFUL_TIME, TERMINATED] = [2, 3];
const T = 0.026;

const PARAMETERS = {
  SetupExperiment: 'int, double, double, int, double',
  DoStep: 'double, double, int',
  GetReal: 'uint32_t *, size_t, double *',
  SetReal: 'uint32_t *, size_t, double *',
  SetInteger: 'uint32_t *, size_t, int *',
  GetRealStatus: 'int, double *',
  GetBooleanStatus: 'int, int *',
  GetFMUstate: '_Inout_ void **',
  SetFMUstate: 'void *',
  FreeFMUstate: '_Inout_ void **',
  SerializedFMUstateSize: 'void *, _Out_ size_t *',
  SerializeFMUstate: 'void *, uint8_t *, size_t',
  DeSerializeFMUstate: 'uint8_t *, size_t, _Inout_ void **',
};

/** Exports an FMU, unpacks it and loads its binary, as an importer does. */
function imported(diagram, options = {}) {
  const [path] = exportScenario(diagram, { format: 'fmu', out: folderWith(), ...options }).files;
  const entries = unzipSync(readFileSync(path));
  const [folder, xml] = [folderWith(entries), Buffer.from(entries['modelDescription.xml']).toString()];
  const library = koffi.load(
    join(
      folder,
      Object.keys(entries).find((entry) => entry.startsWith('binaries/')),
    ),
  );
  const variables = [...xml.matchAll(/<ScalarVariable name="(.*?)" valueReference="(\d+)".* causality="(\w+)"/g)];
  const references = (keep) => Uint32Array.from(variables.filter(keep), (variable) => variable[2]);
  const instantiate = library.func('void *fmi2Instantiate(str, int, str, str, void *, int, int)');
  const functions = {};

  function instance(guid = /guid="(.*?)"/.exec(xml)[1]) {
    const self = instantiate('test', 1, guid, '', Buffer.alloc(40), 0, 0);
    const call = (name, ...args) => {
      functions[name] ??= library.func(`int fmi2${name}(${['void *', PARAMETERS[name] ?? []].flat().join(', ')})`);
      return functions[name](self, ...args);
    };
    const outputs = references((variable) => variable[3] === 'output');
    return (
      self && {
        call,
        begin(start = 0, stop = Infinity) {
          call('SetupExperiment', 0, 0, start, Number(stop < Infinity), stop);
          assert.equal([call('EnterInitializationMode'), call('ExitInitializationMode')], [OK, OK]);
          return this;
        },
        step: (from, size) => call('DoStep', from, size, 1),
        set: (name, value) =>
          call(
            'SetReal',
            references((each) => each[1] === name),
            1,
            Float64Array.of(value),
          ),
        read(status = OK) {
          const values = new Float64Array(outputs.length);
          assert.is(call('GetReal', outputs, outputs.length, values), status);
          return [...values];
        },
      }
    );
  }
  return { xml, folder, variables, instance };
}

const numbersOf = (diagram, ticks, options) => engineRows(diagram, ticks, options).map((row) => row.slice(1));

const loop = scenario({
  params: { target: '0.3 m/s', most: 1000, least: -100 },
  diagram({ params }) {
    const load = sensor('load', b.constant(0.25, { unit: 'mA' }));
    const speed = feedback((speed) =>
      b.sum(b.subtract(params.target, speed).pipe(b.gain(2)), load.pipe(b.gain(2)), b.noise()).pipe(b.integrator()),
    );
    stopWhen(b.greaterThan(b.clock(), params.most), 'done');
    failWhen(b.lessThan(speed, params.least), '100% "flat"');
    return { speed, root: b.sqrt(load), time: b.clock() };
  },
});
let shared;
const loopFmu = () => (shared ??= imported(loop));

withCc("Fig. 31's FMU shows tick k at time k·T, bit for bit", async () => {
  const fig31 = await loadScenario(resolve('scenarios/fig31.ts'));
  const { xml, instance } = imported(fig31);
  assert.match(xml, '<DefaultExperiment startTime="0" stopTime="2.99" stepSize="0.026"/>');
  assert.match(xml, /<Unit name="mAh">\s*<BaseUnit s="1" A="1" factor="3.6"\/>/);
  const fmu = instance().begin();
  for (const [tick, row] of numbersOf(fig31, 116).entries()) {
    deepStrictEqual(fmu.read(), row);
    if (tick < 115) assert.is(fmu.step(tick * T, T), OK);
  }
});

withCc('a step of any size runs the ticks that it passes, and outputs hold between ticks', () => {
  const expected = numbersOf(loop, 4000);
  for (const [start, milliseconds] of [
    [0, 1],
    [0, 10],
    [0, 26],
    [0, 39],
    [0, 100],
    [1000.5, 13],
  ]) {
    const fmu = loopFmu().instance().begin(start);
    // A running sum, which drifts.
    for (let [step, time] = [1, start]; step <= 1000; step++, time += milliseconds / 1000) {
      assert.is(fmu.step(time, milliseconds / 1000), OK);
      deepStrictEqual(fmu.read(), expected[Math.floor((step * milliseconds) / 26)]);
    }
  }
});

withCc('inputs, parameters and the seed act as they do in the engine', () => {
  const before = (simulation, tick) => {
    simulation.setInput('load', tick / 8);
    if (tick === 6) simulation.setParam('target', 2);
  };
  const fmu = loopFmu().instance();
  const setSeed = () => fmu.call('SetInteger', Uint32Array.of(0), 1, Int32Array.of(-1));
  assert.is(setSeed(), OK);
  fmu.begin();
  for (const [tick, row] of numbersOf(loop, 12, { feed: ['load'], seed: 2 ** 32 - 1, before }).entries()) {
    fmu.read();
    fmu.set('load', tick / 8);
    if (tick === 6) fmu.set('target', 2);
    deepStrictEqual(fmu.read(), row);
    fmu.step(tick * T, T / 2);
    // No tick sees this.
    fmu.set('load', 99);
    deepStrictEqual(fmu.read(), row);
    fmu.step((tick + 0.5) * T, T / 2);
  }
  assert.is(setSeed(), ERROR);
  assert.match(loopFmu().xml, /dependencies=""\/>\s*<Unknown index="6" dependencies="1"/);
});

withCc('a state can be restored, in another instance too, and a reset starts afresh', () => {
  const expected = numbersOf(loop, 51);
  const [fmu, other] = [loopFmu().instance().begin(), loopFmu().instance()];
  const [saved, size, copy] = [[null], [0], [null]];
  fmu.step(0, 10.5 * T);
  fmu.call('GetFMUstate', saved);
  fmu.set('target', 9);
  fmu.step(10.5 * T, 1);
  fmu.call('SerializedFMUstateSize', saved[0], size);
  const bytes = Buffer.alloc(size[0]);
  assert.is(fmu.call('SerializeFMUstate', saved[0], bytes, bytes.length), OK);
  assert.is(other.call('DeSerializeFMUstate', Buffer.alloc(size[0]), bytes.length, copy), ERROR);
  assert.is(other.call('DeSerializeFMUstate', bytes, bytes.length, copy), OK);
  for (const [each, state] of [
    [fmu, saved],
    [other, copy],
  ]) {
    assert.is(each.call('SetFMUstate', state[0]), OK);
    deepStrictEqual(each.read(), expected[10]);
    each.step(10.5 * T, 39.5 * T);
    deepStrictEqual(each.read(), expected[50]);
    each.call('FreeFMUstate', state);
    assert.is(state[0], null);
  }
  fmu.call('Reset');
  fmu.begin().step(0, 3 * T);
  deepStrictEqual(fmu.read(), expected[3]);
});

withCc('a stop ends the run at its tick, and a failure or a fault is an error', () => {
  const [stopping, failing, faulting] = [0, 1, 2].map(() => loopFmu().instance().begin());
  stopping.set('most', 0.1);
  assert.is(stopping.step(0, 1), DISCARD);
  const [hasEnded, time] = [new Int32Array(1), new Float64Array(1)];
  stopping.call('GetBooleanStatus', TERMINATED, hasEnded);
  stopping.call('GetRealStatus', LAST_SUCCESSFUL_TIME, time);
  assert.equal([hasEnded[0], time[0], stopping.read()], [1, 0.104, numbersOf(loop, 5)[4]]);
  assert.is(stopping.step(0.104, 1), ERROR);
  failing.set('least', 1);
  assert.is(failing.step(0, 1), ERROR);
  faulting.set('load', -1);
  faulting.read(WARNING);
  assert.is(faulting.step(0, 1), ERROR);
});

withCc('calls that the standard forbids are refused', () => {
  assert.is(loopFmu().instance('{another}'), null);
  const fmu = loopFmu().instance();
  assert.is(fmu.step(0, T), ERROR);
  fmu.begin(0, 1);
  const refused = [fmu.step(0, -T), fmu.step(0, Number.NaN), fmu.step(T, T), fmu.step(0, 1.1), fmu.set('speed', 1)];
  assert.equal([...refused, fmu.call('GetReal', Uint32Array.of(99), 1, new Float64Array(1))], Array(6).fill(ERROR));
});

withCc('its sources build strictly, with a prefix, and define all 34 functions', () => {
  const cwd = join(loopFmu().folder, 'sources');
  execFileSync('cc', [...STRICT, '-DFMI2_FUNCTION_PREFIX=model_', '-c', 'model_fmi.c'], { cwd });
  assert.is(execFileSync('nm', ['model_fmi.o'], { cwd, encoding: 'utf8' }).match(/ T _?model_fmi2/g).length, 34);
});

withCc('any name stays text, and no two variables share one', () => {
  const { xml, variables, instance } = imported(awkward());
  assert.is(new Set(variables.map(([, name]) => name)).size, 3 * AWKWARD_NAMES.length + 3);
  assert.match(xml, 'name="&#60;a href=&#34;x&#34;&#62;&#38;_out"');
  assert.not.match(xml.replaceAll('\n', ''), /\p{C}/u);
  assert.equal(instance().begin().read(), [...AWKWARD_NAMES.map((_, index) => 3 * index), 1, 2]);
});

test('without a compiler the command says so, and can still pack the sources, alike each time', () => {
  const options = { cwd: folderWith(), env: { CC: 'no-such-compiler' } };
  const exported = (...args) =>
    tickwire(['export', resolve('scenarios/fig31.ts'), '--format', 'fmu', ...args], options);
  const { status, stderr } = exported();
  assert.is(status, 2);
  assert.match(stderr, /no-such-compiler.*--no-binary/s);
  const [first, second] = ['a', 'b'].map((out) => {
    exported('--no-binary', '--out', out);
    return readFileSync(join(options.cwd, out, 'fig31.fmu'));
  });
  assert.ok(first.equals(second));
  assert.equal(Object.keys(unzipSync(first)), [
    'modelDescription.xml',
    'sources/fig31.h',
    'sources/fig31.c',
    'sources/fig31_fmi.c',
  ]);
});

test.run();
