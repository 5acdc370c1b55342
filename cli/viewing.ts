import { type Command, Option } from 'commander';
import type { Scenario } from '../engine/index.ts';
import { Sparklines } from '../view/sparklines.ts';
import { numberArgument } from './options.ts';
import { EXIT } from './output.ts';

export interface ViewFlags {
  report?: string;
  watch?: boolean;
  scopePort?: number;
}

/** Pages and their browser code are loaded only when one is asked for, since every run would pay for them. */
export const view = () => import('../view/index.ts');

type Pages = Awaited<ReturnType<typeof view>>;

/** Makes a call that writes a page. A page that fails is told of, and the work's own result still comes back. */
export async function withPage<Result>(call: (pages: Pages) => Promise<Result>): Promise<Result> {
  const pages = await view();
  try {
    return await call(pages);
  } catch (error) {
    if (!(error instanceof pages.ReportFailed)) throw error;
    console.error(error.message);
    process.exitCode = EXIT.badInput;
    return error.result;
  }
}

type Call<Options, Result> = (scenario: Scenario, options: Options) => Promise<Result>;

/** A library call or, under `--report`, its counterpart that also writes the page. */
export function reported<Options, Result>(
  { report }: ViewFlags,
  plain: Call<Options, Result>,
  counterpart: (pages: Pages) => NoInfer<Call<Options & { report: string }, Result>>,
): Call<Options, Result> {
  if (report === undefined) return plain;
  return (scenario, options) => withPage((pages) => counterpart(pages)(scenario, { ...options, report }));
}

export const withReport = (command: Command, shows: string): Command =>
  command.option('--report <file.html>', `write a page with ${shows}`);

export const withScope = (command: Command): Command =>
  command
    .option('--watch', 'serve a live scope on this machine, where parameters can be retuned')
    .addOption(
      new Option('--scope-port <n>', "the scope's port (default: any that is free)")
        .argParser(numberArgument)
        .implies({ watch: true }),
    );

export const scopeOptions = ({ scopePort }: ViewFlags) => ({
  scopePort,
  onServing: (url: string) => console.error(`The scope is at ${url}\nPress Ctrl-C to end.`),
});

/** Only a person sees the small plots, so JSON is not kept waiting for them. */
export const plotsFor = ({ json }: { json?: boolean }): Sparklines | undefined => (json ? undefined : new Sparklines());

/** Aborts on Ctrl-C and the like, in place of ending the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => controller.abort());
  return controller.signal;
}
