import type { Board, Emulator } from '../device.ts';
import { channelOf } from '../devices/line-syntax.ts';
import type { LinesSettings } from '../devices/lines.ts';
import { splitLines } from '../devices/text.ts';

/** A sketch that prints the scenario's sensors every 10 ms, and reads a line of numbers for its actuators. */
export function emulateLines(
  board: Board,
  { columns, clock }: LinesSettings,
  unscale: (channel: string, value: number) => number,
): Emulator {
  const channels = columns?.map(channelOf) ?? board.sensors;
  let header = `${columns ? 'Ready' : channels.map(({ name }) => name)}\r\n`;
  return {
    period: 10,
    step() {
      const values = channels.map((channel) =>
        channel.name === clock ? Math.floor(board.time) >>> 0 : unscale(channel.name, board.read(channel) ?? 0),
      );
      board.send(Buffer.from(`${header}${values}\r\n`));
      header = '';
    },
    receive: splitLines((line) => {
      const values = line.split(',').map(Number);
      if (values.length !== board.actuators.length) return;
      for (const [index, channel] of board.actuators.entries()) board.drive(channel, values[index]);
    }),
  };
}
