import type { Command } from 'commander';
import { listPorts } from '../../hw/ports.ts';
import { example } from '../options.ts';
import { print, table } from '../output.ts';

export function define(command: Command): void {
  command
    .description('list the serial ports')
    .option('--json', 'print one JSON object')
    .addHelpText('after', example('tickwire ports'))
    .action(async (flags: { json?: boolean }) => {
      const list = await listPorts();
      const rows = list.ports.map(({ path, manufacturer = '', usbId = '', serialNumber = '' }) => [
        path,
        manufacturer,
        usbId,
        serialNumber,
      ]);
      print(flags.json, list, () => [
        ...(rows.length > 0
          ? table(rows)
          : ['No serial port was found. To try a rig without one, use tickwire rig --emulate.']),
        ...(list.note ? ['', list.note] : []),
      ]);
    });
}
