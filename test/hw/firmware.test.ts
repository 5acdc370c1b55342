import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { AVRADC, AVRTimer, adcConfig, avrInterrupt, timer0Config } from 'avr8js';
import { map } from 'rxjs';
import { actuator, scenario, sensor } from 'tickwire';
import { constant, gain, integrator, subtract } from 'tickwire/blocks';
import { mega, pace } from 'tickwire/hw';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { encodeLine } from '../../hw/devices/mega-frames.ts';
import { megaRunning } from '../mega.ts';
import { assertNear, folderWith, testWith } from '../support.ts';
import { rigInLockstep } from './support.ts';

const ARDUINO = '/usr/share/arduino/hardware/arduino/avr';
const CORE = [
  'main.cpp',
  'HardwareSerial.cpp',
  'HardwareSerial0.cpp',
  'Print.cpp',
  'hooks.c',
  'wiring.c',
  'wiring_analog.c',
  'wiring_digital.c',
  'WInterrupts.c',
];
const COUNTS_PER_METRE = 1000;

let elf;
function buildSketch() {
  const path = join(folderWith(), 'sketch.elf');
  execFileSync('avr-gcc', [
    ...[
      '-mmcu=atmega2560',
      '-Os',
      '-DF_CPU=16000000L',
      '-DDECIMAL_DIG=__DECIMAL_DIG__',
      '-ffunction-sections',
      '-Wl,--gc-sections',
    ],
    ...[`-I${ARDUINO}/cores/arduino`, `-I${ARDUINO}/variants/mega`, '-o', path],
    ...CORE.map((file) => `${ARDUINO}/cores/arduino/${file}`),
    ...['-x', 'c++', 'hw/firmware/tickwire_mega/tickwire_mega.ino'],
  ]);
  return path;
}

// The ATmega2560's registers, and for each wheel its timer output, its bits and its encoder's interrupt.
const [PINA, PORTA, PORTB, PINE, TCCR2A, PORTH] = [0x20, 0x22, 0x25, 0x2c, 0xb0, 0x102];
const SIDES = [
  { compare: 0xb3, isPwm: 0x80, port: PORTB, pin: 0x10, forward: 0x04, backward: 0x08, a: 0x10, b: 1, vector: 0x0a },
  { compare: 0xb4, isPwm: 0x20, port: PORTH, pin: 0x40, forward: 0x10, backward: 0x20, a: 0x20, b: 2, vector: 0x0c },
];

/** The real sketch on an emulated chip, wired to two weak motors that draw 2 A each at full duty, and their encoders. */
function board() {
  elf ??= buildSketch();
  const { cpu, usart, run } = megaRunning(elf);
  new AVRTimer(cpu, { ...timer0Config, compAInterrupt: 0x2a, compBInterrupt: 0x2c, ovfInterrupt: 0x2e });
  const adc = new AVRADC(cpu, { ...adcConfig, adcInterrupt: 0x3a });
  const [incoming, outgoing, history] = [[], [], []];
  const wheels = SIDES.map((side) => ({ ...side, travel: 0, counted: 0 }));
  usart.onByteTransmit = (byte) => outgoing.push(byte);
  const { data } = cpu;
  const dutyOf = ({ compare, isPwm, port, pin, forward, backward }) =>
    (data[TCCR2A] & isPwm ? data[compare] / 255 : Number((data[port] & pin) > 0)) *
    (Number((data[PORTA] & forward) > 0) - Number((data[PORTA] & backward) > 0));
  const roll = (wheel) => {
    const step = Math.sign(Math.trunc(wheel.travel * COUNTS_PER_METRE - wheel.counted));
    if (step === 0 || !cpu.interruptsEnabled) return;
    wheel.counted += step;
    data[PINE] ^= wheel.a;
    data[PINA] = (data[PINE] & wheel.a) > 0 === step > 0 ? data[PINA] & ~wheel.b : data[PINA] | wheel.b;
    avrInterrupt(cpu, wheel.vector);
  };
  return {
    wheels,
    /** The two duties, for each millisecond. */
    history,
    write: (bytes) => incoming.push(...bytes),
    /** Runs for some milliseconds, and returns what the sketch printed. */
    run(milliseconds) {
      for (let count = 0; count < milliseconds; count++) {
        const duties = wheels.map(dutyOf);
        history.push(duties);
        // The sensor's zero is 40 mV off, which is 216 mA.
        adc.channelValues[0] = 2.54 + 0.185 * 2 * (Math.abs(duties[0]) + Math.abs(duties[1]));
        adc.channelValues[1] = 7.6 / 3;
        for (const [side, wheel] of wheels.entries()) wheel.travel += (0.4 * duties[side]) / 1000;
        for (let tenth = 0; tenth < 10; tenth++) {
          if (incoming.length > 0 && usart.writeByte(incoming[0]) !== false) incoming.shift();
          roll(wheels[tenth % 2]);
          run(1e-4);
        }
      }
      return Buffer.from(outgoing.splice(0));
    },
  };
}

