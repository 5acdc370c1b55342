import { from, ReplaySubject, takeUntil } from 'rxjs';
import type { Feed } from '../graph/trace.ts';
import type { Simulation } from './simulation.ts';

type Sample = number | readonly number[];

/** Holds what a simulation's Observable sources have emitted, until a tick takes it. */
export class Feeds {
  private readonly closed = new ReplaySubject<void>();
  private readonly inlets: {
    name: string;
    source: Feed['source'];
    isQueued: boolean;
    waiting: Sample[];
    taken: number;
    hasEnded: boolean;
  }[];

  constructor(private readonly simulation: Simulation) {
    this.inlets = simulation.compiled.feeds.map(({ name, source, take, initial }) => ({
      name,
      source,
      isQueued: take === 'each',
      waiting: take === 'latest' && initial !== undefined ? [initial] : [],
      taken: 0,
      hasEnded: false,
    }));
  }

  /** `onChange` is called after each emission, and may run ticks at once: an endless synchronous source then stops with the run. */
  open(onChange: () => void, onError: (error: unknown) => void): void {
    // The sources that pace the run come last, so that the others are there for its first tick.
    for (const inlet of this.inlets.toSorted((a, b) => Number(a.isQueued) - Number(b.isQueued))) {
      const next = (value: Sample): void => {
        // A source may fill the same array again while this value waits.
        const kept = (value as number[])?.slice?.() ?? value;
        inlet.waiting[inlet.isQueued ? inlet.waiting.length : 0] = kept;
        onChange();
      };
      const complete = (): void => {
        inlet.hasEnded = true;
        onChange();
      };
      from(inlet.source).pipe(takeUntil(this.closed)).subscribe({ next, complete, error: onError });
    }
  }

  /** Gives the simulation its inputs for one tick, if every source has one. */
  load(): 'ready' | 'waiting' | 'ended' {
    const starved = this.inlets.filter(({ waiting, taken }) => taken === waiting.length);
    if (starved.length > 0) return starved.some(({ hasEnded }) => hasEnded) ? 'ended' : 'waiting';
    for (const inlet of this.inlets) {
      this.simulation.setInput(inlet.name, inlet.waiting[inlet.isQueued ? inlet.taken++ : 0]);
      if (inlet.taken * 2 > inlet.waiting.length) {
        inlet.waiting.splice(0, inlet.taken);
        inlet.taken = 0;
      }
    }
    return 'ready';
  }

  close(): void {
    this.closed.next();
  }
}
