import { count, readableTime } from '../engine/format.ts';

const WIDTH = 28;
const REDRAW_MILLISECONDS = 100;

export type Report = (done: number, total: number) => void;

/** Runs `work` with a progress bar on standard error, if that is a terminal, and wipes the bar afterwards. */
export async function withProgress<T>(noun: string, work: (report: Report) => T | Promise<T>): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY) return work(() => {});
  const start = performance.now();
  let drawn = start;
  const draw = (line: string): boolean => stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
  try {
    return await work((done, total) => {
      const now = performance.now();
      if (now - drawn < REDRAW_MILLISECONDS || done === 0) return;
      drawn = now;
      const filled = Math.round((WIDTH * Math.min(done, total)) / total);
      const left = Math.ceil((((now - start) / 1000) * (total - done)) / done);
      draw(
        `${'█'.repeat(filled)}${'░'.repeat(WIDTH - filled)} ${count(done)} of ${count(total, noun)}, ${readableTime(left)} left`,
      );
    });
  } finally {
    draw('');
  }
}