const withAvr = testWith('avr-gcc', 'socat');
const behindPty = (chip) => (clock) => [
  { write: chip.write, received: pace(5, clock).pipe(map(() => ({ bytes: chip.run(5) }))) },
];
const device = mega({ acs712: 5, countsPerMetre: COUNTS_PER_METRE });

const speedLoop = scenario({
  diagram() {
    const speeds = sensor('wheelSpeeds', constant([0, 0], { unit: 'm/s' }));
    actuator('wheels', subtract([0.2, -0.1], speeds).pipe(gain(10), integrator()));
    return { odometry: sensor('odometry', [0, 0]), current: sensor('current', 0), voltage: sensor('voltage', 0) };
  },
});

withAvr('the sketch closes a speed loop through a pty, and stops its motors when commands do', async () => {
  const chip = board();
  const cutAt = 2200;
  const result = await rigInLockstep(speedLoop, [device], behindPty(chip), { passes: (time) => time < cutAt });
  const [from, to] = [result.frames[35], result.frames[65]];
  const speeds = [0, 1].map((side) => (to.values.odometry[side] - from.values.odometry[side]) / (to.time - from.time));
  assertNear(speeds, [0.2, -0.1], 0.01);
  const currents = result.frames.slice(35, 65).map(({ values }) => values.current);
  assertNear(currents.reduce((sum, value) => sum + value) / 30, (2 * 0.3) / 0.4, 0.06);
  assertNear([result.final.voltage, result.final.current], [7.6, 0], 0.02);
  assertNear(
    result.final.odometry,
    chip.wheels.map(({ travel }) => travel),
    0.002,
  );

  const stoppedAt = chip.history.findLastIndex(([left, right]) => left !== 0 || right !== 0);
  assertNear(stoppedAt - cutAt, 250, 30);
  assert.equal([result.stopped, result.badFrames], ['commands lost', 0]);
});

withAvr('the sketch obeys only sound, new commands, and a stop at once', () => {
  const chip = board();
  const after = (bytes, milliseconds = 20) => {
    chip.write(Buffer.from(bytes));
    chip.run(milliseconds);
    return chip.history.at(-1);
  };
  chip.run(420);
  assert.equal(after(String(encodeLine('M1', [1, 200, 200])).replace('200', '201')), [0, 0]);
  assert.equal(after(`${'x'.repeat(100)}${encodeLine('M1', [1, 255, -51])}`), [1, -0.2]);
  assert.equal(after(encodeLine('M1', [0, 0, 0])), [0, 0]);
  assert.equal(after(encodeLine('M1', [2, 51, 51]), 150), [0.2, 0.2]);
  assert.equal(after(encodeLine('M1', [2, 51, 51]), 150), [0, 0]);
});

test.run();
