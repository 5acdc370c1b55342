import type { Command } from 'commander';
import type { Scenario } from '../engine/index.ts';
import { numberArgument } from './options.ts';

export interface ViewFlags {
  report?: string;
  watch?: boolean;
  scopePort?: number;
}

/** Pages and their browser code are loaded only when one is asked for, since every run would pay for them. */
export const view = () => import('../view/index.ts');

type Call<Options, Result> = (scenario: Scenario, options: Options) => Promise<Result>;

/** A library call or, under `--report`, its counterpart that also writes the page. */
export async function reported<Options, Result>(
  { report }: ViewFlags,
  plain: Call<Options, Result>,
  counterpart: (pages: Awaited<ReturnType<typeof view>>) => NoInfer<Call<Options & { report: string }, Result>>,
): Promise<Call<Options, Result>> {
  if (report === undefined) return plain;
  const call = counterpart(await view());
  return (scenario, options) => call(scenario, { ...options, report });
}

export const withReport = (command: Command, shows: string): Command =>
  command.option('--report <file.html>', `write a page with ${shows}`);

export const withScope = (command: Command): Command =>
  command
    .option('--watch', 'serve a live scope on this machine, where parameters can be retuned')
    .option('--scope-port <n>', "the scope's port (default: any that is free)", numberArgument);

export const scopeOptions = ({ scopePort }: ViewFlags) => ({
  scopePort,
  onServing: (url: string) => console.error(`The scope is at ${url}\nPress Ctrl-C to end.`),
});

/** Aborts on Ctrl-C and the like, in place of ending the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => controller.abort());
  return controller.signal;
}
