import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import * as z from 'zod/mini';
import { InputError, indexNamed, messageOf, wholeNumber } from '../../engine/errors.ts';
import type { Compiled, Scenario } from '../../engine/index.ts';
import { inHeldUnit } from '../../engine/settings.ts';
import { NS_PER_SECOND } from '../../engine/time.ts';
import type { Taps } from '../observe.ts';
import type { ScopeStatus } from '../page-data.ts';
import { scopePage } from './page.ts';
import { Ring } from './ring.ts';
import type { FromServer, ToServer } from './scope-worker.ts';

export interface ScopeOptions {
  /** The loopback port to serve on. Default: any that is free. */
  scopePort?: number;
  /** Receives the page's address, which holds its secret, once the page can be opened. */
  onServing?: (url: string) => void;
}

export const SCOPE_SETTINGS = 'scopePort onServing';

/** What the page may ask of a run. A rig keeps to the clock and starts only once, so it takes only `retune`. */
export interface Controls {
  retune(name: string, value: number, unit?: string): void;
  setSpeed?(speed: number): void;
  restart?(): void;
}

const RING = { rows: 32_768, numbers: 2 ** 19 };

const commandSchema = () =>
  z.union([
    z.strictObject({ param: z.string(), value: z.string() }),
    z.strictObject({ speed: z.number().check(z.positive()) }),
    z.strictObject({ restart: z.literal(true) }),
  ]);

/** A run's side of the live scope. All that a tick pays for it is a copy of its row. */
export class Scope {
  private status: ScopeStatus = { load: 0, run: 0, state: 'running', message: '', params: [] };
  private params: Compiled['program']['params'] = [];
  private page?: string;
  private readonly schema = commandSchema();

  static async open({ scopePort = 0, onServing }: ScopeOptions, controls: Controls): Promise<Scope> {
    const workerData = { port: wholeNumber("The scope's port", scopePort, 0, 65_535) };
    const server = new Worker(new URL('./scope-worker.js', import.meta.url), { workerData });
    const [{ url }] = await once(server, 'message').catch((error) => {
      throw new InputError(`Cannot serve the scope (${messageOf(error)}). Choose another port.`);
    });
    return new Scope(server, controls, () => onServing?.(url));
  }

  private constructor(
    private readonly server: Worker,
    private readonly controls: Controls,
    private readonly announce: () => void,
  ) {
    server.on(
      'message',
      (message: FromServer) => 'command' in message && this.tell({ refusal: this.obey(message.command) }),
    );
    // A rig must go on, or stop its motors in good order, whatever becomes of its scope.
    server.on('error', (error) => process.emitWarning(`The scope has stopped: ${messageOf(error)}`));
  }

  /** The taps that show a run of this scenario. */
  taps(scenario: Scenario, kind: string): Taps {
    let [ring, columns]: [Ring | undefined, readonly number[]] = [undefined, []];
    return {
      onStart: ({ compiled, program, ticks }) => {
        const shown = scopePage(scenario, compiled, kind, this.controls);
        columns = shown.columns;
        const width = Math.max(1, columns.length);
        const mostRows = Math.min(RING.rows, Math.floor(RING.numbers / width));
        const setup = { tickSeconds: program.tickNs / NS_PER_SECOND, width, mostRows };
        const [page, isFirst] = [shown.html({ ...setup, load: 0 }), this.page === undefined];
        const load = this.status.load + Number(page !== this.page);
        const shared = [Ring.memoryFor(width, mostRows), width, ticks] as ConstructorParameters<typeof Ring>;
        [this.page, this.params, ring] = [page, program.params, new Ring(...shared)];
        const params = program.params.map(({ value }) => value);
        this.status = { ...this.status, load, run: this.status.run + 1, state: 'running', message: '', params };
        this.tell({ status: this.status, page: shown.html({ ...setup, load }), ring: shared });
        if (isFirst) this.announce();
      },
      onRows: (rows) => ring?.write(rows, columns),
    };
  }

  update(changes: Partial<ScopeStatus>): void {
    this.status = { ...this.status, ...changes };
    this.tell({ status: this.status });
  }

  async close(): Promise<void> {
    await this.server.terminate();
  }

  private tell(message: ToServer): void {
    this.server.postMessage(message);
  }

  /** Returns why a command was refused, or nothing. A bad one never reaches the run. */
  private obey(json: string): string {
    const { controls, params } = this;
    try {
      const command = this.schema.safeParse(JSON.parse(json)).data;
      if (command && 'param' in command) {
        const index = indexNamed('parameter', command.param, params);
        const value = inHeldUnit(command.value, params[index].unit, `Parameter "${command.param}"`);
        if (!Number.isFinite(value)) return `Parameter "${command.param}" must be finite.`;
        controls.retune(command.param, value, params[index].unit);
        this.update({ params: this.status.params.with(index, value) });
      } else if (command && 'speed' in command && controls.setSpeed) controls.setSpeed(command.speed);
      else if (command && 'restart' in command && controls.restart) controls.restart();
      else return 'This run takes no such command.';
      return '';
    } catch (error) {
      return messageOf(error);
    }
  }
}
