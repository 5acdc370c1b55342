import type { Chunk, Stretch } from './chunk.ts';

/** Somewhere that chunks are run. */
export interface Executor {
  /** How many chunks it can work on at once, at present. */
  readonly workers: number;
  /** How long a chunk should take, to make the cost of handing it over small. */
  readonly aimMilliseconds: number;
  run(stretch: Stretch): Promise<Chunk>;
  close(): Promise<void>;
}

/** Lanes are let idle rather than have progress, and what a crash loses, grow coarser than this. */
const LONGEST_MILLISECONDS = 5000;
/** Every number of lanes divides this. */
const ROUND = 24;
/** Finished chunks that may wait, for each worker, behind a slow one. */
const MOST_WAITING = 8;

function sizeAfter({ count, milliseconds, efficientCount }: Chunk, aimMilliseconds: number): number {
  const perMillisecond = count / milliseconds;
  const efficient = Math.min(efficientCount, Math.max(ROUND, perMillisecond * LONGEST_MILLISECONDS));
  // The next runs may be far longer than these, so sizes grow by steps.
  return Math.ceil(Math.max(efficient, Math.min(perMillisecond * aimMilliseconds, count * 16)));
}

/** Runs a stretch in chunks that are sized as it goes, and yields them in order. */
export async function* chunksOf(
  executor: Executor,
  { first, count }: Stretch,
  sizes: { first: number; most: number },
): AsyncGenerator<Chunk> {
  const end = first + count;
  const pending: Promise<Chunk>[] = [];
  let [next, size, underWay, isOver] = [first, sizes.first, 0, false];

  const launch = (): void => {
    const { workers } = executor;
    while (!isOver && next < end && underWay < 2 * workers && pending.length < MOST_WAITING * workers) {
      // Towards the end chunks shrink, so that no worker is left alone with a long one.
      const share = workers === 1 ? size : Math.max((end - next) / (2 * workers), Math.min(size / 4, count / workers));
      const wanted = Math.ceil(Math.min(size, share, sizes.most));
      const stretch = {
        first: next,
        count: Math.min(end - next, wanted > ROUND ? Math.ceil(wanted / ROUND) * ROUND : wanted),
      };
      const chunk = executor.run(stretch);
      pending.push(chunk);
      next += stretch.count;
      underWay++;
      chunk.then(
        (done) => {
          underWay--;
          size = sizeAfter(done, executor.aimMilliseconds);
          launch();
        },
        // A failure is thrown when its chunk's turn comes.
        () => (isOver = true),
      );
    }
  };

  try {
    for (launch(); pending.length > 0; launch()) {
      yield await pending[0];
      pending.shift();
    }
  } finally {
    isOver = true;
  }
}
