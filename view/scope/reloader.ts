import { unwatchFile, watchFile } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { bundle } from '../../engine/bundle.ts';
import { messageOf } from '../../engine/errors.ts';
import { loadScenario, type Scenario } from '../../engine/index.ts';
import { sourceFilesOf } from '../../engine/load.ts';

/** Files are polled, since an editor that saves by renaming would end a watch on the file itself. */
const POLL_MILLISECONDS = 150;
const RETRY_MILLISECONDS = 500;

/** Loads a scenario again whenever its file, or one that it imports, is saved. */
export class Reloader {
  private files: readonly string[] = [];
  private reloading = Promise.resolve();
  private retry?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly path: string,
    loaded: Scenario,
    private readonly onLoad: (scenario: Scenario) => void,
    private readonly onError: (error: unknown) => void,
  ) {
    this.follow(sourceFilesOf(loaded));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.reloading;
    clearTimeout(this.retry);
    this.follow([]);
  }

  private follow(files: readonly string[]): void {
    const own = files.filter((file) => !file.includes('node_modules'));
    for (const file of this.files) if (!own.includes(file)) unwatchFile(file, this.onSave);
    for (const file of own)
      if (!this.files.includes(file)) watchFile(file, { interval: POLL_MILLISECONDS }, this.onSave);
    this.files = own;
  }

  private readonly onSave = (): void => this.queue();

  private queue(failed?: string): void {
    if (!this.isClosed) this.reloading = this.reloading.then(() => this.reload(failed));
  }

  /**
   * A mistake may lie in a newly imported file, which is not followed yet or does not exist. So after one, the sources
   * are bundled now and then, which runs none of them, and are loaded once they differ from those that `failed`.
   */
  private async reload(failed?: string): Promise<void> {
    clearTimeout(this.retry);
    const sources = await realpath(this.path)
      .then(bundle)
      .then(({ code }) => code, messageOf);
    try {
      if (sources !== failed) {
        const scenario = await loadScenario(this.path);
        this.follow(sourceFilesOf(scenario));
        return this.onLoad(scenario);
      }
    } catch (error) {
      this.onError(error);
    }
    this.retry = setTimeout(() => this.queue(sources), RETRY_MILLISECONDS);
  }
}
