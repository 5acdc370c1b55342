import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { AVRUSART, avrInstruction, CPU, usart0Config } from 'avr8js';

export const MEGA_HERTZ = 16e6;
const FLASH_BYTES = 256 * 1024;
/** 8 KiB of SRAM, and the registers that the Mega has beyond avr8js's first 256. */
const SRAM_BYTES = 0x2100;

/** An emulated ATmega2560 with this ELF file in its flash. avr8js's defaults are the ATmega328P's, so vectors are given. */
export function megaRunning(elfPath) {
  execFileSync('avr-objcopy', ['-O', 'binary', '-j', '.text', '-j', '.data', elfPath, `${elfPath}.bin`]);
  const flash = new Uint8Array(FLASH_BYTES);
  flash.set(readFileSync(`${elfPath}.bin`));
  const cpu = new CPU(new Uint16Array(flash.buffer), SRAM_BYTES);
  const vectors = { rxCompleteInterrupt: 0x32, dataRegisterEmptyInterrupt: 0x34, txCompleteInterrupt: 0x36 };
  return {
    cpu,
    usart: new AVRUSART(cpu, { ...usart0Config, ...vectors }, MEGA_HERTZ),
    /** Runs until `isDone()`, or for this many seconds of the Mega's time. */
    run(seconds, isDone = () => false) {
      const end = cpu.cycles + seconds * MEGA_HERTZ;
      while (cpu.cycles < end && !isDone()) {
        avrInstruction(cpu);
        cpu.tick();
      }
    },
  };
}
